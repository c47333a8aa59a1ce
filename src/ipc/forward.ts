import { createReadStream, writeSync } from "node:fs";
import type { Channel } from "./channel.ts";
import { FRAME, type Request } from "./frames.ts";

// An empty pipe accepts this many bytes without blocking.
const DIRECT_WRITE_BYTES = 16 * 1024;

/** An exit code, or the state of the command when the daemon disconnected. */
export type Outcome = number | "not_sent" | "may_have_run";

/** Runs a command in the daemon, with this process's streams and files. Rejects if its output cannot be written. */
export async function forwardCommand(channel: Channel, request: Request): Promise<Outcome> {
  channel.send(FRAME.request, JSON.stringify(request));
  const writeStdout = createWriter(1, request.terminal.stdout);
  const writeStderr = createWriter(2, request.terminal.stderr);
  let handleRead: ((path: string) => void) | undefined;
  let mayHaveRun = false;
  for (let frame = await channel.next(); frame; frame = await channel.next()) {
    const { kind, body } = frame;
    if (kind === FRAME.exit) return body[0] as number;
    if (kind === FRAME.stdout) await writeStdout(body);
    else if (kind === FRAME.stderr) await writeStderr(body);
    else if (kind === FRAME.sending) mayHaveRun = true;
    else if (kind === FRAME.read) {
      handleRead ??= createReadHandler(channel);
      handleRead(body.toString());
    }
  }
  // A failed write of input closes the socket and discards unread frames, which may include `sending`.
  return mayHaveRun || (handleRead && channel.socket.errored) ? "may_have_run" : "not_sent";
}

// `process.stdout` takes longer to initialize than a warm call takes. Long output needs it, to wait for a slow
// reader without blocking Ctrl-C, and so does a terminal, since a Windows console does not accept raw UTF-8.
function createWriter(descriptor: 1 | 2, isTerminal: boolean): (bytes: Buffer) => Promise<void> | undefined {
  let remainingDirectBytes = isTerminal ? -1 : DIRECT_WRITE_BYTES;
  let stream: NodeJS.WriteStream | undefined;
  return (bytes) => {
    let writtenBytes = 0;
    remainingDirectBytes -= bytes.length;
    try {
      if (remainingDirectBytes >= 0) writtenBytes = writeSync(descriptor, bytes);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    }
    if (writtenBytes === bytes.length) return undefined;
    remainingDirectBytes = -1;
    return new Promise((resolve, reject) => {
      // A failed write is reported to its own callback.
      stream ??= (descriptor === 1 ? process.stdout : process.stderr).on("error", () => {});
      stream.write(bytes.subarray(writtenBytes), (error) => (error ? reject(error) : resolve()));
    });
  };
}

// Files are read here, because /dev/stdin and process substitution refer to this process's descriptors.
function createReadHandler(channel: Channel): (path: string) => void {
  const sources = new Map<string, AsyncIterator<Buffer>>();
  let previousRead = Promise.resolve();
  async function sendNextChunk(path: string): Promise<void> {
    try {
      const source = sources.get(path) ?? (path ? createReadStream(path) : process.stdin)[Symbol.asyncIterator]();
      sources.delete(path);
      const { done, value } = await source.next();
      if (!done) sources.set(path, source);
      channel.send(FRAME.input, value);
    } catch (error) {
      channel.send(FRAME.inputError, (error as Error).message);
    }
  }
  return (path) => {
    previousRead = previousRead.then(() => sendNextChunk(path));
  };
}
