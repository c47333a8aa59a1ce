import { lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const GROUP_AND_OTHER_BITS = 0o077;
const WORLD_WRITABLE_BIT = 0o002;
const STICKY_BIT = 0o1000;

/** A new daemon closes this descriptor once any daemon is listening. If it cannot listen, it first writes the error. */
export const REPORT_DESCRIPTOR = 3;

/** The socket address of the daemon for one home directory and one build. */
export interface SocketAddress {
  /** The private directory, which is the daemon's working directory. */
  directory: string;
  /** A socket's name in the directory, or a named pipe. */
  endpoint: string;
  /** The file of the key that authenticates both peers, where the directory's mode does not protect the endpoint. */
  keyFile: string | undefined;
}

export function getDaemonAddress(home: string, buildId: string, platform: string = process.platform): SocketAddress {
  const directory = join(home, "daemon");
  if (platform !== "win32") return { directory, endpoint: `${buildId}.sock`, keyFile: undefined };
  const id = process.getBuiltinModule("node:crypto").hash("sha256", directory.toLowerCase()).slice(0, 16);
  return { directory, endpoint: `\\\\.\\pipe\\mcpin-${id}-${buildId}`, keyFile: join(directory, `${buildId}.key`) };
}

/** Whether the directory exists. Throws if another user could have created a socket there to receive a client's environment. */
export function checkPrivateDirectory(directory: string): boolean {
  const stats = lstatSync(directory, { throwIfNoEntry: false });
  const userId = process.geteuid?.();
  if (!stats || userId === undefined) return stats !== undefined;
  if (!stats.isDirectory() || stats.uid !== userId || stats.mode & GROUP_AND_OTHER_BITS)
    throw new Error(`${directory} must be a directory that you own, with mode 0700. Remove it, or set MCPIN_HOME`);
  const { uid, mode } = statSync(dirname(directory));
  if ((uid !== userId && uid !== 0) || (mode & WORLD_WRITABLE_BIT && !(mode & STICKY_BIT)))
    throw new Error(`other users can write to ${dirname(directory)}. Set MCPIN_HOME to a directory that you own`);
  return true;
}
