import { readdirSync } from "node:fs";
import { join } from "node:path";

// The log is a series of numbered files. Rotation starts the next one and renames nothing, so it needs no lock:
// processes that rotate at the same time open the same file.
const SEGMENT_NAME = /^(\d{6,15})\.jsonl$/;

export function getAuditDirectory(home: string): string {
  return join(home, "audit");
}

export function getSegmentPath(directory: string, segmentNumber: number): string {
  return join(directory, `${String(segmentNumber).padStart(6, "0")}.jsonl`);
}

/** The numbers of the segments in `directory`, oldest first. */
export function listSegmentNumbers(directory: string): number[] {
  return readdirSync(directory)
    .flatMap((name) => SEGMENT_NAME.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}
