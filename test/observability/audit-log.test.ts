import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runAgent } from "../support/agent.ts";
import { createProjectWithMcpin, loadEntry } from "../support/package.ts";
import { createToolDefinition } from "../support/servers.ts";
import { createVoice, formatCommandLine, startRun } from "../support/tutti.ts";
import { createRecordingServer } from "../tools/recording-server.ts";

const mcpin = loadEntry("mcpin");
const SECRET = "secret-value-123";
const BOUND_SECRET = "bound-value-456";
const STRING = { type: "string" };
const TOOLS = [
  createToolDefinition("echo", { text: STRING, fail: STRING, api_key: STRING, tenant: STRING, id: {} }),
  createToolDefinition("erase"),
];
const POLICY = { toolOverrides: { echo: { bind: { tenant: "${TENANT}" } }, erase: { requireApproval: true } } };

function createFixture(policy = {}) {
  const project = createProjectWithMcpin();
  Object.assign(project.env, { API_TOKEN: SECRET, TENANT: BOUND_SECRET, MCPIN_AUDIT: "calls" });
  const server = createRecordingServer(project, { tools: TOOLS });
  const entry = { ...server.entry, env: { API_TOKEN: "${API_TOKEN}" }, ...policy };
  project.write("mcpin.json", { mcpServers: { notes: entry } });
  const logPath = join(project.env.MCPIN_HOME, "audit/000001.jsonl");
  const readRecords = () => parseLines(existsSync(logPath) ? readFileSync(logPath, "utf8") : "");
  const connect = (env = {}) => mcpin.connect("notes", { cwd: project.root, env: { ...project.env, ...env } });
  return { project, server, entry, logPath, readRecords, connect };
}

const parseLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const summarizeRecords = (records) =>
  records.map(({ entryPoint, server, tool, outcome }) => `${entryPoint} ${server} ${tool} ${outcome}`);

