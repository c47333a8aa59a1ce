import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { SegmentWriter } from "./segment-writer.ts";
import { getSegmentPath, listSegmentNumbers } from "./segments.ts";

function createDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "mcpin-audit-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

const readLines = (directory) =>
  listSegmentNumbers(directory).flatMap((number) =>
    readFileSync(getSegmentPath(directory, number), "utf8").split("\n").slice(0, -1),
  );

test("processes that write and rotate at once, and are then killed, lose and damage no line", async () => {
  const directory = createDirectory();
  const script = `import { SegmentWriter } from "${new URL("./segment-writer.ts", import.meta.url)}";
    const [, directory, name] = process.argv;
    const writer = new SegmentWriter(directory, { maxSegmentBytes: 20_000, maxSegmentCount: 1000 });
    for (let index = 0; index < 2000; index++) writer.appendLine(name + index + ":".repeat(100));
    process.kill(process.pid, "SIGKILL");`;
  const names = ["a", "b", "c"];
  await Promise.allSettled(names.map((name) => promisify(execFile)(process.execPath, ["-e", script, directory, name])));
  const lines = readLines(directory);
  expect(listSegmentNumbers(directory).length).toBeGreaterThan(25);
  expect(lines).toHaveLength(6000);
  for (const name of names)
    expect(lines.filter((line) => line.startsWith(name))).toEqual(
      Array.from({ length: 2000 }, (_, index) => name + index + ":".repeat(100)),
    );
});

test("the oldest segments are deleted, and a writer follows another's rotation and a deletion of the log", () => {
  const directory = createDirectory();
  const [idleWriter, busyWriter] = [1, 2].map(
    () => new SegmentWriter(directory, { maxSegmentBytes: 10, maxSegmentCount: 3 }),
  );
  idleWriter.appendLine("first");
  for (let index = 0; index < 20; index++) busyWriter.appendLine(`long line ${index}`);
  idleWriter.appendLine("last");
  expect(readLines(directory)).toEqual(["long line 18", "long line 19", "last"]);
  rmSync(directory, { recursive: true });
  idleWriter.appendLine("again");
  expect(readLines(directory)).toEqual(["again"]);
  for (const writer of [idleWriter, busyWriter]) writer.close();
});
