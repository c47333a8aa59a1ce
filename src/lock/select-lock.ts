import { dirname, join, resolve } from "node:path";
import type { Search } from "../config/config-sources.ts";
import type { Declaration } from "../config/declaration.ts";
import { LOCK_FILE } from "../config/file-names.ts";
import { findStats } from "../system/read-file.ts";
import { type Lock, readLock } from "./lock.ts";
import { findLockOwners, type LockSelection, resolvePins } from "./resolve-lock.ts";

/** The lock at the path `lockOption`, none for `false`, and by default the declaration's effective lock. */
export function selectLock(declaration: Declaration, search: Search, lockOption?: string | false): LockSelection {
  if (lockOption === undefined) return resolvePins(declaration, search);
  if (lockOption === false) return { lock: undefined, pins: [] };
  const path = resolve(search.cwd, lockOption);
  const lock = readLockAtPath(path);
  const owners = findLockOwners(findStats(path)?.isDirectory() ? path : dirname(path));
  return { lock, pins: owners.map((owner) => ({ declaration: owner, lock })) };
}

/**
 * Reads a `tools.lock.json`.
 *
 * @param path The lock file, or the directory that contains it.
 * @throws {McpinError} `usage`, with the reason `missing_lock`, `unreadable_file`, `corrupt_file` or `newer_format`.
 */
export function readLockAtPath(path: string): Lock {
  return readLock(findStats(path)?.isDirectory() ? join(path, LOCK_FILE) : path);
}
