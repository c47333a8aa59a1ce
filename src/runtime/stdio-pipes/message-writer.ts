/// <reference types="node" />
import type { Writable } from "node:stream";

const MAX_BATCH_LENGTH = 64 * 1024;

/** `incomplete` means that the reader cannot have received the whole line. With `unknown` it may have. */
export type WriteOutcome = "written" | "incomplete" | "unknown";

interface QueuedLine {
  line: string;
  onOutcome(outcome: WriteOutcome): void;
}

/** Writes lines to a pipe, and reports the outcome of each. Lines that arrive during a write are written together. */
export class MessageWriter {
  private readonly stream: Writable;
  private readonly queue: QueuedLine[] = [];
  private isBusy = false;
  private isEnding = false;

  constructor(stream: Writable) {
    this.stream = stream;
  }

  write(line: string, onOutcome: QueuedLine["onOutcome"]): void {
    if (this.isEnding) onOutcome("incomplete");
    else this.queue.push({ line, onOutcome });
    if (!this.isBusy && !this.isEnding) this.writeBatch();
  }

  /** Closes the pipe after the queued lines. */
  end(): void {
    this.isEnding = true;
    if (!this.isBusy) this.stream.end();
  }

  // Only one write is pending at a time. The stream would merge several, and report one failure for all of them.
  private writeBatch(): void {
    let text = "";
    let lineCount = 0;
    while (lineCount < this.queue.length && text.length < MAX_BATCH_LENGTH) text += this.queue[lineCount++]?.line;
    const batch = this.queue.splice(0, lineCount);
    const wasWritable = this.stream.writable;
    this.isBusy = true;
    this.stream.write(text, (error) => {
      for (const entry of batch)
        entry.onOutcome(!error ? "written" : wasWritable && entry !== batch.at(-1) ? "unknown" : "incomplete");
      this.isBusy = false;
      if (this.queue.length > 0) this.writeBatch();
      else if (this.isEnding) this.stream.end();
    });
  }
}
