import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { expect, test } from "vitest";
import { MessageWriter } from "./message-writer.ts";

/** `failingIndex` is the index of the first write that fails. */
function createWriter(failingIndex = Infinity) {
  const writes = [];
  const stream = new Writable({
    write: (chunk, _encoding, onEnd) => onEnd(writes.push(String(chunk)) > failingIndex ? new Error("EPIPE") : null),
  }).on("error", () => {});
  const writer = new MessageWriter(stream);
  const writeLines = (...lines) =>
    Promise.all(lines.map((line) => new Promise((resolve) => writer.write(line, resolve))));
  return { writes, stream, writer, writeLines };
}

test("the first line is written immediately, those behind it together, and none after the end", async () => {
  const { writes, stream, writer, writeLines } = createWriter();
  const outcomes = writeLines("a\n", "b\n", "c\n");
  expect(writes).toEqual(["a\n"]);
  writer.end();
  expect(await writeLines("d\n")).toEqual(["incomplete"]);
  await finished(stream);
  expect(writes).toEqual(["a\n", "b\nc\n"]);
  expect(await outcomes).toEqual(["written", "written", "written"]);
});

test("of a failed batch, only the last line is known to be incomplete", async () => {
  expect(await createWriter(1).writeLines("a\n", "b\n", "c\n")).toEqual(["written", "unknown", "incomplete"]);
});

test("no line is written after a failure", async () => {
  const { writes, writeLines } = createWriter(0);
  expect(await writeLines("a\n", "b\n", "c\n")).toEqual(Array(3).fill("incomplete"));
  expect(writes).toEqual(["a\n"]);
});
