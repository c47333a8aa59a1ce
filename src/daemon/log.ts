import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { getLogFilePath } from "../system/log-file.ts";
import { removeOldFiles } from "../system/old-files.ts";

const MAX_LOG_BYTES = 1024 * 1024;
const LOG_RETENTION_MS = 14 * 24 * 3600 * 1000;

/** Appends `text` to a log, and rotates it at 1 MiB. One rotated file is kept. */
export function appendLog(path: string, text: string): void {
  const bytes = Buffer.from(text.slice(-MAX_LOG_BYTES)).subarray(-MAX_LOG_BYTES);
  try {
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size !== undefined && size + bytes.length > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, bytes, { mode: 0o600 });
  } catch {
    // A full disk or a deleted directory must not fail a call.
  }
}

export function logEvent(path: string, text: string): void {
  appendLog(path, `${new Date().toISOString()} ${text}\n`);
}

/** Creates the log directory, and removes the logs that are older than the retention period. */
export function prepareLogs(home: string): void {
  const directory = dirname(getLogFilePath(home));
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    removeOldFiles(directory, LOG_RETENTION_MS);
  } catch {
    // The daemon works without logs.
  }
}
