import { cpSync, rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { createPinnedProject, loadPinned } from "../support/pinned-project.ts";
import { isAlive } from "../support/processes.ts";
import { createProject } from "../support/project.ts";
import { createScriptedServer, getServerFilePath } from "../support/servers.ts";

const IMPORT = 'import { mcpSTools as tools } from "./mcps/s/index";';
const callCount = async (call) => (await call("count")).content[0].text;
// The first start was for `add`, perhaps so long ago that another process has its id.
const listSurvivingProcesses = (server) =>
  [...server.events("start").slice(1), ...server.events("grandchild")].filter(({ pid }) => isAlive(pid));
const isPosix = process.platform !== "win32";

test("a failed start shows the command, exit code and stderr, and the next call retries", async () => {
  const { server, call } = await loadPinned();
  server.rewrite({ exitAtStart: "no licence key" });
  await expect(call("count")).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringMatching(/scripted\.mjs.*exited with code 7.*no licence key/s),
  });
  server.rewrite({ greeting: 'Welcome {"not": "a message"}\nloading... ' });
  const counts = await Promise.all(Array.from({ length: 12 }, () => callCount(call)));
  expect(new Set(counts).size).toBe(12);
  expect(server.events("start"), "one for add, the failed one, and one for twelve first calls").toHaveLength(3);
  await expect(call("crash"), "the banner is kept for diagnosis").rejects.toThrow(
    /exited with code 9.*Welcome.*loading.*about to crash/s,
  );
});

test("a server that never responds is terminated after the startup timeout", async () => {
  const { project, server } = await createPinnedProject({});
  project.edit("mcpin.json", '"command"', '"startupTimeoutSeconds": 30, "command"');
  await project.runExpectingSuccess(["update"]);
  project.edit("mcps/s/client.ts", "startupTimeoutMs: 30000", "startupTimeoutMs: 500");
  server.rewrite({ silent: true, ignoreSigterm: true });
  const result = await project.run(
    `${IMPORT} await tools.count.execute({}).catch((error) => console.log(error.code, error.message));`,
  );
  expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/^unreachable .*startup timeout of 0.5 s/) });
  expect(listSurvivingProcesses(server)).toEqual([]);
});

test.runIf(isPosix)(
  "a finished script exits and leaves no process, even if a shell runs a server that ignores SIGTERM",
  async () => {
    const project = createProject();
    const server = createScriptedServer(project);
    await project.runExpectingSuccess(["add", "--name", "s", "--", "sh", "-c", `${server.command.join(" ")}; true`]);
    await vi.waitFor(() => expect(isAlive(server.events("start")[0].pid)).toBe(false), 5000);
    server.rewrite({ ignoreSigterm: true, grandchild: true });
    expect(await project.run(`${IMPORT} console.log((await tools.count.execute({})).content[0].text);`)).toMatchObject({
      code: 0,
      stdout: "1\n",
    });
    expect(server.events("grandchild")).toHaveLength(1);
    await vi.waitFor(() => expect(listSurvivingProcesses(server)).toEqual([]), 5000);
  },
);

test.runIf(isPosix)("no process outlives a parent that exits, throws or is killed", async () => {
  const { project, server } = await createPinnedProject({});
  server.rewrite({ ignoreSigterm: true, grandchild: true });
  const exitStatements = [
    "process.exit(0)",
    "throw new Error()",
    'process.kill(process.pid, "SIGINT")',
    'process.kill(process.pid, "SIGKILL")',
  ];
  await Promise.all(
    exitStatements.map((exitStatement) => project.run(`${IMPORT} await tools.count.execute({}); ${exitStatement};`)),
  );
  expect(server.events("grandchild")).toHaveLength(exitStatements.length);
  await vi.waitFor(() => expect(listSurvivingProcesses(server)).toEqual([]), 10_000);
});

test("closing stops the server, and a later call starts another", async () => {
  const { server, module, call } = await loadPinned();
  await callCount(call);
  await module.closeMcpClient();
  expect(listSurvivingProcesses(server)).toEqual([]);
  expect(await callCount(call)).toBe("1");
});

test("a server starts in the project's root with the base environment, from a command path with a space", async () => {
  const project = createProject();
  createScriptedServer(project);
  cpSync(getServerFilePath(""), project.path("my servers"), { recursive: true });
  await project.runExpectingSuccess([
    "add",
    "--name",
    "s",
    "--env",
    "MODE=${MODE:-calm}",
    "--",
    process.execPath,
    "my servers/scripted.mjs",
    "servers/scripted.json",
  ]);
  const script = project.compile(`${IMPORT} console.log((await tools.whoami.execute({})).content[0].text);`);
  const env = { UNRELATED_SECRET: "x", https_proxy: "http://127.0.0.1:1", LC_TIME: "C" };
  const runScript = (extraEnv = {}) =>
    project.startNode([script], { cwd: project.home, env: { ...env, ...extraEnv } }).done;

  const serverState = JSON.parse((await runScript()).stdout);
  expect(serverState).toMatchObject({
    cwd: project.root,
    env: { MODE: "calm", https_proxy: env.https_proxy, LC_TIME: "C" },
  });
  expect(serverState.env).not.toHaveProperty("UNRELATED_SECRET");

  rmSync(project.path("mcpin.json"));
  expect((await runScript()).stderr).toMatch(/relative path "my servers\/scripted.mjs".*MCPIN_ROOT/);
  expect(JSON.parse((await runScript({ MCPIN_ROOT: project.root })).stdout).cwd).toBe(project.root);
});

test("the client library is not loaded, and no server started, before the first call", async () => {
  const { project, server } = await createPinnedProject({});
  project.write(
    "reject-imports.mjs",
    'export const resolve = (name, context, next) => /modelcontextprotocol|cross-spawn/.test(name) ? Promise.reject(new Error("loaded " + name)) : next(name, context);',
  );
  project.write(
    "main.ts",
    `${IMPORT.replace("index", "index.js")}
    await (tools.count.inputSchema as unknown as { jsonSchema: unknown }).jsonSchema;
    console.log("ready");
    await tools.count.execute({}, undefined as never);`,
  );
  expect(await project.runCompiler(["--outDir", "out", "--types", "node"])).toMatchObject({ code: 0, stdout: "" });
  const register =
    'data:text/javascript,import { register } from "node:module"; register("./reject-imports.mjs", "file://" + process.cwd() + "/");';
  const result = await project.startNode(["--import", register, "out/main.js"]).done;
  expect(result).toMatchObject({ stdout: "ready\n", stderr: expect.stringContaining("loaded cross-spawn") });
  expect(server.events("start")).toHaveLength(1);
});
