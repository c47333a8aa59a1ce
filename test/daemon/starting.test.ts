import { readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive, startProcess } from "../support/processes.ts";
import { repository } from "../support/project.ts";
import { getOfficialServerCommand } from "../support/servers.ts";
import { createShellProject, listDaemonFiles, waitUntil, waitUntilExited } from "../support/shell-project.ts";

describe("a server that does not start", () => {
  test("is reported with its command, exit code and stderr, and the next call retries", async () => {
    const { server, call } = createShellProject({ exitAtStart: "no database here" });
    expect(await call(["count"])).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/scripted\.mjs.*code 7.*no database here/s),
    });
    server.rewrite({});
    expect(await call(["count"])).toEqual({ code: 0, stdout: "1", stderr: "" });
  });

  test("because it never responds is terminated after the startup timeout", async () => {
    const { server, call } = createShellProject({ silent: true }, { startupTimeoutSeconds: 0.3 });
    expect(await call(["count"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("startup timeout of 0.3 s"),
    });
    expect(server.events("start").filter(({ pid }) => isAlive(pid))).toEqual([]);
  });
});

test.each(["Welcome!\n", "Welcome!"])("the banner %j is skipped, and kept in the log", async (greeting) => {
  const { project, output } = createShellProject({ greeting });
  expect(await output(["count"])).toBe("1");
  expect((await project.runExpectingSuccess(["logs", "s"])).stdout).toBe("Welcome!\n");
});

test("50 MB on stderr for each call keep memory usage and the log size bounded", async () => {
  const { project, output, status } = createShellProject();
  await output(["noisy", "bytes=50000000"]);
  const initialMemoryBytes = (await status()).memoryBytes;
  for (let callCount = 0; callCount < 3; callCount++) await output(["noisy", "bytes=50000000"]);
  expect((await status()).memoryBytes - initialMemoryBytes).toBeLessThan(50e6);
  const logDirectory = join(project.env.MCPIN_HOME, "logs");
  expect(
    readdirSync(logDirectory).reduce((sum, file) => sum + statSync(join(logDirectory, file)).size, 0),
  ).toBeLessThan(2.2e6);
  expect((await project.runExpectingSuccess(["logs", "s"])).stdout.length).toBeGreaterThan(900_000);
});

test("a secret stays out of the logs and the status, even if it is split across chunks", async () => {
  const { project, declare } = createShellProject();
  const splitSecretScript =
    "process.stderr.write(`key ${process.env.KEY.slice(0, 9)}`); setTimeout(() => process.stderr.write(`${process.env.KEY.slice(9)} rejected\\n`), 100)";
  declare({
    s: {
      command: process.execPath,
      args: [project.write("split-secret.js", splitSecretScript)],
      env: { KEY: "${MY_KEY}" },
    },
  });
  const { code, stderr } = await project.mcpin(["start", "s"], { env: { MY_KEY: "hunter2-hunter3-hunter4" } });
  expect([code, stderr]).toEqual([3, expect.stringContaining("key ${MY_KEY} rejected")]);
  expect((await project.runExpectingSuccess(["logs", "s"])).stdout).toBe("key ${MY_KEY} rejected\n");
  expect((await project.runExpectingSuccess(["logs"])).stdout).not.toContain("hunter");
});

test.skipIf(process.platform === "win32")(
  "stop terminates the tree of a server that ignores SIGTERM, run by a shell whose path has a space",
  async () => {
    const { project, server, declare, output, status } = createShellProject({ ignoreSigterm: true, grandchild: true });
    symlinkSync("/bin/sh", project.path("my shell"));
    declare({ s: { command: project.path("my shell"), args: ["-c", '"$@"; true', "sh", ...server.command] } });
    await output(["count"]);
    const { pid } = await status();
    expect((await project.runExpectingSuccess(["stop"])).stdout).toBe("Stopped the daemon and 1 server.\n");
    await waitUntilExited(pid, server.events("start")[0].pid, server.events("grandchild")[0].pid);
    expect(listDaemonFiles(project)).toEqual([]);
    expect(await status()).toEqual({ running: false, servers: [] });
  },
);

