import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createConfigProject } from "../../support/config.ts";
import { createToolDefinition } from "../../support/servers.ts";

function createToolsProject(tools) {
  const fixture = createConfigProject({ tools });
  fixture.project.write(".mcp.json", { mcpServers: { s: fixture.entry("${TENANT:-a}") } });
  return fixture;
}

test("list prints one line per tool, with its hint, and server text stays text", async () => {
  const { project } = createToolsProject([
    createToolDefinition(
      "read",
      {},
      { description: "Read it, e.g. a file. More.", annotations: { readOnlyHint: true } },
    ),
    createToolDefinition(
      "wipe",
      {},
      { description: `Wipe ${"all ".repeat(50)}`, annotations: { destructiveHint: true } },
    ),
    createToolDefinition("a\nb", {}, { description: "\u001b[2Jwrapped\nline" }),
    { name: "broken" },
  ]);
  const { stdout, stderr } = await project.runExpectingSuccess(["list", "s"]);
  expect(stdout.split("\n")).toEqual([
    "read [read-only] Read it, e.g. a file",
    `wipe [destructive] Wipe${" all".repeat(23)}…`,
    '"a\\nb" \\u001b[2Jwrapped line',
    "",
  ]);
  expect(stderr).toContain('Omitted "broken"');
  const [first] = JSON.parse((await project.runExpectingSuccess(["list", "s", "--json"])).stdout);
  expect(first).toEqual({ server: "s", tool: "read", description: "Read it, e.g. a file. More.", hint: "read-only" });
});

test("list and search start no server that was not named or used, and tenants share no catalog", async () => {
  const { project, server } = createToolsProject([createToolDefinition("echo")]);
  const omitted = { stdout: "", stderr: expect.stringContaining('not used before: "s"') };
  for (const args of [["list"], ["search", "echo"]])
    expect(await project.runExpectingSuccess(args)).toMatchObject(omitted);
  expect(server.events("start")).toEqual([]);

  await project.runExpectingSuccess(["call", "s", "echo", "--no-daemon"]);
  expect((await project.runExpectingSuccess(["list"])).stdout).toBe("s (1 tool)\n  echo The echo tool\n");
  expect(await project.runExpectingSuccess(["search", "echo"], { env: { TENANT: "b" } })).toMatchObject(omitted);
  expect(server.events("start")).toHaveLength(1);
  const all = await project.runExpectingSuccess(["search", "echo", "--all"], { env: { TENANT: "b" } });
  expect(all.stdout).toBe("s echo The echo tool\n");

  const cache = join(project.env.MCPIN_HOME, "catalogs");
  const modes = ["", ...readdirSync(cache)].map((name) => statSync(join(cache, name)).mode & 0o777);
  if (process.platform !== "win32") expect(modes).toEqual([0o700, 0o600, 0o600]);
});

test("--all names a server that cannot be listed, keeps the others' results, and fails", async () => {
  const { project, server } = createToolsProject([createToolDefinition("echo")]);
  project.write("mcpin.json", { mcpServers: { dead: { command: server.entry.command, args: ["-e", ""] } } });
  expect(await project.mcpin(["search", "echo", "--all"])).toEqual({
    code: 3,
    stdout: "s echo The echo tool\n",
    stderr: expect.stringContaining('Omitted "dead"'),
  });
});

test("describe shows every description and constraint", async () => {
  const inputSchema = {
    type: "object",
    required: ["id"],
    properties: {
      id: { type: "integer", minimum: 1, description: "Which one" },
      "sort by": { enum: ["new", "old"], default: "new" },
      tags: { type: "array", maxItems: 3, items: { type: "string", pattern: "^a", description: "A */ tag" } },
      tree: { anyOf: [{ $ref: "#/definitions/Tree" }, { type: "null" }], description: "First\nSecond" },
    },
    definitions: { Tree: { type: "object", additionalProperties: { $ref: "#/definitions/Tree" } } },
  };
  const outputSchema = { type: "object", properties: { ok: { type: "boolean" } } };
  const tool = { name: "get", description: "Get it", inputSchema, outputSchema, annotations: { readOnlyHint: true } };
  const { project, runExpectingUsageError } = createToolsProject([tool]);
  expect((await project.runExpectingSuccess(["describe", "s", "get"])).stdout).toBe(`// Get it
// [read-only]
get({
  id: integer // Which one (minimum 1)
  "sort by"?: "new" | "old" // (default "new")
  tags?: (string /* A * / tag (pattern /^a/) */)[] // (maxItems 3)
  // First
  // Second
  tree?: Tree | null
}): {
  ok?: boolean
}
type Tree = {
  [key: string]: Tree
}
`);
  expect(JSON.parse((await project.runExpectingSuccess(["describe", "s", "get", "--json"])).stdout)).toEqual(tool);
  expect(await runExpectingUsageError(["describe", "s", "gte"])).toContain('Did you mean "get"?');
});

test("a signature grows with its schema, not with the paths through it", async () => {
  const $defs = { d60: { type: "string" } };
  for (let level = 0; level < 60; level++) {
    const next = { $ref: `#/$defs/d${level + 1}` };
    $defs[`d${level}`] = { type: "object", properties: { left: next, right: next } };
  }
  const { project } = createToolsProject([{ name: "deep", inputSchema: { $ref: "#/$defs/d0", $defs } }]);
  const { stdout } = await project.runExpectingSuccess(["describe", "s", "deep"]);
  expect(stdout).toContain("type d60 = string");
  expect(stdout.length).toBeLessThan(4000);
});
