import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RestartRecords, SourceRecord } from "../connections/pooled-server.ts";
import { removeOldFiles } from "../system/old-files.ts";

const RETENTION_MS = 7 * 24 * 3600 * 1000;

/** Stores one file for each pool key, so that the next daemon can report the state that this one lost. */
export function openRestartRecords(home: string): RestartRecords {
  const directory = join(home, "restarts");
  ignoreFileError(() => {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    removeOldFiles(directory, RETENTION_MS);
  });
  const readRecord = <Value>(key: string): Value | undefined =>
    ignoreFileError(() => JSON.parse(readFileSync(join(directory, key), "utf8")));
  const writeRecord = (key: string, record: object): void =>
    ignoreFileError(() => writeFileSync(join(directory, key), JSON.stringify(record), { mode: 0o600 }));
  return {
    read: readRecord,
    write: writeRecord,
    replaceSource(sourceKey, record) {
      const previous = readRecord<SourceRecord>(sourceKey);
      writeRecord(sourceKey, record);
      return previous;
    },
  };
}

// A missing file means that no state was lost. On a full disk, only the notice is lost: calls must not fail.
function ignoreFileError<Result>(accessFile: () => Result): Result | undefined {
  try {
    return accessFile();
  } catch {
    return undefined;
  }
}
