import type { StdioEntry } from "../config/declaration.ts";
import { getVendorDirectory, type VendoredDeclaration } from "../config/project.ts";
import type { Environment } from "../runtime/core/environment.ts";
import { isMcpinError } from "../runtime/errors.ts";
import { findLockfileMismatch, parseLockfile, readLockfileContents } from "../runtime/stdio/lockfile.ts";
import type { PackageManager } from "../runtime/stdio/options.ts";
import { parseRunnerCommand } from "../runtime/stdio/package-runner.ts";
import { compareLockfiles, type PackageChange } from "./compare-lockfiles.ts";
import { createPackageContext } from "./package-context.ts";
import { usesProjectCopy } from "./project-copy.ts";
import { addLockfileHash, type HashedLockfile, readLockfile } from "./read-lockfile.ts";
import { createUnsupportedError, resolveLockfile } from "./resolve-lockfile.ts";

export interface SelectOptions {
  /** The `packageLock` of the server's tool lock. */
  lockedManager: PackageManager | undefined;
  /**
   * `keep` resolves packages only if the command no longer matches its package lock, `create` also if it has none,
   * and `latest` always.
   */
  mode: "keep" | "create" | "latest";
  env: Environment;
  signal: AbortSignal;
}

export interface PackageSelection {
  /** The package lock that the server is to run from, if any. */
  lockfile: HashedLockfile | undefined;
  /** How it differs from the one in the project. */
  changes: PackageChange[];
}

/** Selects the package lock for `add`, `check` or `update`. It installs, runs and writes nothing. */
export async function selectPackageLock(
  server: VendoredDeclaration,
  options: SelectOptions,
): Promise<PackageSelection> {
  const { lockedManager, mode, env, signal } = options;
  const { name, entry, vendor, root } = server;
  const runner = "command" in entry && vendor.packageLock !== false && parseRunnerCommand(entry.command, entry.args);
  const previous = lockedManager && readPreviousLockfile(server, lockedManager, Boolean(runner) && mode !== "latest");
  const createSelection = (lockfile?: HashedLockfile): PackageSelection => ({
    lockfile,
    changes: lockfile === previous ? [] : compareLockfiles(previous, lockfile),
  });
  if (!runner || (!lockedManager && mode === "keep")) return createSelection();

  const isMatching = previous?.manager === runner.manager && !findLockfileMismatch(runner, parseLockfile(previous));
  if (isMatching && mode !== "latest") return createSelection(previous);
  if (runner.unsupported !== undefined) {
    if (lockedManager) throw createUnsupportedError(name, `its command has the argument "${runner.unsupported}"`);
    return createSelection();
  }
  if (usesProjectCopy(entry as StdioEntry, root, runner)) return createSelection();
  const seed = mode === "latest" ? undefined : previous;
  const resolved = await resolveLockfile(createPackageContext(server, env, signal), seed);
  const selection = createSelection(addLockfileHash(resolved));
  // Another version of npm may write other metadata for the same packages.
  return isMatching && selection.changes.length === 0 ? createSelection(previous) : selection;
}

function readPreviousLockfile(
  server: VendoredDeclaration,
  manager: PackageManager,
  isRequired: boolean,
): HashedLockfile | undefined {
  try {
    const lockfile = readLockfile(getVendorDirectory(server), manager, server.file);
    readLockfileContents(lockfile, server.name);
    return lockfile;
  } catch (error) {
    if (isRequired || !isMcpinError(error)) throw error;
    return undefined;
  }
}
