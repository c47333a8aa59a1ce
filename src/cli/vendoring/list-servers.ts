import { join } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { LOCK_FILE } from "../../config/file-names.ts";
import { getVendorDirectory, type VendoredDeclaration } from "../../config/project.ts";
import { resolveServer } from "../../config/resolve-server.ts";
import { type Lock, readLock } from "../../lock/lock.ts";
import type { PackageChange } from "../../packages/compare-lockfiles.ts";
import type { PackageSelection, SelectOptions } from "../../packages/select-package-lock.ts";
import { describeError, isMcpinError } from "../../runtime/errors.ts";
import type { Context } from "../context.ts";
import { withSpinner } from "../spinner.ts";
import { fetchLiveCatalog } from "./live-catalog.ts";

export interface Listing {
  lock: Lock;
  packages: PackageSelection;
  /** Absent if the server was not started. */
  catalog?: Catalog;
}

export interface ListOptions {
  /** Resolves the newest packages, instead of keeping the locked ones. */
  latest?: boolean | undefined;
  /** Whether a server whose packages differ from its package lock is started. It is called for one server at a time. */
  shouldStart(server: string, changes: PackageChange[]): boolean | Promise<boolean>;
}

/** Selects the packages of all servers, then lists their tools concurrently. One server's failure does not affect the others. */
export async function listServers(
  servers: readonly VendoredDeclaration[],
  { latest, shouldStart }: ListOptions,
  context: Context,
): Promise<PromiseSettledResult<Listing>[]> {
  // Several spinners would overwrite one another.
  const serverContext = { ...context, terminal: { ...context.terminal, stderr: false } };
  const subject = servers.length === 1 ? `"${servers[0]?.name}"` : `${servers.length} servers`;
  const selections = servers.map(async (server): Promise<Listing> => {
    const lock = readLock(join(getVendorDirectory(server), LOCK_FILE));
    return { lock, packages: await selectPackages(server, lock, latest ? "latest" : "keep", serverContext) };
  });
  await withSpinner(`Resolving the packages of ${subject}`, Promise.allSettled(selections), context);

  const decisions: Promise<boolean>[] = [];
  for (const [index, { name }] of servers.entries()) {
    const selection = selections[index] as Promise<Listing>;
    decisions.push(selection.then(({ packages: { changes } }) => changes.length === 0 || shouldStart(name, changes)));
    await Promise.allSettled(decisions.slice(-1));
  }

  const listings = servers.map(async (server, index): Promise<Listing> => {
    const listing = await (selections[index] as Promise<Listing>);
    if (!(await decisions[index])) return listing;
    const resolved = { ...resolveServer(server, context.env), lockfile: listing.packages.lockfile };
    return { ...listing, catalog: await fetchLiveCatalog(resolved, serverContext) };
  });
  return withSpinner(`Listing the tools of ${subject}`, Promise.allSettled(listings), context);
}

/** Selects one server's package lock. The code that resolves packages loads only where it may be needed. */
export async function selectPackages(
  server: VendoredDeclaration,
  lock: Lock | undefined,
  mode: SelectOptions["mode"],
  context: Context,
): Promise<PackageSelection> {
  const lockedManager = lock?.packageLock;
  if (!lockedManager && (mode === "keep" || "url" in server.entry)) return { lockfile: undefined, changes: [] };
  const { selectPackageLock } = await import("../../packages/select-package-lock.ts");
  const selection = selectPackageLock(server, { lockedManager, mode, env: context.env, signal: context.signal });
  return withSpinner(`Resolving the packages of "${server.name}"`, selection, context);
}

/** One server's failure, in a report on several. */
export function toErrorJson(error: unknown): { code: string | undefined; message: string } {
  return { code: isMcpinError(error) ? error.code : undefined, message: describeError(error) };
}
