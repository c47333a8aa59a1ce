import { connect, type OnReadOpts, type Socket } from "node:net";
import { join } from "node:path";
import { checkPrivateDirectory, type SocketAddress } from "./address.ts";
import { type Channel, openChannel } from "./channel.ts";
import { FRAME } from "./frames.ts";

// macOS has the shortest limit, and Node silently truncates a longer path.
const MAX_SOCKET_PATH_BYTES = 103;
const READ_BUFFER_BYTES = 64 * 1024;
const GREETING_TIMEOUT_MS = 20_000;
const NOT_LISTENING_CODES = ["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"];

/**
 * Connects to a daemon and awaits its greeting. Resolves to `undefined` if none is running, or if it was shutting down.
 * Throws if the daemon cannot be used. In both cases, the command has not been sent.
 */
export async function connectToDaemon(address: SocketAddress): Promise<Channel | undefined> {
  if (!checkPrivateDirectory(address.directory)) return undefined;
  const channel = openChannel((onChunk) => openSocket(address, onChunk));
  const { socket } = channel;
  const timer = setTimeout(
    () => socket.destroy(new Error(`the daemon did not respond within ${GREETING_TIMEOUT_MS / 1000} s`)),
    GREETING_TIMEOUT_MS,
  );
  try {
    const greeting = await channel.next();
    if (!greeting) {
      const error: NodeJS.ErrnoException | null = socket.errored;
      if (error && !NOT_LISTENING_CODES.includes(error.code ?? "")) throw error;
      return undefined;
    }
    const isAuthenticated =
      greeting.kind === FRAME.greeting &&
      (!address.keyFile ||
        (await (await import("./handshake.ts")).challengeDaemon(channel, address.keyFile, greeting.body)));
    if (!isAuthenticated) throw new Error(`another program is listening at ${address.endpoint}`);
    return channel;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function openSocket({ directory, endpoint }: SocketAddress, onChunk: (chunk: Buffer) => void): Socket {
  // `onread` avoids the cost of initializing a readable stream. Each chunk has its own buffer.
  const onread: OnReadOpts = {
    buffer: () => Buffer.allocUnsafe(READ_BUFFER_BYTES),
    callback(size, buffer) {
      onChunk((buffer as Buffer).subarray(0, size));
      return true;
    },
  };
  if (process.platform === "win32") return connect({ path: endpoint, onread });
  const path = join(directory, endpoint);
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES) return connect({ path, onread });
  // A relative path is short, and `connect` has used it by the time it returns.
  const cwd = process.cwd();
  process.chdir(directory);
  try {
    return connect({ path: `./${endpoint}`, onread });
  } finally {
    process.chdir(cwd);
  }
}
