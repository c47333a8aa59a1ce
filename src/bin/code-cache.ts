// Node's own compile cache holds only a file's top-level code. Saved after a run, V8's also holds every function that ran.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { checkPrivateDirectory } from "../ipc/address.ts";
import { removeOldFiles } from "../system/old-files.ts";

const MAX_CACHE_AGE_MS = 14 * 24 * 60 * 60 * 1000;

export type RequireModule = (specifier: string) => unknown;

export interface CachedModule<Exports> {
  exports: Exports;
  /** Saves the code that has been compiled so far, unless the cache was valid. It writes at most once, and never throws. */
  saveCodeCache(): void;
}

/**
 * Loads the ASCII CommonJS file `path` with the V8 code cache in `cachePath`, whose name must identify the file's content,
 * because V8 compares only its length. A cache is executable code, so it is used only in a private directory.
 */
export function loadCachedModule<Exports>(
  path: string,
  cachePath: string | undefined,
  requireModule: RequireModule,
): CachedModule<Exports> {
  const cachedData = cachePath === undefined ? undefined : readCodeCache(cachePath);
  const source = `(function (module, require, __filename) {${readFileSync(path, "latin1")}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, requireModule, path);
  let isSaved = script.cachedDataRejected === false;
  return {
    exports: module.exports,
    saveCodeCache() {
      if (!isSaved && cachePath !== undefined) writeCodeCache(cachePath, script);
      isSaved = true;
    },
  };
}

function readCodeCache(cachePath: string): Buffer | undefined {
  try {
    return checkPrivateDirectory(dirname(cachePath)) ? readFileSync(cachePath) : undefined;
  } catch {
    return undefined; // The module is compiled from its source.
  }
}

function writeCodeCache(cachePath: string, script: Script): void {
  const directory = dirname(cachePath);
  const temporaryPath = join(directory, `${process.pid}.tmp`);
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    checkPrivateDirectory(directory);
    removeOldFiles(directory, MAX_CACHE_AGE_MS);
    // V8 verifies no checksum, so only a complete file may get the name. Containers that share a home may share a pid.
    writeFileSync(temporaryPath, script.createCachedData(), { flag: "wx", mode: 0o600, flush: true });
    renameSync(temporaryPath, cachePath);
  } catch {
    // A read-only or full disk only makes the next start slower.
  }
}
