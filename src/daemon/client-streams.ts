import { Readable, Writable } from "node:stream";
import type { Channel } from "../ipc/channel.ts";
import { FRAME, type Frame } from "../ipc/frames.ts";

const CHUNK_BYTES = 256 * 1024;

/** Creates the CLI client's stdout or stderr. It applies backpressure, and discards output after the client disconnects. */
export function createClientOutput(channel: Channel, kind: number): Writable {
  const { socket } = channel;
  return new Writable({
    write(bytes: Buffer, _encoding, done) {
      const sendChunks = (offset: number): void => {
        if (offset >= bytes.length || !socket.writable) {
          done();
          return;
        }
        batchWrites(channel);
        const sendNextChunk = (): void => sendChunks(offset + CHUNK_BYTES);
        const chunk = bytes.subarray(offset, offset + CHUNK_BYTES);
        const mustWait = socket.writableLength + chunk.length >= CHUNK_BYTES;
        channel.send(kind, chunk, mustWait ? sendNextChunk : undefined);
        if (!mustWait) sendNextChunk();
      };
      sendChunks(0);
    },
  });
}

/** Returns a function that opens a file in the CLI client, or its stdin for "". Chunks are requested only on demand. */
export function createClientInput(channel: Channel, stopping: AbortSignal): (path: string) => Readable {
  const pendingReads: ((response: Frame | Error) => void)[] = [];
  const rejectPendingReads = (error: Error): void => {
    for (const settleRead of pendingReads.splice(0)) settleRead(error);
  };
  const onStop = (): void => rejectPendingReads(stopping.reason);
  stopping.addEventListener("abort", onStop);
  void (async () => {
    for (let frame = await channel.next(); frame; frame = await channel.next()) pendingReads.shift()?.(frame);
    stopping.removeEventListener("abort", onStop);
    if (pendingReads.length > 0) rejectPendingReads(new Error("the CLI client disconnected"));
  })();

  return (path) => {
    const stream = new Readable({
      highWaterMark: 0,
      read() {
        if (stopping.aborted) return void stream.destroy(stopping.reason);
        channel.send(FRAME.read, path);
        pendingReads.push((response) => {
          if (response instanceof Error) stream.destroy(response);
          else if (response.kind === FRAME.inputError) stream.destroy(new Error(response.body.toString()));
          else stream.push(response.body.length > 0 ? response.body : null);
        });
      },
    });
    // A read may still be pending, and fail, after the consumer has finished.
    return stream.on("error", () => {});
  };
}

// Consecutive frames share one write, so that the client reads a result and its exit code together. The write waits for
// a second event loop iteration, because undici sends a batch's next request in the first, and waking the client is slow.
function batchWrites({ socket }: Channel): void {
  if (socket.writableCorked) return;
  socket.cork();
  setImmediate(() => setImmediate(() => socket.uncork()));
}
