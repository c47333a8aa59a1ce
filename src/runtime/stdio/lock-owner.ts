/// <reference types="node" />
import { hostname } from "node:os";
import { fs, path } from "./untraced-modules.ts";

const OWNER_FILE = "owner";

/** Records this process as the owner of the lock directory at `lockPath`. */
export function writeLockOwner(lockPath: string): void {
  try {
    fs.writeFileSync(path.join(lockPath, OWNER_FILE), `${getProcessNamespace()}\n${process.pid}\n`);
  } catch {
    // Without an owner, as on a full disk, the lock still expires by age.
  }
}

/** Whether the lock's owner has exited. This is `false` for an owner on another host or in another PID namespace. */
export function hasLockOwnerExited(lockPath: string): boolean {
  const owner = readLockOwner(lockPath);
  const [, namespace, pid] = /^(.*)\n(\d+)\n$/.exec(owner) ?? [];
  if (!pid || namespace !== getProcessNamespace()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    // The owner may have released the lock to another process before it exited.
    return (error as NodeJS.ErrnoException).code === "ESRCH" && readLockOwner(lockPath) === owner;
  }
}

function readLockOwner(lockPath: string): string {
  try {
    return fs.readFileSync(path.join(lockPath, OWNER_FILE), "utf8");
  } catch {
    return "";
  }
}

// A sandbox or container may share the host name and the file system, but not the process ids.
function getProcessNamespace(): string {
  try {
    return `${hostname()} ${fs.readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return hostname();
  }
}
