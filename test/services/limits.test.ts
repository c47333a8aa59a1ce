// Input above each limit is rejected with a message that names the limit, under capped heap size and time.
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { repository } from "../support/project.ts";
import { createToolDefinition } from "../support/servers.ts";
import { createShellProject, startDaemon, waitUntil } from "../support/shell-project.ts";

const MiB = 2 ** 20;
const TIME_CAP_MS = 30_000;
const SMALL_HEAP_MIB = 128;
// A message is buffered until it exceeds the limit.
const MESSAGE_HEAP_MIB = 384;

async function createCappedProject(script, heapMib = SMALL_HEAP_MIB) {
  const shell = createShellProject(script);
  const cap = `--max-old-space-size=${heapMib}`;
  const daemon = await startDaemon(shell.project, [cap]);
  const start = (args, { program = "mcpin", ...options } = {} as any) =>
    shell.project.startNode([cap, join(repository, `dist/bin/${program}.cjs`), ...args], {
      timeout: TIME_CAP_MS,
      killSignal: "SIGKILL",
      ...options,
    });
  const run = (line, options = {}) => start(line.split(" "), options).done;
  /** Expects an error that names `limit`, and that the same daemon is still running. */
  async function expectRejection(line, code, limit, options = {}) {
    expect(await run(line, options), line).toMatchObject({ code, stderr: expect.stringContaining(limit) });
    expect((await shell.status()).pid).toBe(daemon.pid);
  }
  return { ...shell, start, run, expectRejection };
}

describe.each(["stdio", "json", "sse"])("a message above 256 MiB, over %s,", { timeout: 120_000 }, (transport) => {
  async function createTransportProject() {
    const capped = await createCappedProject({ sse: transport === "sse" }, MESSAGE_HEAP_MIB);
    if (transport !== "stdio") capped.declare({ s: { url: (await capped.server.listen()).url } });
    return capped;
  }

  test("is rejected as a result, and the next call works", async () => {
    const { run, expectRejection } = await createTransportProject();
    await expectRejection(`call s large bytes=${257 * MiB}`, 5, "256 MiB");
    await expectRejection(`call s large bytes=${257 * MiB} --no-daemon`, 5, "256 MiB");
    expect(await run("call s count")).toMatchObject({ code: 0, stdout: "1" });
  });

  test("is rejected as an argument, and nothing is sent", async () => {
    const { project, server, expectRejection } = await createTransportProject();
    truncateSync(project.write("huge", ""), 256 * MiB + 1);
    await expectRejection("call s echo text@=huge", 2, "256 MiB");
    // JSON takes six bytes for each of these.
    truncateSync(project.path("huge"), 43 * MiB);
    await expectRejection("call s echo text@=huge", 2, "256 MiB");
    expect(server.events("call")).toEqual([]);
  });
});

const createMinimalTools = (length) => Array.from({ length }, (_, index) => ({ name: `t${index}`, inputSchema: {} }));

test.each([
  ["20,000 tools", 20_000, undefined],
  ["1,000 pages", 1000, 1],
])("a catalog may have %s, and no more", async (limit, maxCount, pageSize) => {
  const { project, server, run, expectRejection } = await createCappedProject({
    tools: createMinimalTools(maxCount + 1),
    pageSize,
  });
  for (const line of ["list s", "call s t0", "search t0 --all", "skill s", "add s --lock-only -y"])
    await expectRejection(line, 1, `limit of ${limit}`);
  await expectRejection("list-tools s", 1, `limit of ${limit}`, { program: "skill-mcp-bridge" });
  expect(["mcps", ".claude"].filter(project.exists)).toEqual([]);

  server.rewrite({ tools: createMinimalTools(maxCount), pageSize });
  expect(JSON.parse((await run("list s --json")).stdout)).toHaveLength(maxCount);
});

test("a schema may have 128 levels, and one with more invalidates only its own tool", async () => {
  const nestSchema = (levels) => `${'{"type":"array","items":'.repeat(levels)}{}${"}".repeat(levels)}`;
  const createNestedTool = (name, levels) => createToolDefinition(name, { a: JSON.parse(nestSchema(levels)) });
  const { run, expectRejection } = await createCappedProject({
    tools: [createNestedTool("deep", 126), createNestedTool("over", 128), createNestedTool("far", 2000)],
  });
  for (const line of ["call s over", "call s far", "describe s far"])
    await expectRejection(line, 2, "limit of 128 levels");
  expect((await run("describe s over")).stdout).toContain("limit of 128 levels");
  for (const line of ["list s", "add s -y"]) await expectRejection(line, 0, "limit of 128 levels");
  for (const line of ["describe s deep", "call s deep a=[[]]"]) expect((await run(line)).code, line).toBe(0);
});

