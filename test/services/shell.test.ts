// Tests that need too much time or memory for the quick suite, or a terminal (util-linux `script`).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getDaemonAddress } from "../../src/ipc/address.ts";
import { connectToDaemon } from "../../src/ipc/connect.ts";
import { FRAME } from "../../src/ipc/frames.ts";
import { startProcess } from "../support/processes.ts";
import { repository } from "../support/project.ts";
import { getOfficialServerCommand } from "../support/servers.ts";
import { createShellProject, startDaemon, waitUntil } from "../support/shell-project.ts";

const MCPIN = `'${process.execPath}' '${join(repository, "dist/bin/mcpin.cjs")}'`;
const startOnTerminal = (project, line) =>
  startProcess("script", ["-qec", line, "/dev/null"], { cwd: project.root, env: project.env, input: null });

test("no internal timeout aborts a call of 70 s under a timeout of 100 s, over stdio or HTTP", {
  timeout: 120_000,
}, async () => {
  const { project, server, declare } = createShellProject();
  declare({ s: server.entry, remote: { url: (await server.listen()).url } });
  const callSleep = (name) => project.mcpin(["call", name, "sleep", "ms=70000", "--timeout", "100"]);
  expect(await Promise.all([callSleep("s"), callSleep("remote")])).toEqual(
    Array(2).fill({ code: 0, stdout: "slept", stderr: "" }),
  );
});

test("a call bypasses a suspended daemon, which does not repeat it when it resumes", async () => {
  const { project, server, call, status } = createShellProject();
  await project.runExpectingSuccess(["start", "s"]);
  const { pid } = await status();
  process.kill(pid, "SIGSTOP");
  const result = await call(["count"]).finally(() => process.kill(pid, "SIGCONT"));
  expect(result).toEqual({ code: 0, stdout: "1", stderr: expect.stringContaining("the daemon did not respond") });
  expect(await call(["count"])).toEqual({ code: 0, stdout: "1", stderr: "" });
  expect(server.events("call")).toHaveLength(2);
});

test("20 MB reach a shell's pipe whose reader waits 5 s", async () => {
  const { project } = createShellProject();
  const line = `${MCPIN} call s large bytes=20000000 | { sleep 5; wc -c; }`;
  expect((await startProcess("sh", ["-c", line], { cwd: project.root, env: project.env }).done).stdout.trim()).toBe(
    "20000000",
  );
});

test("a terminal shows progress, and control characters in server text are escaped", async () => {
  const { project } = createShellProject();
  const waiting = startOnTerminal(project, `exec ${MCPIN} call s sleep ms=600000 progressEveryMs=50`);
  await waitUntil(() => /sleep: \d+ working/.test(waiting.output.stdout));
  waiting.child.stdin.write("\u0003");
  expect((await waiting.done).code).toBe(130);

  project.write("result.json", { content: [{ type: "text", text: "\u001b]0;title\u0007one\r\ntwo" }] });
  const { stdout } = await startOnTerminal(project, `${MCPIN} call s reply result@=result.json`).done;
  expect(stdout).toContain("\\u001b]0;title\\u0007one\r\ntwo\r\n");
});

test("a server's elicitation reaches the client's terminal through the daemon, and is declined without one", async () => {
  const { project, declare, call } = createShellProject();
  const [command, ...args] = getOfficialServerCommand("everything");
  declare({ s: { command, args } });
  const { child, output, done } = startOnTerminal(project, `${MCPIN} call s trigger-elicitation-request`);
  await waitUntil(() => output.stdout.includes("[y/N]"));
  child.stdin.write("y\n");
  await waitUntil(() => /name/i.test(output.stdout.split("[y/N]")[1]));
  child.stdin.write(`Ada Lovelace${"\n".repeat(20)}`);
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining("Name: Ada Lovelace") });
  expect(await call(["trigger-elicitation-request"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("declined"),
  });
});

// The resident size depends on V8's heap sizing, so the heap is capped: a leak of 1 kB per client crashes the daemon.
test("the daemon does not leak memory over 30,000 CLI clients", { timeout: 600_000 }, async () => {
  const { project, status } = createShellProject();
  const { pid } = await startDaemon(project, ["--max-old-space-size=40"]);
  const { buildId } = JSON.parse(readFileSync(join(repository, "dist/build.json"), "utf8"));
  const request = { program: "mcpin", argv: ["call", "s", "echo"], cwd: project.root, env: project.env, terminal: {} };
  for (let clientIndex = 0; clientIndex < 30_000; clientIndex++) {
    const channel = await connectToDaemon(getDaemonAddress(project.env.MCPIN_HOME, buildId));
    channel.send(FRAME.request, JSON.stringify(request));
    let lastFrame;
    for (let frame = await channel.next(); frame; frame = await channel.next()) lastFrame = frame;
    expect([lastFrame.kind, lastFrame.body[0]]).toEqual([FRAME.exit, 0]);
  }
  expect((await status()).pid).toBe(pid);
});
