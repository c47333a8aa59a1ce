import type { Socket } from "node:net";
import { createFrameReader, encodeFrame, type Frame } from "./frames.ts";

/** Sends and receives frames over a socket. It applies backpressure until frames are consumed. */
export interface Channel {
  readonly socket: Socket;
  /** The next frame, or `undefined` once the socket has closed. */
  next(): Promise<Frame | undefined>;
  /** `onWritten` is called when the kernel has accepted the frame, or with the write error. */
  send(kind: number, body?: Uint8Array | string, onWritten?: (error?: Error | null) => void): void;
}

/** `attachSocket` returns a socket that passes each chunk it reads to `onChunk`. */
export function openChannel(attachSocket: (onChunk: (chunk: Buffer) => void) => Socket): Channel {
  const frameQueue: Frame[] = [];
  let resumeReader: (() => void) | undefined;
  let isClosed = false;
  let isPaused = false;
  const pushChunk = createFrameReader((frame) => frameQueue.push(frame));

  const socket = attachSocket((chunk) => {
    try {
      pushChunk(chunk);
    } catch (error) {
      socket.destroy(error as Error);
    }
    isPaused = !resumeReader;
    if (resumeReader) resumeReader();
    else socket.pause();
  });
  // `close` follows every error, and the error stays in `socket.errored`.
  socket.on("error", () => {});
  socket.on("close", () => {
    isClosed = true;
    resumeReader?.();
  });

  return {
    socket,
    async next() {
      while (frameQueue.length === 0 && !isClosed) {
        if (isPaused) socket.resume();
        isPaused = false;
        await new Promise<void>((resolve) => {
          resumeReader = resolve;
        });
        resumeReader = undefined;
      }
      return frameQueue.shift();
    },
    send(kind, body = "", onWritten) {
      socket.write(encodeFrame(kind, typeof body === "string" ? Buffer.from(body) : body), onWritten);
    },
  };
}
