import { MAX_MESSAGE_BYTES } from "../core/json.ts";
import type { ChunkReader } from "./chunk-reader.ts";
import { getEventData, normalizeEvent } from "./normalize-event.ts";

export interface StreamHandlers {
  /** Returns the message to forward instead of the one that was read. */
  onMessage: (message: unknown) => unknown;
  /** Returns the final event to forward instead of one that exceeds the size limit. */
  onOverflow: () => string;
  onEnd: () => void;
}

/** Complete events, with their big numbers encoded and their messages normalized. */
export interface EventBatch {
  text: string;
  /** The messages in `text` that the server sent as valid JSON. */
  messages: unknown[];
  isLast: boolean;
}

export interface EventReader {
  read(): Promise<EventBatch>;
  cancel(): Promise<void>;
}

/** Reads an event stream in complete events, and buffers at most one message of the maximum size. */
export function createEventReader(reader: ChunkReader, { onMessage, onOverflow, onEnd }: StreamHandlers): EventReader {
  const decodeChunk = createLineDecoder();
  let bufferedText = "";
  let bufferedBytes = 0;
  // Inspecting the end of `bufferedText` would copy it for each chunk.
  let isAtLineStart = false;

  function createBatch(text: string, isLast: boolean): EventBatch {
    const messages: unknown[] = [];
    const collectMessage = (message: unknown): unknown => {
      messages.push(onMessage(message));
      return messages.at(-1);
    };
    const events = text.split("\n\n").map((event) => normalizeEvent(event, collectMessage));
    return { text: events.join("\n\n"), messages, isLast };
  }

  async function read(): Promise<EventBatch> {
    try {
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        const text = decodeChunk(chunk.value);
        const endIndex = findLastEventEnd(text, isAtLineStart);
        if (text) isAtLineStart = text.endsWith("\n");
        const remainder = text.slice(endIndex);
        const remainderBytes = endIndex > 0 && remainder ? new TextEncoder().encode(remainder).length : 0;
        bufferedBytes += chunk.value.length - remainderBytes;
        if (bufferedBytes > MAX_MESSAGE_BYTES) {
          await cancel();
          return { text: onOverflow(), messages: [], isLast: true };
        }
        const completeEvents = endIndex > 0 && bufferedText + text.slice(0, endIndex);
        bufferedText = completeEvents ? remainder : bufferedText + text;
        if (!completeEvents) continue;
        bufferedBytes = remainderBytes;
        return createBatch(completeEvents, false);
      }
    } catch (error) {
      onEnd();
      throw error;
    }
    onEnd();
    // Some servers omit the blank line after the last event. A truncated event is dropped, so that it can be resumed.
    const lastEvent = bufferedText.trim();
    return createBatch(isJson(getEventData(lastEvent)) ? `${lastEvent}\n\n` : "", true);
  }

  async function cancel(): Promise<void> {
    onEnd();
    return reader.cancel();
  }

  return { read, cancel };
}

/** The web stream that the SDK parses: `initialBatches`, which were already read, and then the rest of `events`. */
export function toEventStream(
  events: EventReader,
  initialBatches: (EventBatch | Promise<EventBatch>)[] = [],
): ReadableStream<Uint8Array> {
  return new ReadableStream(
    {
      async pull(controller) {
        let batch: EventBatch;
        do batch = await (initialBatches.shift() ?? events.read());
        while (!batch.text && !batch.isLast);
        if (batch.text) controller.enqueue(new TextEncoder().encode(batch.text));
        if (batch.isLast) controller.close();
      },
      cancel: events.cancel,
    },
    // An error discards the events that are queued, and with them the id from which the stream can be resumed.
    { highWaterMark: 0 },
  );
}

/** Decodes consecutive chunks, and converts CR and CRLF to LF. A parser that receives a trailing CR would wait for an LF. */
function createLineDecoder(): (chunk: Uint8Array) => string {
  const decoder = new TextDecoder();
  let isAfterCarriageReturn = false;
  return (chunk) => {
    const decoded = decoder.decode(chunk, { stream: true });
    const text = isAfterCarriageReturn && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
    if (decoded) isAfterCarriageReturn = decoded.endsWith("\r");
    return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  };
}

// An event ends with an empty line. `includes` is many times faster than `lastIndexOf` on a chunk of a long line.
function findLastEventEnd(text: string, isAtLineStart: boolean): number {
  if (text.includes("\n\n")) return text.lastIndexOf("\n\n") + 2;
  return isAtLineStart && text.startsWith("\n") ? 1 : 0;
}

function isJson(text: string): boolean {
  if (text === "") return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
