import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startProcess } from "../../support/processes.ts";
import { repository } from "../../support/project.ts";
import { createToolDefinition } from "../../support/servers.ts";
import { createShellProject } from "../../support/shell-project.ts";

const createCallLine = (tool, args = {}, id = undefined) =>
  `${JSON.stringify({ id, server: "s", tool, arguments: args })}\n`;
const createTextResult = (text) => ({ content: [{ type: "text", text }] });
const createReplyArgs = (result, tool = "reply") => [tool, JSON.stringify({ result })];
async function runBatch(project, input, flags = [], options = {}) {
  const { stdout, ...outcome } = await project.mcpin(["batch", ...flags], { input, ...options });
  return {
    ...outcome,
    responses: stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line)),
  };
}

test.skipIf(process.platform === "win32")("a failed call that is piped into another call does not run it", async () => {
  const { project, server } = createShellProject();
  const script = '"$@" fail | "$@" echo content@=-; echo $?; true | "$@" echo content@=/dev/stdin; echo $?';
  const argv = [process.execPath, join(repository, "dist/bin/mcpin.cjs"), "call", "s"];
  const { stdout, stderr } = await startProcess("sh", ["-c", script, "sh", ...argv], {
    cwd: project.root,
    env: project.env,
  }).done;
  expect([stdout, stderr]).toEqual(["2\n2\n", expect.stringMatching(/^it went wrong\nmcpin: .*stdin: it is empty/)]);
  expect(server.events("call").map(({ tool }) => tool)).toEqual(["fail"]);
});

test("call and batch supply the default of a required argument, and of no other", async () => {
  const inputSchema = {
    type: "object",
    properties: { type: { $ref: "#/$defs/Format" }, scale: { default: "css" }, quality: { default: 80 } },
    required: ["type"],
    allOf: [{ required: ["scale"] }],
    $defs: { Format: { enum: ["png", "jpeg"], default: "png" } },
  };
  const { project, output } = createShellProject({ tools: [{ name: "screenshot", inputSchema }] });
  expect(JSON.parse(await output(["screenshot"])).arguments).toEqual({ type: "png", scale: "css" });
  const { responses } = await runBatch(project, createCallLine("screenshot", { type: "jpeg" }));
  expect(JSON.parse(responses[0].content[0].text).arguments).toEqual({ type: "jpeg", scale: "css" });
});

test("--structured prints the structured content, or nothing on stdout", async () => {
  const { call, output } = createShellProject();
  const result = { ...createTextResult("A summary"), structuredContent: { id: 7 } };
  expect(JSON.parse(await output([...createReplyArgs(result, "typed"), "--structured"]))).toEqual({ id: 7 });
  for (const [args, message] of [
    [["count"], /^1\n.*did run.*no structured content/],
    [createReplyArgs({ ...result, isError: true }), /^A summary/],
    [createReplyArgs({ ...result, structuredContent: { id: "seven" } }, "typed"), /seven.*did run/s],
  ])
    expect(await call([...args, "--structured"])).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
});

test("a result that cannot be saved is still previewed", async () => {
  const { project, call } = createShellProject();
  const file = project.write("not-a-directory", "");
  const env = { MCPIN_HOME: file, TMPDIR: file, TEMP: file, MCPIN_NO_DAEMON: "1", MCPIN_AUDIT: "off" };
  const content = [
    { type: "image", mimeType: "image/png", data: "AAAA" },
    { type: "text", text: "x".repeat(100) },
  ];
  expect(await call([...createReplyArgs({ content }), "--max-output", "40"], { env })).toEqual({
    code: 1,
    stdout: expect.stringMatching(/^\[image\/png, 3 bytes\] \(not saved\)\nx+\n\[cut: .*could not be saved\]\n$/),
    stderr: expect.stringMatching(/^mcpin: The tool "reply" did run\..*\n$/),
  });
  expect(
    await runBatch(project, createCallLine("large", { bytes: 100 }), ["--max-output", "40"], { env }),
  ).toMatchObject({
    code: 1,
    responses: [{ truncated: true, preview: expect.stringContaining("xx"), error: { reason: "write_failed" } }],
  });
});

