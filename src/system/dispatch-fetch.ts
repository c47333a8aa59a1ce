import type { Dispatcher } from "undici";
import type { ChunkRequestInit } from "../runtime/http-body/chunk-reader.ts";
import { ChunkQueue } from "./chunk-queue.ts";
import { toResponse } from "./incoming-response.ts";

const CONNECTION_HEADERS = new Set([
  "host",
  "content-length",
  "transfer-encoding",
  "connection",
  "keep-alive",
  "upgrade",
  "expect",
]);

/** The part of an undici dispatcher that sends requests. `signal` lets it stop a connection attempt. */
export interface RequestDispatcher {
  dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler, signal?: AbortSignal): boolean;
}

/**
 * A `fetch` that passes its request directly to `dispatcher`, which takes a fraction of the global one's time.
 * It sends only text, follows no redirect and never sends a request twice. Its errors are those of `fetch`.
 */
export function dispatchFetch(
  dispatcher: RequestDispatcher,
  input: string | URL,
  init: ChunkRequestInit = {},
): Promise<Response> {
  return new Promise((resolve, reject) => {
    const { method = "GET" } = init;
    const signal = init.signal ?? undefined;
    signal?.throwIfAborted();
    const url = input instanceof URL ? input : new URL(input);
    let requestController: Dispatcher.DispatchController | undefined;
    let body: ChunkQueue | undefined;
    let remainingBytes = Infinity;

    const toError = (cause: unknown): unknown =>
      signal?.aborted ? signal.reason : new TypeError(body ? "terminated" : "fetch failed", { cause });
    function abort(): void {
      requestController?.abort(new Error("The request was aborted."));
      reject(signal?.reason);
    }
    const handler: Dispatcher.DispatchHandler = {
      onRequestStart(controller) {
        requestController = controller;
        if (signal?.aborted) abort();
      },
      onResponseStart(controller, status, headers, statusText = "") {
        if (status < 200) return;
        remainingBytes = Number(headers["content-length"] ?? Infinity);
        body = new ChunkQueue(controller);
        try {
          resolve(toResponse({ status, statusText, headers, body }, init, toError));
        } catch (error) {
          controller.abort(error as Error);
        }
      },
      onResponseData(controller, chunk) {
        body?.push(chunk);
        remainingBytes -= chunk.length;
        // undici fails a complete response if its socket closes while the last chunk has paused the parser.
        if (remainingBytes === 0) controller.resume();
      },
      onResponseEnd() {
        signal?.removeEventListener("abort", abort);
        body?.end();
      },
      onResponseError(_controller, cause) {
        signal?.removeEventListener("abort", abort);
        const error = toError(cause);
        body?.fail(error);
        reject(error);
      },
    };
    const options: Dispatcher.DispatchOptions = {
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: listHeaders(url, init.headers),
      body: (init.body ?? null) as string | null,
    };
    signal?.addEventListener("abort", abort);
    dispatcher.dispatch(options, handler, signal);
  });
}

// Constructing `Headers` would validate each one, which undici does again.
function toHeaderRecord(headers: RequestInit["headers"] = {}): Record<string, string> {
  const isRecord = !(Symbol.iterator in headers) && Object.keys(headers).every((name) => name === name.toLowerCase());
  return isRecord ? (headers as Record<string, string>) : Object.fromEntries(new Headers(headers));
}

function listHeaders(url: URL, requestHeaders: RequestInit["headers"]): string[] {
  const headers = toHeaderRecord(requestHeaders);
  const list: string[] = [];
  for (const name in headers) if (!CONNECTION_HEADERS.has(name)) list.push(name, headers[name] as string);
  if (!("accept" in headers)) list.push("accept", "*/*");
  if (!("user-agent" in headers)) list.push("user-agent", "node");
  if (!("accept-encoding" in headers))
    list.push("accept-encoding", url.protocol === "https:" ? "br, gzip, zstd" : "gzip");
  return list;
}
