import { startBackgroundTimer } from "../core/delay.ts";
import { isJsonObject } from "../core/json.ts";
import { type EventBatch, type EventReader, toEventStream } from "./event-stream.ts";

/** How long a server may keep a stream open after its response. It holds a socket, and keeps a finished script alive. */
export const STREAM_END_GRACE_MS = 1000;
const MAX_PREAMBLE_LENGTH = 4096;
const DATA_LINE = /^data: *\S/m;
const CUSTOM_EVENT_LINE = /^event:(?! ?(?:message)?$)/m;

/**
 * Reads the event stream of call `id` up to its first message. Usually that is the response, which is then returned
 * without the SDK's three web streams, and later messages go to `onTrailingMessage`. Otherwise the SDK receives the
 * whole stream, with its end or its error, so that it can resume it.
 */
export async function readCallStream(
  events: EventReader,
  id: unknown,
  onTrailingMessage: (message: unknown) => void,
): Promise<{ response: unknown } | { stream: ReadableStream<Uint8Array> }> {
  // Comments, and events that have only an id.
  let preamble = "";
  for (;;) {
    const pendingBatch = events.read();
    const batch = await pendingBatch.catch(() => undefined);
    if (batch && isOnlyResponse(batch, id)) {
      if (!batch.isLast) void forwardTrailingMessages(events, onTrailingMessage);
      return { response: batch.messages[0] };
    }
    if (!batch || batch.isLast || preamble.length > MAX_PREAMBLE_LENGTH || DATA_LINE.test(batch.text))
      return { stream: toEventStream(events, [{ text: preamble, messages: [], isLast: false }, pendingBatch]) };
    preamble += batch.text;
  }
}

function isOnlyResponse({ text, messages }: EventBatch, id: unknown): boolean {
  const [message] = messages;
  if (messages.length !== 1 || !isJsonObject(message)) return false;
  return message["id"] === id && !("method" in message) && !CUSTOM_EVENT_LINE.test(text);
}

async function forwardTrailingMessages(events: EventReader, onMessage: (message: unknown) => void): Promise<void> {
  const cancel = (): void => void events.cancel().catch(() => undefined);
  const timer = startBackgroundTimer(cancel, STREAM_END_GRACE_MS);
  try {
    for (let batch: EventBatch | undefined; !batch?.isLast;) {
      batch = await events.read();
      for (const message of batch.messages) onMessage(message);
    }
  } catch {
    // The call has its response, so a failure of the remaining stream affects nothing.
    cancel();
  } finally {
    clearTimeout(timer);
  }
}
