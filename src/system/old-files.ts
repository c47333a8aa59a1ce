import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

/** Removes the files in `directory` that were last modified more than `maxAgeMs` ago. */
export function removeOldFiles(directory: string, maxAgeMs: number): void {
  for (const name of readdirSync(directory)) {
    const path = join(directory, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && Date.now() - stats.mtimeMs > maxAgeMs) rmSync(path, { force: true });
  }
}
