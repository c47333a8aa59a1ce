import { dirname, resolve } from "node:path";
import { getVendorDirectory, type VendoredDeclaration } from "../config/project.ts";
import type { LockSelection } from "../lock/resolve-lock.ts";
import { type HashedLockfile, readLockfile } from "../packages/read-lockfile.ts";
import { findStats } from "../system/read-file.ts";
import type { ToolSetOptions } from "./options.ts";

/**
 * Reads the package lock beside a server's tool lock, if that has one. A project's takes precedence over a skill's.
 * Throws `usage` if the lockfile is missing or cannot be trusted.
 */
export function readEffectiveLockfile(
  { lock, pins }: LockSelection,
  { lock: lockPath, search }: Pick<ToolSetOptions, "lock" | "search">,
): HashedLockfile | undefined {
  if (typeof lockPath === "string" && lock?.packageLock) {
    const path = resolve(search.cwd, lockPath);
    return readLockfile(findStats(path)?.isDirectory() ? path : dirname(path), lock.packageLock, path);
  }
  for (const { declaration, lock: ownLock } of pins) {
    if (!ownLock.packageLock) continue;
    const directory = declaration.vendor ? getVendorDirectory(declaration as VendoredDeclaration) : declaration.root;
    return readLockfile(directory, ownLock.packageLock, declaration.file);
  }
  return undefined;
}
