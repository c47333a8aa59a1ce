import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { acquireFileLock } from "../../src/runtime/stdio/file-lock.ts";
import { hasLockOwnerExited } from "../../src/runtime/stdio/lock-owner.ts";

function acquireInChildProcess(exitStatement) {
  const directory = mkdtempSync(join(tmpdir(), "mcpin-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "file");
  const script = `const { acquireFileLock } = await import("${new URL("../../src/runtime/stdio/file-lock.ts", import.meta.url)}");
    await acquireFileLock(${JSON.stringify(path)}); console.log("acquired"); ${exitStatement}`;
  expect(String(spawnSync(process.execPath, ["--input-type=module", "-e", script]).stdout)).toBe("acquired\n");
  return { path, lockPath: `${path}.lock` };
}

test("a lock is released when its owner exits", () => {
  expect(existsSync(acquireInChildProcess("process.exit(1)").lockPath)).toBe(false);
});

test("the lock of a killed process is stale immediately, but only on its host", async () => {
  const { path, lockPath } = acquireInChildProcess('process.kill(process.pid, "SIGKILL")');
  const ownerPath = join(lockPath, "owner");
  const owner = readFileSync(ownerPath, "utf8");
  writeFileSync(ownerPath, `other-${owner}`);
  expect(hasLockOwnerExited(lockPath)).toBe(false);

  writeFileSync(ownerPath, owner);
  const releaseLock = await acquireFileLock(path, Infinity);
  expect(hasLockOwnerExited(lockPath)).toBe(false);
  releaseLock();
  expect(existsSync(lockPath)).toBe(false);
});
