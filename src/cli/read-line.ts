import type { Readable } from "node:stream";
import { MESSAGE_TOO_LARGE } from "../runtime/core/json.ts";
import { createLineSplitter, type LineSplitter } from "../runtime/core/line-splitter.ts";
import { McpinError } from "../runtime/errors.ts";

interface LineQueue {
  lines: (string | McpinError)[];
  splitter: LineSplitter;
}

// Several lines may be pasted at once, so the unread ones are kept for the next call.
const queues = new WeakMap<Readable, LineQueue>();

/**
 * Reads the next line of a stream, and leaves the stream paused.
 * Resolves to `undefined` at the end of the stream or when `signal` is aborted. Rejects if the line exceeds the size limit.
 */
export function readLine(stream: Readable, signal: AbortSignal): Promise<string | undefined> {
  const { lines, splitter } = queues.getOrInsertComputed(stream, createLineQueue);
  const { promise, resolve, reject } = Promise.withResolvers<string | undefined>();
  let isSettled = false;

  function settleRead(): void {
    if (isSettled) return;
    isSettled = true;
    stream.off("data", onData).off("end", onEnd).off("close", onEnd).off("error", onEnd).pause();
    signal.removeEventListener("abort", settleRead);
    const line = signal.aborted ? undefined : lines.shift();
    if (line instanceof McpinError) reject(line);
    else resolve(line);
  }
  function onData(chunk: Buffer | string): void {
    splitter.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
    // A pipe that is paused inside its own `data` event continues to read, and keeps the process alive.
    if (lines.length > 0) queueMicrotask(settleRead);
  }
  function onEnd(): void {
    splitter.flush();
    settleRead();
  }

  if (signal.aborted || lines.length > 0) settleRead();
  else if (!stream.readable) onEnd();
  else {
    signal.addEventListener("abort", settleRead);
    stream.on("data", onData).on("end", onEnd).on("close", onEnd).on("error", onEnd).resume();
  }
  return promise;
}

function createLineQueue(): LineQueue {
  const lines: LineQueue["lines"] = [];
  const splitter = createLineSplitter({
    onLine: (line) => lines.push(new TextDecoder().decode(line).replace(/\r$/, "")),
    onOverflow: () => lines.push(new McpinError("invalid_input", `Could not read stdin: ${MESSAGE_TOO_LARGE}.`)),
  });
  return { lines, splitter };
}
