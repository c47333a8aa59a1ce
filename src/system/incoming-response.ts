import { pipeline, Readable, type Transform } from "node:stream";
import {
  CHUNK_READER,
  type ChunkReader,
  type ChunkRequestInit,
  type ChunkResponse,
} from "../runtime/http-body/chunk-reader.ts";
import { ChunkQueue } from "./chunk-queue.ts";

const NULL_BODY_STATUSES = [204, 205, 304];
const MESSAGE_MEDIA_TYPE = /^(?:application\/json|text\/event-stream)/i;
const MAX_CONTENT_CODINGS = 5;

type HeaderValues = Record<string, string | string[] | undefined>;

/** The part of `Headers` that is used to read a response. `Headers` would validate and copy what undici has parsed. */
class HeaderView {
  private readonly values: HeaderValues;

  constructor(values: HeaderValues) {
    this.values = values;
  }

  get(name: string): string | null {
    const value = this.values[name.toLowerCase()];
    return (Array.isArray(value) ? value.join(", ") : value)?.trim() ?? null;
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }

  getSetCookie(): string[] {
    return [this.values["set-cookie"] ?? []].flat();
  }

  *[Symbol.iterator](): Generator<[name: string, value: string]> {
    for (const [name, values = []] of Object.entries(this.values))
      for (const value of [values].flat()) yield [name, value];
  }
}

/** A response whose body may still be arriving. */
interface IncomingResponse {
  status: number;
  statusText: string;
  headers: HeaderValues;
  body: ChunkReader;
}

/** Converts a dispatcher's response, and decompresses its body. `toError` converts a failure to decompress it. */
export function toResponse(
  incoming: IncomingResponse,
  init: ChunkRequestInit,
  toError: (cause: unknown) => unknown,
): Response {
  const { status } = incoming;
  // undici decodes it as UTF-8, and `Response` accepts only bytes.
  const statusText = incoming.statusText.replace(/[^\t -~]/g, "?");
  const headers = new HeaderView(incoming.headers) as unknown as Headers;
  if (NULL_BODY_STATUSES.includes(status)) return new Response(null, { status, statusText, headers });
  const reader = decompressBody(incoming.body, headers.get("content-encoding"), toError);
  if (init[CHUNK_READER] && status === 200 && MESSAGE_MEDIA_TYPE.test(headers.get("content-type") ?? ""))
    return { status, statusText, ok: true, headers, body: null, [CHUNK_READER]: reader } as ChunkResponse;
  return new Response(toWebStream(reader), { status, statusText, headers });
}

function toWebStream(reader: ChunkReader): ReadableStream<Uint8Array> {
  return new ReadableStream(
    {
      async pull(controller) {
        const chunk = await reader.read();
        if (chunk.done) controller.close();
        else controller.enqueue(chunk.value);
      },
      cancel: () => reader.cancel(),
    },
    { highWaterMark: 0 },
  );
}

function decompressBody(
  body: ChunkReader,
  contentEncoding: string | null,
  toError: (cause: unknown) => unknown,
): ChunkReader {
  if (!contentEncoding) return body;
  const codings = contentEncoding.toLowerCase().split(/\s*,\s*/);
  if (codings.length > MAX_CONTENT_CODINGS)
    throw new Error(`expected at most ${MAX_CONTENT_CODINGS} content codings, got ${codings.length}`);
  const decoders = codings.reverse().map(createDecoder);
  // As with `fetch`, a body with an unknown coding is passed on as it is.
  if (!decoders.every((decoder) => decoder !== undefined)) return body;
  const output = decoders.at(-1) as Transform;
  const queue = new ChunkQueue({
    pause: () => output.pause(),
    resume: () => output.resume(),
    abort: () => output.destroy(),
  });
  output.on("data", (chunk: Uint8Array) => queue.push(chunk)).on("end", () => queue.end());
  pipeline([Readable.fromWeb(toWebStream(body) as never), ...decoders], (error) => error && queue.fail(toError(error)));
  return queue;
}

// `finishFlush` accepts an empty body, and one without its trailer.
function createDecoder(coding: string): Transform | undefined {
  const { constants, createBrotliDecompress, createUnzip, createZstdDecompress } = process.getBuiltinModule("zlib");
  if (coding === "br") return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (coding === "zstd") return createZstdDecompress({ finishFlush: constants.ZSTD_e_flush });
  return /^(?:(?:x-)?gzip|deflate)$/.test(coding) ? createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }) : undefined;
}
