import type { FetchLike } from "@modelcontextprotocol/client";
import { decodeBigNumbers, decodeBigNumbersInText } from "../core/big-numbers.ts";
import type { InFlightMap } from "../core/in-flight-map.ts";
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from "../core/json.ts";
import { createMissingResponse } from "../core/responses.ts";
import { McpinError } from "../errors.ts";
import { readCallStream } from "../http-body/call-stream.ts";
import { CHUNK_READER, type ChunkRequestInit, type ChunkResponse, getChunkReader } from "../http-body/chunk-reader.ts";
import { createEventReader, type EventReader, type StreamHandlers, toEventStream } from "../http-body/event-stream.ts";
import { parseResponseMessages, parseSentMessage, readLimitedText } from "../http-body/json-body.ts";
import { deriveSignal } from "../http-fetch/derive-signal.ts";
import { releaseStreamSocket } from "../http-fetch/idle-streams.ts";

export interface ExchangeOptions extends Pick<StreamHandlers, "onMessage"> {
  /** Delivers a message past the SDK's transport. */
  deliverMessage: (message: unknown) => void;
  /** Called when a message on the GET stream exceeds the size limit. */
  onGetStreamOverflow: () => void;
  /** The open event streams of calls, by id. Once a call has its response, no signal closes its stream. */
  callStreams: InFlightMap<unknown, EventReader>;
}

/** What an HTTP request contains. */
interface SentMessage {
  /** The id of the JSON-RPC request whose response the HTTP response must contain, if any. */
  id: unknown;
  isToolCall: boolean;
  /** Called when the request's signal is no longer needed. */
  onEnd?: () => void;
}

/** Sends one HTTP request. Resolves to the response for the SDK's transport, or to nothing if it was delivered. */
export type Exchange = (url: string | URL, init: RequestInit, sent: SentMessage) => Promise<Response | undefined>;

/** Creates the exchange that normalizes messages, preserves big numbers and enforces the size limit. */
export function createExchange(baseFetch: FetchLike, options: ExchangeOptions): Exchange {
  const { onMessage, deliverMessage, onGetStreamOverflow, callStreams } = options;
  return async (url, init, { id, isToolCall, onEnd = () => undefined }) => {
    const request: ChunkRequestInit = { ...decodeRequest(init), [CHUNK_READER]: id !== undefined };
    const response: ChunkResponse = await baseFetch(url, request);
    const { status } = response;
    const mediaType = (response.ok && response.headers.get("content-type")?.toLowerCase()) || "";
    const isEventStream = mediaType.startsWith("text/event-stream");
    const expectsMessages = typeof init.body === "string" ? id !== undefined : init.method !== "DELETE";
    // The SDK reads the unused body of a notification's response to its end, which an event stream may never reach.
    if ((status === 202 && id !== undefined) || (isEventStream && !expectsMessages)) {
      onEnd();
      await getChunkReader(response)?.cancel();
      if (id === undefined) return undefined;
      return Response.json(createMissingResponse(id, "The server sent HTTP 202 instead of a response."));
    }
    const reader = isEventStream && getChunkReader(response);
    if (reader) {
      // An overflow fails only the stream's request. On the GET stream it ends the session.
      const onOverflow = (): string => {
        if (id !== undefined)
          return `data: ${JSON.stringify(createMissingResponse(id, `It failed: ${MESSAGE_TOO_LARGE}.`))}\n\n`;
        onGetStreamOverflow();
        return "";
      };
      const onStreamEnd = (): void => {
        callStreams.take(id);
        onEnd();
      };
      const events = createEventReader(reader, { onMessage, onOverflow, onEnd: onStreamEnd });
      if (!isToolCall) return new Response(toEventStream(events), response);
      callStreams.set(id, events);
      const body = await readCallStream(events, id, deliverMessage);
      return "stream" in body ? new Response(body.stream, response) : void deliverMessage(body.response);
    }
    const hasBody = CHUNK_READER in response || response.body !== null;
    if (!hasBody || !mediaType.startsWith("application/json") || status === 202) {
      onEnd();
      return response;
    }
    const text = (): Promise<string> => readLimitedText(getChunkReader(response)).finally(onEnd);
    if (isToolCall) {
      for (const message of parseResponseMessages(await text(), id)) deliverMessage(onMessage(message));
      return undefined;
    }
    const json = async (): Promise<unknown> =>
      id === undefined ? JSON.parse(await text()) : parseResponseMessages(await text(), id).map(onMessage);
    // The SDK reads a JSON body with one of these methods. Replacing them avoids a second stream.
    return Object.assign(response, { text, json });
  };
}

/**
 * Adapts an exchange to the `fetch` of the SDK's transports, and lets a finished script exit.
 * @param isStreamable False for the SSE transport, whose responses arrive on the GET stream.
 */
export function toSdkFetch(exchange: Exchange, isStreamable: boolean): FetchLike {
  return async (url, init = {}) => {
    if ((init.method ?? "GET") === "GET") releaseStreamSocket(new URL(url));
    const { method, id } = (isStreamable && parseSentMessage(init)) || {};
    const { signal, release } = deriveSignal(init.signal);
    const sent = { id: method === undefined ? undefined : id, isToolCall: method === "tools/call", onEnd: release };
    try {
      // The SDK reads nothing from a response with status 202.
      return (await exchange(url, { ...init, signal }, sent)) ?? new Response(null, { status: 202 });
    } catch (error) {
      release();
      throw error;
    }
  };
}

function decodeRequest(init: RequestInit): RequestInit {
  if (typeof init.body !== "string") return init;
  if (init.body.length > MAX_MESSAGE_BYTES)
    throw new McpinError("message_too_large", `Nothing was sent: ${MESSAGE_TOO_LARGE}.`);
  const body = decodeBigNumbersInText(init.body);
  if (body === init.body) return init;
  // An argument may be mirrored in a header.
  const headers = new Headers();
  new Headers(init.headers).forEach((value, name) => {
    headers.set(name, String(decodeBigNumbers(value, String)));
  });
  return { ...init, body, headers };
}
