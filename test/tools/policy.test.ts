// The parts of a policy that one call per entry point does not show.
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCallCommand } from "../../src/cli/shell/call.ts";
import { createPool } from "../../src/connections/pool.ts";
import { loadEntry } from "../support/package.ts";
import { createProject, repository } from "../support/project.ts";
import { createToolDefinition, getOfficialServerCommand } from "../support/servers.ts";
import { createVoice, formatCommandLine, startRun } from "../support/tutti.ts";
import { createFixture } from "./entry-points.ts";
import { createRecordingServer } from "./recording-server.ts";

const mcpin = loadEntry("mcpin");
const SECRET = "tenant-secret-4711";
const inputSchema = { type: "object", properties: { tenant: { type: "string" }, id: {} }, additionalProperties: true };
const TOOLS = [
  { name: "read", inputSchema, annotations: { readOnlyHint: true } },
  { name: "write", inputSchema },
  createToolDefinition("admin"),
];
const POLICY = {
  excludeTools: ["admin"],
  toolOverrides: { "*": { bind: { tenant: "${POLICY_TENANT}" } }, write: { name: "save", requireApproval: true } },
};

const createPinnedFixture = (policy = {}) =>
  createFixture(
    { tools: TOOLS, policy, env: { POLICY_TENANT: SECRET }, addFlags: ["--lock-only"] },
    createRecordingServer,
  );

async function connectServer(project, server: unknown = "notes", options = {}) {
  const connection = await mcpin.connect(server, { cwd: project.root, env: project.env, ...options });
  onTestFinished(() => connection.close());
  return connection;
}

test("the privilege check lists once, and again after a notification, five minutes or a restart", async () => {
  const { project, server } = await createPinnedFixture();
  const notes = await connectServer(project);
  const initialCount = server.listRequests("tools/list").length;
  const countListings = () => server.listRequests("tools/list").length - initialCount;

  await notes.call("write");
  expect(countListings()).toBe(0);
  await Promise.all([notes.call("read"), notes.call("read"), notes.call("read")]);
  await notes.call("read", { notify: true });
  expect(countListings()).toBe(1);
  await notes.call("read");
  expect(countListings()).toBe(2);
  await notes.listLive();
  await notes.call("read");
  expect(countListings()).toBe(3);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 5 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  server.rewrite({ failListing: true });
  const callCount = server.listRequests("tools/call").length;
  await expect(notes.call("read")).rejects.toMatchObject({ reason: "rpc_error", message: /The listing failed/ });
  expect(server.listRequests("tools/call")).toHaveLength(callCount);
  server.rewrite({ tools: TOOLS });
  await notes.call("read");

  server.rewrite({ tools: [{ name: "read", inputSchema }] });
  await expect(notes.call("read", { exit: true })).rejects.toMatchObject({ code: "outcome_unknown" });
  await expect(notes.call("read")).rejects.toMatchObject({ code: "drift", reason: "privilege_drift" });
});

test("approval sees the final arguments, cannot change them, and no message shows a bound variable", async () => {
  const { project, server } = await createPinnedFixture(POLICY);
  const input = { id: { value: 1 } };
  const onApproval = vi.fn((request) => {
    expect(request).toMatchObject({ server: "notes", tool: "save", arguments: { id: { value: 1 }, tenant: SECRET } });
    expect(request.displayArguments).toEqual({ id: { value: 1 }, tenant: "${POLICY_TENANT}" });
    request.arguments.tenant = "other";
    request.arguments.id.value = 2;
    input.id.value = 3;
    return true;
  });
  const notes = await connectServer(project, "notes", { onApproval });
  expect(JSON.parse(mcpin.resultToText(await notes.call("save", input)))).toEqual({ id: { value: 1 }, tenant: SECRET });
  await expect(notes.call("save", { tenant: "other" })).rejects.toMatchObject({ reason: "policy_violation" });
  expect(onApproval).toHaveBeenCalledOnce();
  for (const response of [false, undefined, "no"]) {
    await expect(notes.call("save", {}, { onApproval: () => response })).rejects.toMatchObject({
      reason: "approval_declined",
    });
  }
  const controller = new AbortController();
  const abortCall = () => new Promise(() => controller.abort());
  await expect(notes.call("save", {}, { onApproval: abortCall, abortSignal: controller.signal })).rejects.toMatchObject(
    {
      code: "interrupted",
    },
  );
  expect(server.listRequests("tools/call")).toHaveLength(1);

  expect(mcpin.resultToText(await notes.call("read", { fail: "result" }))).toContain('"tenant":"${POLICY_TENANT}"');
  await expect(notes.call("read", { fail: "rpc" })).rejects.toThrow('"tenant":"${POLICY_TENANT}"');
  const withoutVariable = await connectServer(project, "notes", { env: { ...project.env, POLICY_TENANT: undefined } });
  await expect(withoutVariable.call("read")).rejects.toMatchObject({ reason: "missing_variable" });
});

