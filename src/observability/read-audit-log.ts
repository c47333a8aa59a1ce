import { readFile } from "node:fs/promises";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { describeError, McpinError } from "../runtime/errors.ts";
import { getSegmentPath, listSegmentNumbers } from "./segments.ts";

export interface AuditSegment {
  path: string;
  records: JsonObject[];
  /** Lines that are not records, such as the partial line that a full disk leaves. */
  invalidLineCount: number;
}

/** Yields the segments of the log in `directory`, oldest first. Throws `unreadable_file`. */
export async function* readAuditLog(directory: string): AsyncGenerator<AuditSegment> {
  for (const segmentNumber of (await readIfPresent(directory, async () => listSegmentNumbers(directory))) ?? []) {
    const path = getSegmentPath(directory, segmentNumber);
    // Another process may have rotated the segment away since the listing.
    const text = (await readIfPresent(path, () => readFile(path, "utf8"))) ?? "";
    const lines = text.split("\n").filter(Boolean);
    const records = lines.map(parseLine).filter(isJsonObject);
    yield { path, records, invalidLineCount: lines.length - records.length };
  }
}

async function readIfPresent<Value>(path: string, read: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new McpinError("unreadable_file", `Could not read the audit log: ${describeError(error)}`, { path });
  }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
