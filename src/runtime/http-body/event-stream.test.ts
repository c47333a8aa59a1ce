import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeBigNumbers } from "../core/big-numbers.ts";
import { createEventReader, toEventStream } from "./event-stream.ts";

test("each event keeps its digits, for any line terminator and any chunk boundaries", async () => {
  const event = fc.record({
    integer: fc.oneof(fc.bigInt(), fc.bigInt(0n, 99n)),
    text: fc.string({ unit: "binary" }),
    isSplit: fc.boolean(),
  });
  const property = fc.asyncProperty(
    fc.array(event),
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.array(fc.nat(), { size: "medium" }),
    async (events, eol, offsets) => {
      const wire = events.map(({ integer, text, isSplit }) => {
        const gap = isSplit ? `${eol}data:` : "";
        return `id: 1${eol}data: {"result":{"structuredContent":${gap}[${JSON.stringify(text)},${integer}]}}${eol}${eol}`;
      });
      const bytes = Buffer.from(wire.join(""));
      const ends = [...offsets.map((offset) => offset % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
      const body = ReadableStream.from(ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end)));
      const forwarded = await new Response(
        toEventStream(
          createEventReader(body.getReader(), { onMessage: (message) => message, onOverflow: () => "", onEnd() {} }),
        ),
      ).text();

      const received = forwarded.replace(/\r\n?/g, "\n").split("\n\n").slice(0, -1);
      const values = received.map(
        (text) => JSON.parse(text.replace(/^\n*id: 1\n/, "").replace(/(?<![^\n])data:/g, "")).result.structuredContent,
      );
      const toExactNumber = (integer) => (Number.isSafeInteger(Number(integer)) ? Number(integer) : integer);
      expect(decodeBigNumbers(values, BigInt)).toEqual(
        events.map(({ text, integer }) => [text, toExactNumber(integer)]),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
