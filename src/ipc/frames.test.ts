import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createFrameReader, encodeFrame, FRAME, MAX_FRAME_BYTES } from "./frames.ts";

const frame = fc.record({
  kind: fc.constantFrom(...Object.values(FRAME)),
  body: fc.uint8Array({ maxLength: 300 }).map((bytes) => Buffer.from(bytes)),
});
const sizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });
const encodeFrames = (frames) => Buffer.concat(frames.map(({ kind, body }) => encodeFrame(kind, body)));

function readInChunks(bytes, chunkSizes, frames = []) {
  const pushChunk = createFrameReader((decodedFrame) => frames.push(decodedFrame));
  for (let start = 0, chunkIndex = 0; start < bytes.length; chunkIndex++) {
    const end = start + chunkSizes[chunkIndex % chunkSizes.length];
    pushChunk(bytes.subarray(start, end));
    start = end;
  }
  return frames;
}

test("frames round-trip for any chunk boundaries", async () => {
  await fc.assert(
    fc.property(fc.array(frame), sizes, (frames, chunkSizes) => {
      expect(encodeFrames(readInChunks(encodeFrames(frames), chunkSizes)).equals(encodeFrames(frames))).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("corrupt input yields only an error or frames that the input contains", async () => {
  await fc.assert(
    fc.property(
      fc.array(frame, { minLength: 1 }),
      fc.nat(),
      fc.nat(255),
      sizes,
      (frames, byteIndex, byte, chunkSizes) => {
        const bytes = encodeFrames(frames);
        bytes[byteIndex % bytes.length] = byte;
        const decodedFrames = [];
        try {
          readInChunks(bytes, chunkSizes, decodedFrames);
        } catch (error) {
          expect(error.message).toContain("invalid frame header");
        }
        const reencoded = encodeFrames(decodedFrames);
        expect(reencoded.equals(bytes.subarray(0, reencoded.length))).toBe(true);
      },
    ),
    { seed: 2, numRuns: 1000 },
  );
});

test("a frame above the limit, or another protocol, is rejected at its header", () => {
  expect(() => readInChunks(encodeFrame(FRAME.request, Buffer.alloc(MAX_FRAME_BYTES + 1)).subarray(0, 5), [5])).toThrow(
    "invalid frame header",
  );
  expect(() => readInChunks(Buffer.from("GET / HTTP/1.1"), [5])).toThrow("invalid frame header");
});
