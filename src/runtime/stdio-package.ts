import type { PackageLock, PackageManager } from "./stdio/options.ts";

/**
 * Creates the `packageLock` option of `stdioEndpoint`. The code that installs packages loads on the first call.
 *
 * @param manager The package manager that wrote the lockfile.
 * @param text The text of the lockfile.
 * @throws {McpinError} On connecting: `lock_mismatch` if the command requests other packages, or `install_failed`.
 */
export function createPackageLock(manager: PackageManager, text: string): PackageLock {
  return async (options, context) =>
    (await import("./stdio/locked-command.ts")).prepareLockedCommand({ manager, text }, options, context);
}