test("a declined tool is reported without the command that would pin it", async () => {
  const { project, call } = createShellProject({ tools: ["echo", "count"].map((name) => createToolDefinition(name)) });
  await project.runExpectingSuccess(["add", "s", "--tools", "echo", "--lock-only", "-y"]);
  const { code, stderr } = await call(["count", "--no-daemon"]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/not pinned.*project's owner/)]);
  expect(stderr).not.toContain("--add");
});

test("--help after a tool prints its signature, describe accepts several tools, and --json applies to errors", async () => {
  const { project, server, call, output } = createShellProject();
  expect(await output(["echo", "--help"])).toBe("// The echo tool\necho()\n");
  expect(await output(["-h"])).toContain("Usage: mcpin call");
  const describeTools = async (...flags) =>
    (await project.runExpectingSuccess(["describe", "s", "echo", "count", ...flags])).stdout;
  expect(await describeTools()).toMatch(/\necho\(\)\n\n.*\ncount\(\)\n$/);
  expect(JSON.parse(await describeTools("--json"))).toMatchObject([{ name: "echo" }, { name: "count" }]);
  for (const [args, reason] of [
    [[], "invalid_option"],
    [["echo", "--timeout", "x"], "invalid_option"],
    [["absent"], "unknown_tool"],
  ]) {
    const { code, stdout, stderr } = await call([...args, "--json"]);
    expect([code, stdout, JSON.parse(stderr)]).toMatchObject([
      2,
      "",
      { isError: true, error: { code: "usage", reason } },
    ]);
  }
  expect([server.events("start").length, server.events("call").length]).toEqual([1, 0]);
});

test("batch --stop-on-error starts no call after a failure, and exits although stdin is open", async () => {
  const { project, server } = createShellProject();
  const { child, done } = project.start("mcpin", ["batch", "--stop-on-error"], { input: null });
  child.stdin.write(["count", "fail", "echo"].map((tool) => createCallLine(tool)).join(""));
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining("Line 2 failed") });
  const input = `${createCallLine("sleep", { ms: 50 })}invalid\n${createCallLine("echo")}`;
  expect(await runBatch(project, input, ["--stop-on-error", "--concurrency", "8"])).toMatchObject({
    code: 2,
    responses: [createTextResult("slept"), { isError: true }],
  });
  expect(server.events("call").map(({ tool }) => tool)).toEqual(["count", "fail", "sleep"]);
});

test("batch --concurrency overlaps that many calls, and keeps the input order", async () => {
  const { project } = createShellProject();
  // The crash ends the first call only if both are in flight, and the third call survives only if it waited.
  const input =
    createCallLine("sleep", { ms: 600_000 }, 1) + createCallLine("crash", {}, 2) + createCallLine("count", {}, 3);
  expect((await runBatch(project, input, ["--concurrency", "2"])).responses).toMatchObject([
    { id: 1, error: { reason: "connection_lost" } },
    { id: 2, error: { reason: "connection_lost" } },
    { id: 3, ...createTextResult("1") },
  ]);
});

test("batch reports multi-line JSON once, repeats ids and applies --max-output", async () => {
  const { project, server } = createShellProject();
  const image = { type: "image", mimeType: "image/png", data: "A".repeat(400) };
  const input = [
    `${JSON.stringify({ server: "s", tool: "echo", arguments: { text: '"}]', list: [{}] } }, undefined, 2)}\n`,
    `[\n${createCallLine("echo")}]\n`,
    '{"server": "s",\n',
    createCallLine("absent", {}, "a"),
    createCallLine("reply", { result: { content: [image], isError: true } }, { key: 1 }),
  ].join("");
  const { responses } = await runBatch(project, input, ["--max-output", "100"]);
  expect(responses).toMatchObject([
    ...Array(3).fill({ error: { message: expect.stringContaining("one object per line") } }),
    { id: "a", error: { reason: "unknown_tool" } },
    { id: { key: 1 }, isError: true, truncated: true },
  ]);
  expect(JSON.parse(readFileSync(responses[4].path, "utf8")).content).toEqual([image]);
  expect(server.events("call")).toHaveLength(1);
  const { stdout } = await project.mcpin(["batch"], { input: '{"id":9007199254740993,"server":"s","tool":"count"}' });
  expect(stdout).toContain('"id":9007199254740993}');
});
