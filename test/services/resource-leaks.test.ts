import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { isAlive } from "../support/processes.ts";
import { createProject, repository } from "../support/project.ts";
import { getServerFilePath } from "../support/servers.ts";
import { createVerbatimEntry, formatResponse, formatTextResult } from "../support/verbatim.ts";

/** Runs `source` with `server` connected to `entry` through the built library. The script must exit within 50 s. */
function runLibraryScript(entry, source, project = createProject()) {
  const library = pathToFileURL(`${repository}/dist/lib/library/index.js`).href;
  const script = project.write(
    "script.mjs",
    `import { connect } from ${JSON.stringify(library)};
    const server = await connect(${JSON.stringify(entry)});
    ${source}`,
  );
  return project.startNode(["--expose-gc", script], { timeout: 50_000 }).done;
}

test.each([
  ["a cancelled call's stream", "events", {}],
  ["a cancelled call's response", "json", {}],
  [
    "a stream that stays open after its response",
    "events",
    { wire: formatResponse(formatTextResult("a")), keepOpen: true },
  ],
])("%s does not keep a finished script alive", async (_name, transport, args) => {
  const source = `await server.call("say", ${JSON.stringify(args)}, { timeoutMs: 300 }).catch(() => {});`;
  expect(await runLibraryScript(await createVerbatimEntry(transport), source)).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  ["2025-11-25", []],
  ["2026-07-28", ["modern"]],
])("calls over HTTP of %s do not leak memory", async (_name, era) => {
  const { stdout } = await runLibraryScript(
    await createVerbatimEntry("json", ...era),
    `async function measureHeapAfter(calls) {
      for (let call = 0; call < calls; call++) await server.call("runs");
      for (let round = 0; round < 4; round++) await new Promise((resolve) => setTimeout(resolve, 20, gc()));
      return process.memoryUsage().heapUsed;
    }
    const before = await measureHeapAfter(1000);
    console.log(((await measureHeapAfter(1000)) - before) / 1000);`,
  );
  expect(Number.parseFloat(stdout), "bytes for each call").toBeLessThan(1500);
});

test.runIf(process.platform === "linux").each([
  ["", 0],
  ["process.exit()", 0],
  ['process.kill(process.pid, "SIGKILL")', null],
])("a descendant in its own session exits with the script: %s", async (exitStatement, code) => {
  const project = createProject();
  const launcher = project.write(
    "launcher.mjs",
    `import { spawn } from "node:child_process";
      import { writeFileSync } from "node:fs";
      const child = spawn("sleep", ["60"], { detached: true, stdio: "ignore" });
      child.unref();
      writeFileSync("pid", String(child.pid));
      await import(${JSON.stringify(pathToFileURL(getServerFilePath("verbatim.mjs")).href)});`,
  );
  const entry = { command: process.execPath, args: [launcher, "stdio"] };
  expect(await runLibraryScript(entry, `await server.call("runs"); ${exitStatement}`, project)).toMatchObject({ code });
  const pid = Number(project.read("pid"));
  onTestFinished(() => void (isAlive(pid) && process.kill(pid)));
  await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 3000);
});
