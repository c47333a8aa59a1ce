import type { ChunkReader } from "../runtime/http-body/chunk-reader.ts";

// A reset discards what a paused source has not delivered, so only a large body is paused.
const MAX_QUEUED_BYTES = 1024 * 1024;
const MAX_QUEUED_CHUNKS = 1024;

export interface ChunkSource {
  pause(): void;
  resume(): void;
  abort(reason: Error): void;
}

/** Buffers a body with backpressure. Unlike a stream's async iterator, it delivers the chunks that precede an error. */
export class ChunkQueue implements ChunkReader {
  private readonly source: ChunkSource;
  private readonly chunks: Uint8Array[] = [];
  private queuedBytes = 0;
  private outcome: "ended" | { error: unknown } | undefined;
  private onChange: (() => void) | undefined;

  constructor(source: ChunkSource) {
    this.source = source;
  }

  push(chunk: Uint8Array): void {
    this.queuedBytes += chunk.length;
    if (this.chunks.push(chunk) >= MAX_QUEUED_CHUNKS || this.queuedBytes >= MAX_QUEUED_BYTES) this.source.pause();
    this.onChange?.();
  }

  end(): void {
    this.outcome ??= "ended";
    this.onChange?.();
  }

  fail(error: unknown): void {
    this.outcome ??= { error };
    this.onChange?.();
  }

  async read(): ReturnType<ChunkReader["read"]> {
    if (this.chunks.length === 0 && !this.outcome)
      await new Promise<void>((resolve) => {
        this.onChange = resolve;
        this.source.resume();
      });
    const value = this.chunks.shift();
    this.queuedBytes -= value?.length ?? 0;
    if (value) return { done: false, value };
    if (typeof this.outcome === "object") throw this.outcome.error;
    return { done: true };
  }

  async cancel(): Promise<void> {
    const isReceiving = !this.outcome;
    this.chunks.length = 0;
    this.end();
    if (isReceiving) this.source.abort(new Error("The body was cancelled."));
  }
}