test("start and stop accept one server, whose pending call then has an unknown outcome", async () => {
  const { project, server, declare, call, status } = createShellProject();
  declare({ s: server.entry, other: server.entry });
  await project.runExpectingSuccess(["start", "other"]);
  const pendingCall = call(["sleep", "ms=600000"]);
  await waitUntil(() => server.events("call").length === 1);
  expect((await project.runExpectingSuccess(["status", "s"])).stdout).toMatch(
    /\ns {2}process \d+ {2}in use by 1 command {2}.*\n$/,
  );
  await project.runExpectingSuccess(["stop", "s"]);
  expect((await pendingCall).code).toBe(5);
  expect((await status()).servers).toMatchObject([{ name: "other", users: 0, place: project.root }]);
  expect(await call(["count"])).toEqual({
    code: 0,
    stdout: "1",
    stderr: expect.stringContaining("stop was requested"),
  });
});

test("after an HTTP server restarts, the call is sent once in a new session", async () => {
  const { server, declare, call, output } = createShellProject();
  const first = await server.listen();
  declare({ s: { url: first.url } });
  expect(await output(["count"])).toBe("1");
  first.child.kill("SIGKILL");
  await first.done;
  await server.listen(first.port);
  expect(await call(["count"])).toEqual({ code: 0, stdout: "1", stderr: expect.stringContaining("state was lost") });
  expect(server.events("call")).toHaveLength(2);
});

describe("a running server is shared", () => {
  test("only by clients with the same values, base environment and directory", async () => {
    const { project, server, output } = createShellProject({}, { env: { TENANT: "${TENANT}" } });
    project.write("other/mcpin.json", project.read("mcpin.json"));
    const readServerState = async (env, cwd = project.root) => JSON.parse(await output(["whoami"], { env, cwd }));
    const first = await readServerState({ TENANT: "a", UNRELATED: "1" });
    expect(first.env).not.toHaveProperty("UNRELATED");
    expect(await readServerState({ TENANT: "b" })).toMatchObject({ env: { TENANT: "b" } });
    expect(await readServerState({ TENANT: "a", LANG: "fr" })).toMatchObject({ env: { TENANT: "a", LANG: "fr" } });
    expect(await readServerState({ TENANT: "a" }, project.path("other"))).toMatchObject({ cwd: project.path("other") });
    expect(await readServerState({ TENANT: "a", UNRELATED: "2" }, project.path("servers"))).toEqual(first);
    expect(server.events("start")).toHaveLength(4);
  });

  test.runIf(process.platform !== "win32")(
    "only by clients with the same umask, which applies to its files",
    async () => {
      const { project, declare } = createShellProject();
      const [command, ...args] = getOfficialServerCommand("filesystem", ".");
      declare({ s: { command, args } });
      const modes = [];
      for (const umask of ["022", "077"]) {
        const call = [join(repository, "dist/bin/mcpin.cjs"), "call", "s", "write_file", `path=${umask}`, "content=x"];
        const options = { cwd: project.root, env: project.env };
        await startProcess("sh", ["-c", `umask ${umask}; exec "$@"`, "sh", process.execPath, ...call], options).done;
        modes.push(statSync(project.path(umask)).mode & 0o777);
      }
      expect(modes).toEqual([0o644, 0o600]);
    },
  );

  test("over HTTP only by clients with the same headers and proxy settings", async () => {
    const { server, declare, output } = createShellProject();
    declare({ s: { url: (await server.listen()).url, headers: { authorization: "${TOKEN}" } } });
    for (const env of [{ TOKEN: "a" }, { TOKEN: "b" }, { TOKEN: "a", NO_PROXY: "*" }, { TOKEN: "a", LANG: "fr" }])
      await output(["echo"], { env });
    const listTokens = (method) =>
      server
        .events("http")
        .filter((event) => event.method === method)
        .map(({ headers }) => headers.authorization);
    expect(listTokens("initialize")).toEqual(["a", "b", "a"]);
    expect(listTokens("tools/call")).toEqual(["a", "b", "a", "a"]);
  });
});
