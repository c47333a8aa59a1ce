import { expect, test } from "vitest";
import { createProject } from "../../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../../support/servers.ts";
import { waitUntil } from "../../support/shell-project.ts";

const SKILL = ".claude/skills/demo/SKILL.md";
const TOOLS = [
  createToolDefinition("echo", { a: { type: "number" } }),
  ...["fail", "crash", "sleep", "count"].map((name) => createToolDefinition(name)),
];
const withIndentedJson = (value) => ({ code: 0, stdout: `${JSON.stringify(value, undefined, 2)}\n`, stderr: "" });
const withCompactJson = (value) => ({ code: 0, stdout: `${JSON.stringify(value)}\n`, stderr: "" });

function createSkillProject() {
  const project = createProject();
  const server = createScriptedServer(project, { tools: TOOLS });
  const { command, args } = server.entry;
  const servers = `mcp-servers:\n  - name: s\n    command: ${JSON.stringify(command)}\n    args: ${JSON.stringify(args)}`;
  project.write(SKILL, `---\nname: demo\ndescription: A demo\n${servers}\n---\n`);
  const runBridge = (...argv) => project.start("skill-mcp-bridge", argv).done;
  async function runExpectingFailure(...argv) {
    const { code, stdout, stderr } = await runBridge(...argv);
    expect([code, stdout, JSON.parse(stderr)]).toEqual([1, "", { success: false, error: expect.any(String) }]);
    return JSON.parse(stderr).error;
  }
  return { project, server, runBridge, runExpectingFailure };
}

test("skill-mcp-bridge prints the original's JSON for every command, on mcpin's daemon", async () => {
  const { project, runBridge } = createSkillProject();
  const path = project.path(SKILL);
  expect(await runBridge("validate")).toEqual(
    withIndentedJson({ success: true, path, name: "demo", description: "A demo", servers: ["s"] }),
  );
  expect(await runBridge("status")).toEqual(withCompactJson({ running: false, message: "Daemon not running" }));
  expect(await runBridge("stop")).toEqual(withCompactJson({ success: true, message: "Daemon not running" }));
  expect(await runBridge("start")).toEqual(withCompactJson({ success: true, message: "Daemon started" }));
  expect(await runBridge("start")).toEqual(withCompactJson({ success: true, message: "Daemon already running" }));
  expect(await runBridge("list-servers")).toEqual(withIndentedJson([{ name: "s", running: false, lastUsed: null }]));
  expect(await runBridge("list-tools", "s")).toEqual(withIndentedJson(TOOLS));
  const echoed = JSON.stringify({ tool: "echo", arguments: { a: "unchecked", b: 1 } });
  expect(await runBridge("call", "s", "echo", '{"a":"unchecked","b":1}')).toEqual(
    withIndentedJson({ content: [{ type: "text", text: echoed }] }),
  );
  expect(await runBridge("-c", SKILL, "call", "s", "fail")).toEqual(
    withIndentedJson({ content: [{ type: "text", text: "it went wrong" }], isError: true }),
  );
  await project.runExpectingSuccess(["call", "s", "count"]);
  expect(await runBridge("call", "s", "count")).toEqual(withIndentedJson({ content: [{ type: "text", text: "2" }] }));
  expect(JSON.parse((await runBridge("list-servers")).stdout)).toEqual([
    { name: "s", running: true, lastUsed: expect.any(Number) },
  ]);
  expect(await runBridge("status")).toEqual(
    withIndentedJson({ running: true, configPath: path, skillName: "demo", serverCount: 1, runningCount: 1 }),
  );
  expect(await runBridge("stop")).toEqual(withCompactJson({ success: true, message: "Daemon stopped" }));
  expect(await runBridge("status")).toEqual(withCompactJson({ running: false, message: "Daemon not running" }));
});

test("skill-mcp-bridge reports every failure as JSON with exit 1", async () => {
  const { project, server, runBridge, runExpectingFailure } = createSkillProject();
  expect(await runExpectingFailure("call", "s", "echo", "{a")).toBe("Invalid JSON arguments");
  expect(await runExpectingFailure("call", "absent", "echo")).toContain('"absent"');
  expect(await runExpectingFailure("list-tools", "absent")).toContain('"absent"');
  expect(await runExpectingFailure("validate", "-c", "absent.md")).toContain("absent.md");
  expect((await runBridge("call", "s")).code).toBe(1);
  expect(await runExpectingFailure("call", "s", "crash")).toContain("may have run");

  const pendingCall = runExpectingFailure("call", "s", "sleep", '{"ms":600000}');
  await waitUntil(() => server.events("call").length === 2);
  process.kill(JSON.parse((await project.runExpectingSuccess(["status", "--json"])).stdout).pid, "SIGKILL");
  expect(await pendingCall).toContain("may have run");

  project.edit(SKILL, "description: A demo\n", "");
  expect(await runExpectingFailure("validate")).toContain('"description"');
  expect(await createProject().start("skill-mcp-bridge", ["validate"]).done).toEqual({
    code: 1,
    stdout: "",
    stderr: '{"success":false,"error":"No SKILL.md found"}\n',
  });
});

test("skill-mcp-bridge enforces a lock", async () => {
  const { project, server, runBridge, runExpectingFailure } = createSkillProject();
  await project.runExpectingSuccess([
    "add",
    "--name",
    "pinned",
    "--tools",
    "echo",
    "--lock-only",
    "-y",
    "--",
    ...server.command,
  ]);
  expect(JSON.parse((await runBridge("list-tools", "s")).stdout)).toEqual([TOOLS[0]]);
  expect(await runExpectingFailure("call", "s", "count")).toContain("no pinned tool");
  expect(await runExpectingFailure("call", "s", "echo", '{"b":1}')).toContain("nothing was sent");
  expect(server.events("call")).toEqual([]);
});
