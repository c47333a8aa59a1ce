import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadCachedModule } from "./code-cache.ts";

function createModule() {
  const root = mkdtempSync(join(tmpdir(), "mcpin-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const cachePath = join(root, "compiled/module");
  let loadCount = 0;
  // V8 compares only the length of the source, so the returned value shows whether the code came from the cache.
  const runModule = (value: string) => {
    const path = join(root, `${loadCount++}.cjs`);
    writeFileSync(path, `module.exports = () => "${value}";`);
    const { exports, saveCodeCache } = loadCachedModule<() => string>(path, cachePath, process.getBuiltinModule);
    const result = exports();
    saveCodeCache();
    return result;
  };
  return { cachePath, runModule };
}

test("a function that ran is loaded from the cache, which is not written again", () => {
  const { cachePath, runModule } = createModule();
  expect(runModule("a")).toBe("a");
  const { ino } = statSync(cachePath);
  expect(runModule("b")).toBe("a");
  expect(statSync(cachePath).ino).toBe(ino);
});

test("a truncated cache is replaced", () => {
  const { cachePath, runModule } = createModule();
  runModule("a");
  writeFileSync(cachePath, readFileSync(cachePath).subarray(0, 100));
  expect([runModule("b"), runModule("c")]).toEqual(["b", "b"]);
});

test.skipIf(process.platform === "win32")("a directory that other users can access is neither read nor written", () => {
  const { cachePath, runModule } = createModule();
  runModule("a");
  chmodSync(dirname(cachePath), 0o777);
  expect(runModule("b")).toBe("b");
  rmSync(cachePath);
  runModule("c");
  expect(readdirSync(dirname(cachePath))).toEqual([]);
});
