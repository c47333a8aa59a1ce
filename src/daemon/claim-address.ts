import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, type Server } from "node:net";
import { join } from "node:path";
import type { SocketAddress } from "../ipc/address.ts";
import { ensureKey } from "../ipc/handshake.ts";
import { acquireFileLock } from "../runtime/stdio/file-lock.ts";

const BACKLOG = 4096;
// The lock is held only briefly, so the lock of a killed daemon can expire early.
const LOCK_STALE_MS = 5000;

/**
 * Listens at the address, unless another daemon does. The working directory must be `directory`, so that the socket's
 * path is short. Without the lock, two daemons could both find a stale socket, and one would remove the other's new one.
 */
export async function claimAddress(
  listener: Server,
  { directory, endpoint, keyFile }: SocketAddress,
): Promise<boolean> {
  const releaseLock = await acquireFileLock(join(directory, "start"), LOCK_STALE_MS);
  try {
    if (await hasListener(endpoint)) return false;
    if (keyFile) ensureKey(keyFile);
    if (process.platform !== "win32") rmSync(endpoint, { force: true });
    await once(listener.listen({ path: endpoint, backlog: BACKLOG }), "listening");
    return true;
  } finally {
    releaseLock();
  }
}

async function hasListener(endpoint: string): Promise<boolean> {
  const socket = connect({ path: endpoint });
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    // A full backlog means that a daemon is listening but busy.
    return (error as NodeJS.ErrnoException).code === "EAGAIN";
  } finally {
    socket.destroy();
  }
}
