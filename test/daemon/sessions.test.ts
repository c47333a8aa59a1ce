import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive, startProcess } from "../support/processes.ts";
import { repository } from "../support/project.ts";
import { createShellProject, waitUntil, waitUntilExited } from "../support/shell-project.ts";

const isWindows = process.platform === "win32";
const expectRestart = (reason) => ({
  code: 0,
  stdout: "1",
  stderr: expect.stringMatching(new RegExp(`^mcpin: .*state was lost, because .*${reason}.*\n$`)),
});

test("each session has its own server, and stop applies to one session", async () => {
  const { project, call, output, status } = createShellProject();
  expect(await output(["count"])).toBe("1");
  expect(await output(["count", "--session", "a"])).toBe("1");
  expect(await output(["count"], { env: { MCPIN_SESSION: "a" } })).toBe("2");
  expect(await output(["count", "--session", "b"], { env: { MCPIN_SESSION: "a" } })).toBe("1");
  expect((await call(["count", "--session", ""])).code).toBe(2);
  await project.runExpectingSuccess(["stop", "s"]);
  await project.runExpectingSuccess(["stop", "--session", "b"]);
  expect((await status()).servers).toMatchObject([{ name: "s", session: "a" }]);
});

test.skipIf(isWindows)(
  "npx and TERM do not start another server, but another executable or registry does",
  async () => {
    const { project, server, declare, output } = createShellProject();
    for (const directory of ["bin", "other/node_modules/.bin"]) {
      mkdirSync(project.path(directory), { recursive: true });
      symlinkSync(process.execPath, project.path(`${directory}/runtime`));
    }
    declare({ s: { ...server.entry, command: "runtime" } });
    project.env.PATH = [project.path("bin"), project.env.PATH].join(delimiter);
    project.write(".npmrc", "registry=http://127.0.0.1:9/\nupdate-notifier=false\n");
    expect(await output(["count"], { env: { TERM: "xterm" } })).toBe("1");
    const script = `node "${join(repository, "dist/bin/mcpin.cjs")}" call s count`;
    const npx = startProcess("npx", ["--offline", "-c", script], { cwd: project.root, env: project.env });
    expect((await npx.done).stdout).toBe("2");
    expect(await output(["count"], { env: { TERM: "dumb", npm_config_registry: "https://registry.npmjs.org/" } })).toBe(
      "3",
    );
    expect(await output(["count"], { env: { npm_config_registry: "http://127.0.0.1:8/" } })).toBe("1");
    const PATH = [project.path("other/node_modules/.bin"), project.env.PATH].join(delimiter);
    expect(await output(["count"], { env: { PATH } })).toBe("1");
    expect(server.events("start")).toHaveLength(3);
  },
);

describe("a call reports lost state once", () => {
  test("after the idle timeout, although the daemon has exited too", async () => {
    const { project, call, output, status } = createShellProject();
    await output(["count"]);
    const { pid } = await status();
    await output(["count"], { env: { MCPIN_IDLE_SECONDS: "0.01" } });
    await waitUntilExited(pid);
    await project.runExpectingSuccess(["list", "s"]);
    expect(await call(["count"])).toEqual(expectRestart("idle"));
    expect(await call(["count"])).toEqual({ code: 0, stdout: "2", stderr: "" });
  });

  test("after an idle timeout of 0, and after an edit of a stopped server", async () => {
    const { project, server, declare, call, output } = createShellProject();
    await output(["count"], { env: { MCPIN_IDLE_SECONDS: "0" } });
    await waitUntilExited(server.events("start")[0].pid);
    expect(await call(["count"])).toEqual(expectRestart("idle for 0 s"));
    await project.runExpectingSuccess(["stop", "s"]);
    declare({ s: { ...server.entry, env: { LEVEL: "debug" } } });
    expect(await call(["count"])).toEqual(expectRestart("stop was requested"));
  });

  test("after another project stops the daemon, and its `stop <server>` has no effect here", async () => {
    const { project, call, output, declare, status } = createShellProject();
    project.write("other/mcpin.json", project.read("mcpin.json"));
    const options = { cwd: project.path("other") };
    await output(["count"]);
    await output(["count"], options);
    expect((await project.runExpectingSuccess(["stop", "s"], options)).stdout).toBe("Stopped 1 server.\n");
    expect(await call(["count"])).toEqual({ code: 0, stdout: "2", stderr: "" });
    await project.runExpectingSuccess(["stop"], options);
    expect(await call(["count"])).toEqual(expectRestart("stop was requested"));

    declare({});
    await project.runExpectingSuccess(["stop", "s"]);
    expect((await status()).servers).toEqual([]);
  });

  test("after an edit of its .env, which waits for a pending call; an edit of its filters loses nothing", async () => {
    const { project, server, declare, call, output } = createShellProject();
    const entry = { ...server.entry, env: { LEVEL: "${LEVEL}" } };
    declare({ s: entry });
    project.write(".env", "LEVEL=info");
    await output(["count"]);
    declare({ s: { ...entry, excludeTools: ["crash"] } });
    expect(await call(["count"])).toEqual({ code: 0, stdout: "2", stderr: "" });
    const pendingCall = output(["sleep", "ms=500"]);
    await waitUntil(() => server.events("call").length === 3);
    project.write(".env", "LEVEL=debug");
    expect(await call(["count"])).toEqual({
      code: 0,
      stdout: "1",
      stderr: expect.stringMatching(/state was lost.*configuration changed/),
    });
    expect(isAlive(server.events("start")[0].pid)).toBe(false);
    expect(await pendingCall).toBe("slept");
  });
});

test.skipIf(isWindows)("an edited server starts after its predecessor has released its address", async () => {
  const { declare, call, output } = createShellProject();
  const entry = { command: process.execPath, args: [join(import.meta.dirname, "fixture-server.mjs"), "server.sock"] };
  declare({ s: entry });
  const firstPid = Number(await output(["run"]));
  declare({ s: { ...entry, env: { LEVEL: "debug" } } });
  expect(await call(["run"])).toMatchObject({ code: 0, stderr: expect.stringContaining("configuration changed") });
  expect(isAlive(firstPid)).toBe(false);
});

test("the daemon's exit during a call is a JSON error under --json", async () => {
  const { server, call, status } = createShellProject();
  const pendingCall = call(["sleep", "ms=60000", "--json"]);
  await waitUntil(() => server.events("call").length === 1);
  process.kill((await status()).pid, "SIGKILL");
  const { code, stderr } = await pendingCall;
  expect([code, JSON.parse(stderr)]).toMatchObject([5, { isError: true, error: { code: "outcome_unknown" } }]);
});

test("skill-mcp-bridge prints no notice after a stop, and prints a tool's error on stdout", async () => {
  const { project } = createShellProject();
  const runBridge = (...args) => project.start("skill-mcp-bridge", args).done;
  await runBridge("call", "s", "count");
  await runBridge("stop");
  expect(await runBridge("call", "s", "fail")).toEqual({
    code: 0,
    stdout: expect.stringContaining("it went wrong"),
    stderr: "",
  });
});
