import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { listProcessGroups } from "../../src/runtime/stdio/process-groups.ts";

test.skipIf(process.platform === "win32")("a process that reuses an exited server's id is not signalled", async () => {
  const unrelatedProcess = spawn("sleep", ["60"], { detached: true });
  onTestFinished(() => void unrelatedProcess.kill("SIGKILL"));
  const exitedServer: any = { pid: unrelatedProcess.pid, exitCode: 0, signalCode: null };
  expect(listProcessGroups(exitedServer).map((signalGroup) => signalGroup("SIGKILL"))).toEqual([false]);

  expect(listProcessGroups(unrelatedProcess).map((signalGroup) => signalGroup("SIGTERM"))).toEqual([true]);
  expect(await once(unrelatedProcess, "exit")).toEqual([null, "SIGTERM"]);
});
