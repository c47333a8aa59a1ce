import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeBigNumbers } from "../../src/runtime/core/big-numbers.ts";
import { createMessageReader } from "../../src/runtime/stdio-pipes/message-reader.ts";

function readMessages(bytes, offsets) {
  const messages = [];
  const reader = createMessageReader({
    onMessage: (message) => messages.push(message),
    onNonProtocolOutput() {},
    onOverflow: () => expect.unreachable(),
  });
  const ends = [...offsets.map((offset) => offset % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  for (const [index, end] of ends.entries()) reader.push(bytes.subarray(ends[index - 1] ?? 0, end));
  reader.flush();
  return messages;
}

test("every message is found among non-protocol output, for any chunk boundaries", async () => {
  const line = fc.record({
    nonProtocolBytes: fc.uint8Array({ maxLength: 20 }),
    text: fc.string({ unit: "binary" }),
    end: fc.constantFrom("\n", "\r\n", "\n\n"),
  });
  await fc.assert(
    fc.property(fc.array(line), fc.array(fc.nat()), (lines, offsets) => {
      const messages = lines.map(({ text }, id) => ({ jsonrpc: "2.0", id, result: { text } }));
      const bytes = Buffer.concat(
        lines.flatMap(({ nonProtocolBytes, end }, id) => [
          nonProtocolBytes,
          Buffer.from(JSON.stringify(messages[id]) + end),
        ]),
      );
      expect(readMessages(bytes, offsets)).toEqual(messages);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an integer keeps its digits beside any string and any other number", async () => {
  const ambiguousString = fc.string({ unit: fc.constantFrom('"', "\\", "12345678901234567890", ":", " ") });
  await fc.assert(
    fc.property(
      fc.bigInt(),
      ambiguousString,
      fc.double({ noNaN: true, min: -1e15, max: 1e15 }),
      (integer, text, float) => {
        const json = `{"jsonrpc":"2.0","id":1,"result":{"structuredContent":[${JSON.stringify(text)},${integer},${JSON.stringify(float)}]}}\n`;
        const [{ result }] = readMessages(Buffer.from(json), []);
        const expectedInteger = Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
        expect(decodeBigNumbers(result.structuredContent, BigInt)).toEqual([text, expectedInteger, float + 0]);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["0.123456789012345678", true],
  ["-12345678.123456789E+2", true],
  ["1.0000000000000000001", true],
  ["1e400", true],
  ["1e-400", true],
  ["0.30000000000000004", false],
  ["1.2345678901234568e-05", false],
  ["1.50000000000000000000", false],
  ["0.00000000000000000000", false],
  ["1e+100", false],
])("the decimal %s is kept as written only if JavaScript would round it: %s", (literal, isKept) => {
  const [{ result }] = readMessages(
    Buffer.from(`{"jsonrpc":"2.0","id":1,"result":{"structuredContent":${literal}}}\n`),
    [],
  );
  expect(decodeBigNumbers(result.structuredContent, String)).toBe(isKept ? literal : Number(literal));
  expect(decodeBigNumbers(result.structuredContent)).toBe(Number(literal));
});

test("log lines keep their order and their bytes for any chunk size", () => {
  const bytes = Buffer.from('one\ntwo é\nthree\n{"jsonrpc":"2.0","method":"ping"}\nfour\nfive\nsix\n');
  for (let chunkSize = 1; chunkSize <= bytes.length; chunkSize++) {
    let transcript = "";
    const reader = createMessageReader({
      onMessage: () => (transcript += "<message>"),
      onNonProtocolOutput: (text) => (transcript += text),
      onOverflow: () => expect.unreachable(),
    });
    for (let start = 0; start < bytes.length; start += chunkSize) reader.push(bytes.subarray(start, start + chunkSize));
    expect(transcript).toBe("one\ntwo é\nthree\n<message>four\nfive\nsix\n");
  }
});