function createDoublingTool(doubleReference) {
  const createReference = (level) => ({ $ref: `#/$defs/d${level}` });
  const levels = Array.from({ length: 60 }, (_, level) => [`d${level}`, doubleReference(createReference(level + 1))]);
  const $defs = { ...Object.fromEntries(levels), d60: { type: "string" } };
  return { name: "wide", inputSchema: { type: "object", properties: { top: createReference(0) }, $defs } };
}

test.each([
  ["properties", (next) => ({ type: "object", properties: { left: next, right: next } })],
  ["anyOf", (next) => ({ anyOf: [next, next] })],
  ["allOf", (next) => ({ allOf: [next, next] })],
])("references that double 60 times through %s are never expanded", async (keyword, doubleReference) => {
  const { project, server, run, expectRejection } = await createCappedProject({
    tools: [createDoublingTool(doubleReference)],
  });
  for (const line of ["list s", "describe s wide", "search wide", "skill s", "add s -y", "check", "update"]) {
    const { code, stdout, stderr } = await run(line);
    expect([code, stdout.length < 100_000], line + stderr).toEqual([0, true]);
  }
  expect(project.read("mcps/s/wide.ts").length).toBeLessThan(100_000);
  await expectRejection('call s wide {"top":1}', 2, "nothing was sent");
  await expectRejection('call s wide {"top":[1]}', 2, "wide({");
  expect(server.events("call")).toEqual([]);
  // The schema decides the type, and valid arguments are checked in time.
  const [argumentText, top] = keyword === "properties" ? ["{}", {}] : ["[1]", "[1]"];
  expect(JSON.parse((await run(`call s wide top=${argumentText}`)).stdout).arguments).toEqual({ top });
});

test("a reference is never fetched", async () => {
  const { server, expectRejection } = await createCappedProject({});
  const { origin } = await server.listen();
  server.rewrite({ tools: [createToolDefinition("remote", { a: { $ref: `${origin}/schema` } })] });
  await expectRejection("call s remote a=1", 2, `${origin}/schema`);
  expect(server.events("http")).toEqual([]);
});

test("a config file may have 16 MiB, and no more", async () => {
  const { project, run, expectRejection } = await createCappedProject({});
  project.write("mcpin.json", project.read("mcpin.json").padEnd(16 * MiB));
  expect(await run("call s count")).toMatchObject({ code: 0, stdout: "1" });
  for (const file of ["big.json", "config.toml", "SKILL.md"]) {
    truncateSync(project.write(`other/${file}`, ""), 4096 * MiB);
    await expectRejection(`-c other/${file} list s`, 2, "limit of 16 MiB");
  }
  truncateSync(project.path("mcpin.json"), 16 * MiB + 1);
  for (const line of ["call s count", "validate", "check"]) await expectRejection(line, 2, "limit of 16 MiB");
});

describe("a server's catastrophic regular expression", () => {
  const pattern = "^(a+)+$";
  const text = `${"a".repeat(60)}!`;
  const matching = { type: "object", properties: { text: { type: "string", pattern } } };
  const tools = [
    { name: "value", inputSchema: matching },
    { name: "key", inputSchema: { type: "object", patternProperties: { [pattern]: {} }, additionalProperties: false } },
    { name: "reply", inputSchema: { type: "object" }, outputSchema: matching },
    createToolDefinition("count"),
  ];

  test("is enforced without backtracking, on a value, a key and a result", async () => {
    const { expectRejection } = await createCappedProject({ tools });
    await expectRejection(`call s value text=${text}`, 2, "must match the pattern");
    await expectRejection(`call s key ${text}=1`, 2, "is not allowed");
    await expectRejection(
      `call s reply ${JSON.stringify({ result: { structuredContent: { text } } })}`,
      1,
      "must match the pattern",
    );
  });

  test("does not block another CLI client, even behind a long batch", async () => {
    const { start, run } = await createCappedProject({ tools });
    const line = `${JSON.stringify({ server: "s", tool: "value", arguments: { text } })}\n`;
    const batch = start(["batch"], { input: line.repeat(50_000) });
    await waitUntil(() => batch.output.stdout.includes("must match the pattern"));
    expect(await run("call s count")).toMatchObject({ code: 0, stdout: "1" });
    expect(batch.child.kill("SIGINT")).toBe(true);
    expect((await batch.done).code).toBe(130);
  });
});
