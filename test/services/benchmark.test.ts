import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { startProcess } from "../support/processes.ts";
import { createProject, repository } from "../support/project.ts";

test.skipIf(process.platform === "win32")("an interrupted benchmark leaves no process and no file", async () => {
  const { home } = createProject();
  const listProcesses = () =>
    execFileSync("ps", ["axeww", "-o", "command="], { encoding: "utf8", maxBuffer: Infinity })
      .split("\n")
      .filter((line) => line.includes(`${home}/mcpin-bench-`));
  const { child, done } = startProcess(process.execPath, [join(repository, "bench/run.mjs"), "browsing"], {
    env: { ...process.env, TMPDIR: home },
  });
  // The daemon detaches, so no signal to the benchmark reaches it.
  await vi.waitFor(() => expect(listProcesses().join("\n")).toContain("daemon.cjs"), {
    timeout: 30_000,
    interval: 200,
  });
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  expect([listProcesses(), readdirSync(home)]).toEqual([[], []]);
});
