/// <reference types="node" />
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { createMessageReader, type MessageHandlers } from "./message-reader.ts";

const MAX_UNTHROTTLED_READS = 100;
const SMALL_READ_LENGTH = 16 * 1024;
const THROTTLE_DELAY_MS = 1;

/** Reads a server's stdout and stderr. All of stderr is non-protocol output. */
export function readServerOutput({ stdout, stderr }: ChildProcessWithoutNullStreams, handlers: MessageHandlers): void {
  let smallReadCount = 0;

  // A server that logs line by line causes a wakeup per line, which costs more than processing the line. After many
  // such reads without a message, a short pause lets the lines accumulate in the pipe.
  function handleOutput(stream: Readable, text: string): void {
    handlers.onNonProtocolOutput(text);
    if (text.length >= SMALL_READ_LENGTH || ++smallReadCount <= MAX_UNTHROTTLED_READS) return;
    stream.pause();
    void delay(THROTTLE_DELAY_MS, undefined, { ref: false }).then(() => stream.resume());
  }

  const reader = createMessageReader({
    ...handlers,
    onMessage(message) {
      smallReadCount = 0;
      handlers.onMessage(message);
    },
    onNonProtocolOutput: (text) => handleOutput(stdout, text),
  });
  stdout.on("data", reader.push).on("end", reader.flush);
  stderr.setEncoding("utf8").on("data", (text: string) => handleOutput(stderr, text));
}
