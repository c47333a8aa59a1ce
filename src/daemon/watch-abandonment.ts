import { statSync } from "node:fs";
import type { SocketAddress } from "../ipc/address.ts";
import { readBuildInfo } from "../system/package-files.ts";

const CHECK_INTERVAL_MS = 2000;

/** Returns a function that checks whether the socket now at `endpoint` has been neither removed nor replaced. */
export function watchSocket({ endpoint }: SocketAddress): () => boolean {
  // A named pipe cannot be removed, and calling `stat` on one would connect to it.
  const readSocketId = (): unknown => process.platform === "win32" || statSync(endpoint).ino;
  const socketId = readSocketId();
  return () => isValueUnchanged(readSocketId, socketId);
}

/** Calls `onAbandoned` periodically while no new client can reach this daemon, whose servers may hold ports and locks. */
export function watchAbandonment(
  hasSocket: () => boolean,
  buildId: string,
  onAbandoned: (reason: string) => unknown,
): void {
  setInterval(() => {
    if (!hasSocket()) onAbandoned("its socket was removed");
    else if (!isValueUnchanged(() => readBuildInfo().buildId, buildId)) onAbandoned("mcpin was upgraded or removed");
  }, CHECK_INTERVAL_MS).unref();
}

function isValueUnchanged(readValue: () => unknown, expected: unknown): boolean {
  try {
    return readValue() === expected;
  } catch (error) {
    // Other errors, such as EMFILE, do not indicate a change.
    return !["ENOENT", "MODULE_NOT_FOUND"].includes(String((error as NodeJS.ErrnoException).code));
  }
}
