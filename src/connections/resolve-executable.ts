import { statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";

const CACHE_TTL_MS = 1000;
const EXECUTE_BITS = 0o111;

const cachedPaths = new Map<string, string | undefined>();
let cacheExpiresAt = 0;

/** The file that spawning `command` in `cwd` would run, if any. A search of `searchPath` is cached for a second. */
export function resolveExecutable(command: string, cwd: string, searchPath: string, pathExt = ""): string | undefined {
  if (basename(command) !== command) return resolve(cwd, command);
  if (performance.now() > cacheExpiresAt) {
    cachedPaths.clear();
    cacheExpiresAt = performance.now() + CACHE_TTL_MS;
  }
  return cachedPaths.getOrInsertComputed(`${command}\0${cwd}\0${searchPath}`, () => {
    const extensions = process.platform === "win32" ? [...pathExt.split(";"), ""] : [""];
    return searchPath
      .split(delimiter)
      .values()
      .flatMap((directory) => extensions.map((extension) => resolve(cwd, directory, command + extension)))
      .find(isExecutableFile);
  });
}

function isExecutableFile(path: string): boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() === true && (process.platform === "win32" || (stats.mode & EXECUTE_BITS) !== 0);
  } catch {
    // `spawn` also skips a directory that it cannot search.
    return false;
  }
}
