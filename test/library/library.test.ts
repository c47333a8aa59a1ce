import { expect, onTestFinished, test } from "vitest";
import { loadEntry } from "../support/package.ts";
import { isAlive } from "../support/processes.ts";
import { createProject } from "../support/project.ts";
import { createScriptedServer, createToolDefinition, getOfficialServerCommand } from "../support/servers.ts";
import { createVoice, formatCommandLine, startRun } from "../support/tutti.ts";

const mcpin = loadEntry("mcpin");
const parseResult = (result) => JSON.parse(mcpin.resultToText(result));
const getToolNames = ({ tools }) => tools.map(({ name }) => name);

async function connect(project, server, options = {}) {
  const connected = await mcpin.connect(server, { cwd: project.root, env: project.env, ...options });
  onTestFinished(() => connected.close());
  return connected;
}

test("the exports change only on purpose", () => {
  expect(Object.keys(mcpin).join(" ")).toBe(
    "McpinError addCallListener compareCatalogs connect isDrift isMcpinError loadConfig lockedCatalog readLock resultToText",
  );
  expect(Object.keys(loadEntry("mcpin/tutti"))).toEqual(["McpVoice", "exactSchemas"]);
});

test("a server is reached by name, declaration, inline entry or URL", async () => {
  const project = createProject();
  const server = createScriptedServer(project);
  const entry = { ...server.entry, env: { TENANT: "${TENANT}" } };
  project.write(".mcp.json", { mcpServers: { notes: entry, broken: {} } });
  const env = { ...project.env, TENANT: "acme" };
  const { declarations, problems } = mcpin.loadConfig({ cwd: project.root, env });
  expect(declarations).toMatchObject([{ name: "notes", entry, file: project.path(".mcp.json") }]);
  expect(problems).toMatchObject([{ name: "broken", error: { code: "usage" } }]);

  for (const form of ["notes", declarations[0], entry]) {
    const connected = await connect(project, form, { env });
    expect(parseResult(await connected.call("whoami"))).toMatchObject({ cwd: project.root, env: { TENANT: "acme" } });
  }
  const remote = await connect(project, (await server.listen()).url);
  expect(getToolNames(await remote.list())).toContain("echo");
  expect(parseResult(await remote.call("echo", { a: [1] })).arguments).toEqual({ a: [1] });
});

test("each kind of failure has its code, and a tool's own failure is a result", async () => {
  const project = createProject();
  const { entry, events } = createScriptedServer(project);
  const locked = await createScriptedServer(project, { requireHeaders: { authorization: "x" } }, "locked").listen();
  const server = await connect(project, entry);
  const failures = [
    ["usage", () => connect(project, "nobody")],
    ["usage", () => connect(project, undefined)],
    ["usage", () => connect(project, { command: "${UNSET}" })],
    ["usage", () => connect(project, entry, { lock: "package.json/none" })],
    ["usage", () => server.call("ecko")],
    ["usage", () => server.call("echo", [])],
    ["usage", () => server.call({ name: "echo" })],
    ["usage", () => server.call("echo", { id: 2 ** 53 + 2 })],
    ["unreachable", async () => (await connect(project, { command: project.path("absent") })).list()],
    ["sign_in_needed", async () => (await connect(project, locked.url)).list()],
    ["interrupted", () => server.call("echo", {}, { abortSignal: AbortSignal.abort() })],
    ["tool_error", () => server.call("rpc_error")],
    ["outcome_unknown", () => server.call("sleep", { ms: 60_000 }, { timeoutMs: 20 })],
  ] as const;
  for (const [code, fail] of failures) {
    const error = await fail().catch((thrown) => thrown);
    expect([error.code, error instanceof mcpin.McpinError, mcpin.isMcpinError(error)], String(fail)).toEqual([
      code,
      true,
      true,
    ]);
  }
  await expect(server.call("ecko")).rejects.toMatchObject({ reason: "unknown_tool", server: "server", tool: "ecko" });
  expect(await server.call("fail")).toMatchObject({ isError: true });

  await server.close();
  await expect.poll(() => events("start").filter(({ pid }) => isAlive(pid))).toEqual([]);
  await expect(server.call("echo")).rejects.toMatchObject({ code: "usage", reason: "connection_closed" });
  expect(events("start")).toHaveLength(1);
  expect(events("call").map(({ tool }) => tool)).toEqual(["rpc_error", "sleep", "fail"]);
});

test("a lock applies by default, under any name, and a lock compares with the upstream catalog", async () => {
  const project = createProject();
  const scripted = createScriptedServer(project, { tools: [createToolDefinition("find")] });
  await project.runExpectingSuccess(["add", "--name", "notes", "--lock-only", "-y", "--", ...scripted.command]);
  scripted.rewrite({ tools: [createToolDefinition("find", {}, { description: "New" }), createToolDefinition("wipe")] });

  const server = await connect(project, scripted.entry);
  expect((await server.list()).tools).toEqual([createToolDefinition("find")]);
  expect(scripted.events("start")).toHaveLength(1);
  const lock = mcpin.readLock(project.path("mcps/notes"));
  expect([server.lock, mcpin.readLock(project.path("mcps/notes/tools.lock.json"))]).toEqual([lock, lock]);

  const changes = mcpin.compareCatalogs(mcpin.lockedCatalog(lock), await server.listLive());
  expect(changes.map((change) => [change.tool, change.class, mcpin.isDrift(change)])).toEqual([
    ["find", "prompt", true],
    ["wipe", "additive", false],
  ]);
  expect(getToolNames(await (await connect(project, "notes", { lock: false })).list())).toEqual(["find", "wipe"]);
});

test("onInput handles an elicitation, in the library and in the voice", async () => {
  const project = createProject();
  const [command, ...args] = getOfficialServerCommand("everything", "stdio");
  const onInput = () => ({ action: "accept", content: { name: "Ada Lovelace" } });
  const tool = "trigger-elicitation-request";
  const server = await connect(project, { command, args }, { onInput });
  const voice = createVoice({ server: formatCommandLine([command, ...args]), cwd: project.root, onInput });
  const [result, { call }] = await Promise.all([server.call(tool), startRun([voice])]);
  expect(mcpin.resultToText(result)).toContain("Ada Lovelace");
  expect((await call(tool)).content).toContain("Ada Lovelace");
  const declined = await server.call(tool, {}, { onInput: () => ({ action: "decline" }) });
  expect(mcpin.resultToText(declined)).toContain("declined");
});
