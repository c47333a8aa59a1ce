import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createLineSplitter } from "./line-splitter.ts";

const MAX_LINE_BYTES = 6;
const OVERFLOW = Symbol("overflow");

function createRecordingSplitter() {
  const events = [];
  const onLine = (line) => events.push(Buffer.from(line).toString());
  return { events, ...createLineSplitter({ onLine, onOverflow: () => events.push(OVERFLOW) }, MAX_LINE_BYTES) };
}

test("lines and overflows do not depend on chunk boundaries", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab\r\né€"), maxLength: 60, size: "max" });
  await fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 20 }), (input, chunkSize) => {
      const { events, push, flush } = createRecordingSplitter();
      const bytes = Buffer.from(input);
      for (let start = 0; start < bytes.length; start += chunkSize) push(bytes.subarray(start, start + chunkSize));
      flush();
      const lines = input.split("\n");
      if (lines.at(-1) === "") lines.pop();
      expect(events).toEqual(lines.map((line) => (Buffer.byteLength(line) > MAX_LINE_BYTES ? OVERFLOW : line)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an overflow is reported before the line ends", () => {
  const { events, push } = createRecordingSplitter();
  push(Buffer.from("1234567"));
  expect(events).toEqual([OVERFLOW]);
});