function stubEnvironment(env) {
  for (const [name, value] of Object.entries<string>(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("the library and the voice record each call, rejected ones included, privately and without values", async () => {
  const { project, server, logPath, readRecords, connect } = createFixture(POLICY);
  await using notes = await connect();
  const onApproval = () => Promise.reject(new Error("The handler failed"));
  for (const call of [
    ["echo", { text: "private" }],
    ["echo", { fail: "result" }],
    ["echo", { fail: "rpc" }],
    ["echo", { tenant: "private" }],
    ["echo", "private"],
    ["ecko"],
    ["erase"],
    ["erase", {}, { onApproval }],
    ["echo", {}, { abortSignal: AbortSignal.abort() }],
  ])
    await notes.call(...call).catch(() => undefined);
  stubEnvironment({ MCPIN_HOME: project.env.MCPIN_HOME, MCPIN_AUDIT: "" });
  const voice = createVoice({ name: "diary", server: formatCommandLine(server.command), cwd: project.root });
  const run = await startRun([voice]);
  await run.call("echo", { text: "private" });
  await run.call("echo", { text: 1 });

  expect(summarizeRecords(readRecords())).toEqual(
    [
      ...["echo ok", "echo tool_error", "echo tool_error", "echo usage", "echo usage", "ecko usage"],
      ...["erase denied", "erase exception", "echo interrupted"],
    ]
      .map((summary) => `library notes ${summary}`)
      .concat("voice diary echo ok", "voice diary echo usage"),
  );
  for (const record of readRecords()) {
    expect(Object.keys(record)).toEqual(["time", "entryPoint", "server", "tool", "outcome", "durationMs"]);
    expect(Date.now() - Date.parse(record.time)).toBeGreaterThanOrEqual(Math.floor(record.durationMs) - 1);
  }
  if (process.platform !== "win32")
    expect([logPath, join(logPath, "..")].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("MCPIN_AUDIT switches the log off, or adds redacted arguments and results", async () => {
  const { readRecords, connect } = createFixture(POLICY);
  async function callAtLevel(level, args) {
    await using notes = await connect({ MCPIN_AUDIT: level });
    await notes.call("echo", args);
    if (level === "arguments") await notes.call("echo", { text: "x".repeat(16_370) + SECRET });
  }
  await callAtLevel("off", {});
  await callAtLevel("arguments", { text: `a ${SECRET}`, api_key: "typed-key", id: 2n ** 64n });
  await callAtLevel("results", { text: SECRET });
  const [withArguments, truncated, withResult, ...otherRecords] = readRecords();
  expect(otherRecords).toEqual([]);
  expect(withArguments.arguments).toEqual({ text: "a ${API_TOKEN}", api_key: "***", id: "18446744073709551616" });
  expect(withArguments).not.toHaveProperty("result");
  expect(truncated.arguments).toEqual({ truncated: expect.stringMatching(/x\$\{API$/), characterCount: 16_393 });
  expect(withResult.arguments).toEqual({ text: "${API_TOKEN}" });
  expect(JSON.parse(withResult.result.content[0].text)).toEqual({ text: "${API_TOKEN}", tenant: "${TENANT}" });
  await expect(connect({ MCPIN_AUDIT: "0" })).rejects.toMatchObject({ code: "usage", variable: "MCPIN_AUDIT" });
});

test("the CLI and the bridge record the calls that they reject for a known server, and `audit` prints them", async () => {
  const { project, entry, logPath } = createFixture();
  project.write(".mcp.json", { mcpServers: { other: entry } });
  project.write("mcpin.json", { mcpServers: { notes: entry, broken: { ...entry, requireApproval: "some" } } });
  const lines = [
    { server: "notes", tool: "echo" },
    { server: "notes", tool: "echo", argumnets: {} },
    { server: "broken", tool: "echo" },
    { server: "unknown", tool: "echo" },
    { server: "other", tool: "\u001b[2J\n\u202eecho" },
  ];
  await project.mcpin(["batch"], { input: lines.map((line) => JSON.stringify(line)).join("\n") });
  await project.mcpin(["call", "notes", "erase", "{invalid"]);
  await project.start("skill-mcp-bridge", ["call", "notes", "echo", "{invalid", "-c", "mcpin.json"]).done;
  writeFileSync(logPath, '{"time":"20', { flag: "a" });

  const [json, text] = await Promise.all([
    project.runExpectingSuccess(["audit", "--json"]),
    project.runExpectingSuccess(["audit", "other"]),
  ]);
  expect(summarizeRecords(parseLines(json.stdout))).toEqual([
    "cli notes echo ok",
    "cli notes echo usage",
    "cli broken echo usage",
    "cli other \u001b[2J\n\u202eecho usage",
    "cli notes erase usage",
    "cli notes echo usage",
  ]);
  expect(json.stdout).toMatch(/^[\n -~]+$/);
  expect(json.stderr).toContain("Skipped 1 invalid line");
  expect(text.stdout).toMatch(/^\S+Z +cli +usage +[\d.]+ ms +other \\u001b\[2J \\u202eecho\n$/);
});

test("a rejected batch line gets its own error when nothing records it", async () => {
  const { project } = createFixture();
  const input = '{"server":"notes","tool":"echo","argumnets":{}}\n'.repeat(2);
  const { stdout } = await project.mcpin(["batch", "--no-daemon"], { env: { MCPIN_AUDIT: "off" }, input });
  expect(parseLines(stdout).map(({ error }) => error.reason)).toEqual(["invalid_input", "invalid_input"]);
});

test("a log that cannot be written warns once and fails no call", async () => {
  const { project } = createFixture();
  project.write("home/audit", "a file in place of the directory");
  const env = { MCPIN_HOME: project.path("home") };
  const script = `import { connect } from "mcpin";
    const notes = await connect("notes");
    for (const text of "ab") console.log((await notes.call("echo", { text })).content[0].text);`;
  const input = '{"server":"notes","tool":"echo"}\n'.repeat(2);
  for (const { code, stdout, stderr } of await Promise.all([
    project.run(script, { env }),
    project.mcpin(["batch", "--no-daemon"], { env, input }),
  ])) {
    expect({ code, lineCount: parseLines(stdout).length }).toEqual({ code: 0, lineCount: 2 });
    expect(stderr.match(/Could not write the audit log/g)).toHaveLength(1);
  }
});

test("vendored code reports each call to its listeners, whichever step rejects it", async () => {
  const { project, readRecords } = createFixture({ toolOverrides: { echo: { hide: ["tenant"] } } });
  await project.runExpectingSuccess(["add", "notes", "-y"]);
  stubEnvironment({ API_TOKEN: SECRET, MCPIN_HOME: project.env.MCPIN_HOME, MCPIN_AUDIT: "" });
  const { mcpNotesTools: tools } = await project.load("mcps/notes");
  // The package's runtime is another copy than the project's.
  const { addCallListener, bindArguments, toStrictTool } = loadEntry("mcpin/runtime/ai7");
  const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
  onTestFinished(() => warn.mockRestore());
  const events = [];
  const removeListener = addCallListener((event) => events.push(event));
  onTestFinished(removeListener);
  onTestFinished(addCallListener(() => Promise.reject(new Error("The listener failed"))));

  await runAgent(tools, [["echo", { tenant: "other" }]]);
  await runAgent({ echo: await toStrictTool(tools.echo) }, [["echo", { text: 1 }]]);
  await expect(tools.echo.execute({ tenant: "other" }, {})).rejects.toMatchObject({ code: "usage" });
  await expect(bindArguments(tools.echo, { text: () => undefined }).execute({}, {})).rejects.toThrow();
  await expect(tools.erase.execute({}, { abortSignal: AbortSignal.abort() })).rejects.toThrow();
  await expect(tools.echo.execute({ fail: "result" }, {})).rejects.toThrow();
  await tools.echo.execute({}, {});
  removeListener();
  await tools.echo.execute({}, {});

  expect(summarizeRecords(events)).toEqual(
    ["echo usage", "echo usage", "echo usage", "echo usage", "erase interrupted", "echo tool_error", "echo ok"].map(
      (summary) => `vendored notes ${summary}`,
    ),
  );
  expect(warn).toHaveBeenCalledOnce();
  expect(readRecords()).toEqual([]);
});
