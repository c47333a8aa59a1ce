import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createAccount } from "../auth/account.ts";
import { readCredential } from "../auth/credential.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import { getUserHome } from "../config/variables.ts";
import { cacheByStat } from "../system/file-cache.ts";
import { getMcpinHome } from "../system/home.ts";
import { removeOldFiles } from "../system/old-files.ts";

const RETENTION_MS = 90 * 24 * 60 * 60 * 1000;

const savedCatalogs = new WeakSet<Catalog>();

/** The catalog that this server last listed with the same arguments and credentials, or `undefined` if it was never used. */
export function readCachedCatalog(server: ResolvedServer, cwd: string): Catalog | undefined {
  return readCacheFile(getCachePath(server, cwd));
}

/** Caches an upstream catalog for `list` and `search`. A catalog object is written only once. */
export function saveCatalog(server: ResolvedServer, catalog: Catalog, cwd: string): void {
  if (savedCatalogs.has(catalog)) return;
  savedCatalogs.add(catalog);
  const path = getCachePath(server, cwd);
  const temporaryPath = `${path}.${randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(temporaryPath, JSON.stringify(catalog), { mode: 0o600 });
    renameSync(temporaryPath, path);
    // Each new token gives a new cache key, so old files accumulate.
    removeOldFiles(dirname(path), RETENTION_MS);
  } catch {
    // A read-only home directory, as in some sandboxes, must not fail the call.
  }
}

function getCachePath(server: ResolvedServer, cwd: string): string {
  const { entry, env } = server;
  const identity =
    "url" in entry
      ? [entry.url, entry.headers, entry.oauth, URL.canParse(entry.url) && getGrantId(server)]
      : [entry.command, entry.args, entry.env, entry.cwd, getUserHome(env)];
  const key = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
  return join(getMcpinHome(env, cwd), "catalogs", `${key}.json`);
}

// Another account may see other tools, and each login has its own grant.
function getGrantId(server: ResolvedServer): string | undefined {
  return readCredential(createAccount(server)).grant?.id;
}

const readCacheFile = cacheByStat((path): Catalog | undefined => {
  try {
    const catalog = JSON.parse(readFileSync(path, "utf8")) as Catalog;
    return Array.isArray(catalog.tools) ? catalog : undefined;
  } catch {
    // An unreadable file is a cache miss: the server is listed again when a command names it.
    return undefined;
  }
});