test("the CLI asks on a terminal only, and never reads an approval from a batch or a pipe", async () => {
  const { project, server } = await createPinnedFixture(POLICY);
  const pool = createPool();
  onTestFinished(() => pool.close());
  async function callOnTerminal(response) {
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    const terminal = { stdin: true, stdout: false, stderr: true };
    const { signal } = new AbortController();
    const context: any = { cwd: project.root, env: project.env, stdin, stdout, stderr, terminal, signal, pool };
    stdin.end(response);
    const request = { server: "notes", tool: "save", argv: ['{"id":12345678901234567891}'] };
    const outcome = await runCallCommand(request, context).catch(({ reason }) => reason);
    return { outcome, prompt: (await stderr.end().toArray()).join("") };
  }
  for (const response of ["n\n", "\n", ""]) expect((await callOnTerminal(response)).outcome).toBe("approval_declined");
  expect(await project.mcpin(["call", "notes", "save", "{}", "--no-check"], { input: "y\n" })).toMatchObject({
    code: 7,
  });
  const batch = await project.mcpin(["batch"], { input: '{"server":"notes","tool":"save"}\ny\n' });
  expect(batch).toMatchObject({ code: 7, stdout: expect.stringContaining("approval_unavailable") });
  expect((await project.start("skill-mcp-bridge", ["call", "notes", "save", "{}"]).done).code).not.toBe(0);
  expect(server.listRequests("tools/call")).toEqual([]);

  const { outcome, prompt } = await callOnTerminal("y\n");
  expect(outcome).toBe(0);
  expect(prompt).toContain('"id": 12345678901234567891');
  expect(prompt).toContain('"tenant": "${POLICY_TENANT}"');
  expect(server.listRequests("tools/call")).toHaveLength(1);
});

test("a policy and its filters follow the lock under every name, and travel with a skill", async () => {
  const { project, server } = await createPinnedFixture(POLICY);
  const loosened = {
    onPrivilegeDrift: "allow",
    includeTools: ["*"],
    toolOverrides: { write: { requireApproval: false, hide: ["id"] } },
  };
  project.write(".mcp.json", { mcpServers: { alias: { ...server.entry, ...loosened } } });
  const elsewhere = join(project.home, "elsewhere");
  mkdirSync(elsewhere);
  const connections = [
    await connectServer(project, "alias"),
    await connectServer(project, server.entry),
    await connectServer(project, server.entry, { cwd: elsewhere, lock: project.path("mcps/notes") }),
  ];
  for (const name of ["notes", "alias"]) {
    const { stderr } = await project.runExpectingSuccess(["skill", name]);
    expect(stderr).toContain("needs POLICY_TENANT");
    const directory = `.claude/skills/${name}`;
    expect(Object.values(project.snapshot(directory)).join()).not.toContain(SECRET);
    expect(project.read(`${directory}/SKILL.md`)).toMatch(/save/);
    expect(project.read(`${directory}/SKILL.md`)).not.toMatch(/admin|tenant/);
    cpSync(project.path(directory), join(elsewhere, name), { recursive: true });
    for (const config of [join(elsewhere, name, "mcp.json"), project.path(`${directory}/mcp.json`)])
      connections.push(await connectServer(project, name, { cwd: elsewhere, config }));
  }
  for (const connection of connections) {
    expect((await connection.list()).tools.map(({ name }) => name)).toEqual(["read", "save"]);
    await expect(connection.call("save")).rejects.toMatchObject({ code: "denied" });
    await expect(connection.call("write")).rejects.toThrow('Call it as "save"');
    await expect(connection.call("read", { tenant: "other" })).rejects.toMatchObject({ reason: "policy_violation" });
  }
  expect((await project.runExpectingSuccess(["search", "save", "--json"])).stdout).toContain('"save"');

  server.rewrite({ tools: [] });
  await expect(connections[0].call("read")).rejects.toMatchObject({ code: "drift" });
  const voice = createVoice({
    server: formatCommandLine(server.command),
    cwd: project.root,
    bind: { tenant: "other" },
  });
  await expect(startRun([voice])).rejects.toMatchObject({ reason: "invalid_policy" });
  expect(server.listRequests("tools/call")).toEqual([]);

  // A skill's own lock does not satisfy a project that requires its own.
  project.write("mcpin.json", { requirePinned: true, mcpServers: {} });
  await expect(connectServer(project, "notes", { config: join(elsewhere, "notes/mcp.json") })).rejects.toMatchObject({
    reason: "unpinned_server",
  });
});

