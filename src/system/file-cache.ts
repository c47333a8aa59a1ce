import type { Stats } from "node:fs";
import { findStats } from "./read-file.ts";

const MAX_CACHED_BYTES = 96 * 1024 * 1024;
const ENTRY_OVERHEAD_BYTES = 16 * 1024;

// Ordered from least to most recently used.
const entries = new Map<string, { fingerprint: string; byteCount: number; value: unknown }>();
let cachedBytes = 0;
let readerCount = 0;

/**
 * Memoizes `readFile` until the file's metadata changes. Callers share the cached value and must not modify it.
 * The result is `undefined` for a missing file.
 */
export function cacheByStat<Value>(
  readFile: (path: string, stats: Stats) => Value,
): (path: string) => Value | undefined {
  const readerId = readerCount++;
  return (path) => {
    const stats = findStats(path);
    if (!stats) return undefined;
    const key = `${readerId}:${path}`;
    const fingerprint = `${stats.dev}:${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    const cached = entries.get(key);
    evictEntry(key);
    const isCacheHit = cached?.fingerprint === fingerprint;
    const isCacheable = isCacheHit || hasStableTimestamp(stats);
    const entry = isCacheHit ? cached : { fingerprint, byteCount: stats.size, value: readFile(path, stats) };
    if (isCacheable) {
      entries.set(key, entry);
      cachedBytes += entry.byteCount + ENTRY_OVERHEAD_BYTES;
      while (cachedBytes > MAX_CACHED_BYTES) evictEntry(entries.keys().next().value as string);
    }
    return entry.value as Value;
  };
}

function evictEntry(key: string): void {
  const entry = entries.get(key);
  if (entry) cachedBytes -= entry.byteCount + ENTRY_OVERHEAD_BYTES;
  entries.delete(key);
}

// A second write within the file system's timestamp resolution, which is up to 2 s, would leave the timestamps unchanged.
function hasStableTimestamp({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2100 : 30);
}
