import { closeSync, fstatSync, mkdirSync, openSync, rmSync, writeSync } from "node:fs";
import { getSegmentPath, listSegmentNumbers } from "./segments.ts";

export interface RotationLimits {
  maxSegmentBytes: number;
  maxSegmentCount: number;
}

const DEFAULT_LIMITS: RotationLimits = { maxSegmentBytes: 10 * 1024 * 1024, maxSegmentCount: 10 };
// A check costs as much as a write, so a busy writer checks at intervals of time and of bytes.
const CHECK_INTERVAL_MS = 100;
const CHECKS_PER_SEGMENT = 128;

/** Appends lines to the newest segment of a log that other processes also write, rotate and delete. */
export class SegmentWriter {
  readonly directory: string;
  private readonly limits: RotationLimits;
  private descriptor: number | undefined;
  private nextCheckMs = 0;
  private uncheckedBytes = 0;
  private hasPartialLine = false;

  constructor(directory: string, limits = DEFAULT_LIMITS) {
    this.directory = directory;
    this.limits = limits;
  }

  /**
   * One synchronous write in append mode: it cannot interleave with another process's, and no exit or signal loses it.
   * Throws the file system's error.
   */
  appendLine(line: string): void {
    const text = this.hasPartialLine ? `\n${line}\n` : `${line}\n`;
    const byteCount = writeSync(this.getDescriptor(), text);
    this.uncheckedBytes += byteCount;
    this.hasPartialLine = byteCount < Buffer.byteLength(text);
    if (this.hasPartialLine) throw new Error(`only ${byteCount} bytes of a record were written`);
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }

  private getDescriptor(): number {
    const nowMs = performance.now();
    if (nowMs >= this.nextCheckMs || this.uncheckedBytes >= this.limits.maxSegmentBytes / CHECKS_PER_SEGMENT) {
      this.nextCheckMs = nowMs + CHECK_INTERVAL_MS;
      this.uncheckedBytes = 0;
      if (this.descriptor !== undefined && !this.isWritable(this.descriptor)) this.close();
    }
    this.descriptor ??= this.openNewestSegment();
    return this.descriptor;
  }

  private isWritable(descriptor: number): boolean {
    const { size, nlink } = fstatSync(descriptor);
    return size < this.limits.maxSegmentBytes && nlink > 0;
  }

  private openNewestSegment(): number {
    const { directory, limits } = this;
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const segmentNumbers = listSegmentNumbers(directory);
    for (let current = segmentNumbers.at(-1) ?? 1; ; current++) {
      for (const expired of segmentNumbers.filter((number) => number <= current - limits.maxSegmentCount))
        rmSync(getSegmentPath(directory, expired), { force: true });
      const descriptor = openSync(getSegmentPath(directory, current), "a", 0o600);
      if (this.isWritable(descriptor)) return descriptor;
      closeSync(descriptor);
    }
  }
}