test("an override that matches nothing is exit 2 with the file, the key and the nearest name", async () => {
  const { project, server } = await createPinnedFixture(POLICY);
  project.edit("mcpin.json", '"write": {', '"wirte": {');
  for (const args of [["call", "notes", "read", "--no-check"], ["list", "notes"], ["validate"]]) {
    const { code, stderr } = await project.mcpin(args);
    expect(code).toBe(2);
    expect(stderr).toContain(
      `${project.path("mcpin.json")}: "toolOverrides.wirte" matches no tool. Did you mean "write"?`,
    );
  }
  expect(server.listRequests("tools/call")).toEqual([]);
});

test("the documented policy confines the filesystem server's writes, and requires approval for move_file", async () => {
  const project = createProject();
  const page = readFileSync(join(repository, "docs/policy.md"), "utf8");
  const [, example] = /## Confine writes[\s\S]*?```json\n([\s\S]*?)```/.exec(page) as string[];
  const [command, ...args] = getOfficialServerCommand("filesystem", ".");
  project.write("mcpin.json", { mcpServers: { fs: { ...JSON.parse(example).mcpServers.fs, command, args } } });
  project.write("notes.txt", "private");
  project.write("drafts/.keep", "");
  await project.runExpectingSuccess(["add", "fs", "-y", "--lock-only"]);
  const files = await connectServer(project, "fs");

  await files.call("write_file", { path: "drafts/plan.md", content: "plan" });
  expect(mcpin.resultToText(await files.call("read_text_file", { path: "notes.txt" }))).toBe("private");
  const paths = [
    "notes.txt",
    "drafts/../notes.txt",
    project.path("notes.txt"),
    "drafts/..",
    "drafts\\..\\x",
    "drafts2/x",
    "~/x",
  ];
  for (const path of paths) {
    const calls = {
      write_file: { path, content: "" },
      edit_file: { path, edits: [] },
      create_directory: { path },
      move_file: { source: "drafts/plan.md", destination: path },
    };
    for (const [tool, toolArguments] of [
      ...Object.entries(calls),
      ["move_file", { source: path, destination: "drafts/x" }],
    ])
      await expect(files.call(tool, toolArguments), `${tool} ${path}`).rejects.toMatchObject({
        reason: "policy_violation",
      });
  }
  const { tools } = await files.list();
  const writingTools = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
  expect(writingTools).toEqual(["create_directory", "edit_file", "move_file", "write_file"]);

  const move = { source: "drafts/plan.md", destination: "drafts/final.md" };
  await expect(files.call("move_file", move)).rejects.toMatchObject({ code: "denied" });
  await files.call("move_file", move, { onApproval: () => true });
  expect([project.read("drafts/final.md"), project.read("notes.txt")]).toEqual(["plan", "private"]);
});
