/// <reference types="node" />
import { MAX_MESSAGE_BYTES } from "./json.ts";

export const LINE_FEED = 10;

export interface LineHandlers {
  /** Receives each line without its line feed. The bytes may be a view of a pushed chunk. */
  onLine(line: Buffer): void;
  /** Called once for a line, as soon as it exceeds the limit. That line is discarded. */
  onOverflow(): void;
}

export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Ends the input, and emits a final line that has no line feed. */
  flush(): void;
}

/** Splits a byte stream at line feeds in linear time, and buffers at most `maxLineBytes`. */
export function createLineSplitter(handlers: LineHandlers, maxLineBytes: number = MAX_MESSAGE_BYTES): LineSplitter {
  let segments: Buffer[] = [];
  let byteCount = 0;

  function appendSegment(segment: Buffer): void {
    if (byteCount > maxLineBytes) return;
    byteCount += segment.length;
    segments.push(segment);
    if (byteCount <= maxLineBytes) return;
    segments = [];
    handlers.onOverflow();
  }

  function endLine(): void {
    const line = segments.length > 1 ? Buffer.concat(segments, byteCount) : segments[0];
    segments = [];
    byteCount = 0;
    if (line) handlers.onLine(line);
  }

  return {
    push(chunk) {
      let start = 0;
      for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
        appendSegment(chunk.subarray(start, end));
        endLine();
        start = end + 1;
      }
      if (start < chunk.length) appendSegment(chunk.subarray(start));
    },
    flush: endLine,
  };
}
