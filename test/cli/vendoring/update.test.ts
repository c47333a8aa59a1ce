import { chmodSync, readdirSync, rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { runAgent } from "../../support/agent.ts";
import { resolveConflicts } from "../../support/conflicts.ts";
import { createFindTool, createPinnedProject, createStringSchema, eraseTool } from "../../support/pinned-project.ts";
import { createScriptedServer, createToolDefinition } from "../../support/servers.ts";

const FIND = "mcps/s/find.ts";
const listPinnedNames = (project) => project.readJson("mcps/s/tools.lock.json").tools.map(({ key }) => key);
const listModificationTimes = (project) =>
  Object.keys(project.snapshot()).map((file) => `${file} ${statSync(project.path(file), { bigint: true }).mtimeNs}`);

test("update shows the diff and merges it into an edited file, which then works", async () => {
  const { project, server } = await createPinnedProject();
  project.edit(FIND, "z.string()", "z.string().max(5)");
  project.edit(FIND, "callTool,", "bindArguments, callTool,");
  project.edit(FIND, "tool({", "bindArguments(tool({");
  project.edit(FIND, "  });", "  }), { limit: 3 });");
  project.write(FIND, `\ufeff${project.read(FIND).replaceAll("\n", "\r\n")}`);
  chmodSync(project.path(FIND), 0o666);
  const [before, modificationTimes] = [project.snapshot(), listModificationTimes(project)];
  server.rewrite({ tools: [createFindTool(createStringSchema("What to seek")), eraseTool] });

  expect((await project.runExpectingSuccess(["update", "--dry-run"])).stdout).toContain("[-find-]{+seek+}");
  expect(project.snapshot()).toEqual(before);
  expect((await project.runExpectingSuccess(["update"])).stdout).toMatch(/\{\+seek\+\}.*merge +mcps\/s\/find.ts/s);
  expect(project.read(FIND)).toBe(before[FIND].replace("What to find", "What to seek"));
  expect(statSync(project.path(FIND)).mode & 0o777).toBe(0o666);
  const touched = listModificationTimes(project).filter((entry) => !modificationTimes.includes(entry));
  expect(touched.map((entry) => entry.split(" ")[0]).sort()).toEqual([
    "mcps/s/.base.json",
    FIND,
    "mcps/s/tools.lock.json",
  ]);
  await project.runExpectingSuccess(["check"]);

  const calls = [
    ["find", { query: "short" }],
    ["find", { query: "too long" }],
  ];
  const { outputs } = await runAgent((await project.load("mcps/s")).mcpSTools, calls);
  expect(JSON.parse(outputs[0].value).arguments).toEqual({ query: "short", limit: 3 });
  expect(outputs[1].type).toBe("error-text");

  expect(await project.typecheck()).toBe("");
  server.rewrite({ tools: [createToolDefinition("find", { query: createStringSchema("What to seek") }), eraseTool] });
  await project.runExpectingSuccess(["update"]);
  expect(await project.typecheck()).toContain("the tool has no argument of this name");
});

test("a reordered catalog changes no file", async () => {
  const schema = (names) => ({
    name: "find",
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(names.map((name) => [name, { enum: names }])),
      required: names,
    },
  });
  const { project, server } = await createPinnedProject({ tools: [schema(["a", "b"]), eraseTool] });
  const modificationTimes = listModificationTimes(project);
  server.rewrite({ tools: [eraseTool, schema(["b", "a"])] });
  expect((await project.runExpectingSuccess(["update"])).stdout).toBe("s: up to date\n");
  expect(listModificationTimes(project)).toEqual(modificationTimes);
});

test("a conflict names its line, keeps check at exit 6, and blocks later changes until it is resolved", async () => {
  const { project, server } = await createPinnedProject();
  project.edit(FIND, "What to find", "Mine");
  server.rewrite({ tools: [createFindTool(createStringSchema("Theirs")), eraseTool] });
  const update = await project.mcpin(["update"]);
  const location = `${FIND}:${project.read(FIND).split("\n").indexOf("<<<<<<< yours") + 1}`;
  for (const result of [update, await project.mcpin(["check"]), await project.mcpin(["check", "--offline"])])
    expect(result).toMatchObject({ code: 6, stdout: expect.stringContaining(location) });

  const before = project.snapshot();
  server.rewrite({ tools: [createFindTool(createStringSchema("Theirs", { minLength: 1 })), eraseTool] });
  expect(await project.mcpin(["update"])).toMatchObject({
    code: 6,
    stdout: expect.stringContaining("Nothing was written"),
  });
  expect(project.snapshot()).toEqual(before);

  project.write(FIND, resolveConflicts(project.read(FIND), "local"));
  expect((await project.mcpin(["check"])).code).toBe(6);
  await project.runExpectingSuccess(["update"]);
  expect(project.read(FIND)).toContain('z.string().min(1).describe("Mine")');
  await project.runExpectingSuccess(["check"]);
});

test("a deleted property or file stays deleted, until its tool is requested", async () => {
  const { project, server } = await createPinnedProject();
  project.edit(FIND, "    limit: z.int().optional(),\n", "");
  rmSync(project.path("mcps/s/erase.ts"));
  server.rewrite({
    tools: [
      createFindTool(undefined, {}, { limit: createStringSchema("Now text") }),
      { ...eraseTool, description: "Other" },
    ],
  });
  await project.runExpectingSuccess(["update"]);
  expect(project.read(FIND).match(/.*limit.*/g)).toEqual([expect.stringContaining('hide: ["limit"]')]);
  expect(project.exists("mcps/s/erase.ts")).toBe(false);
  expect(project.read("mcps/s/index.ts")).not.toContain("erase");
  await project.runExpectingSuccess(["check", "--offline"]);

  await project.runExpectingSuccess(["update", "--add", "erase"]);
  expect(project.read("mcps/s/erase.ts")).toContain("Other");
});

test("when upstream removes tools, a reformatted file is deleted, and an edited one stays with its runtime and its base", async () => {
  const list = { list: { type: "array", uniqueItems: true } };
  const { project, server } = await createPinnedProject({
    tools: [createFindTool(undefined, {}, list), eraseTool, createToolDefinition("other")],
  });
  project.edit(FIND, "What to find", "Mine");
  project.write("mcps/s/erase.ts", project.read("mcps/s/erase.ts").replaceAll('"', "'").replaceAll(";", ""));
  server.rewrite({ tools: [createToolDefinition("other")] });
  expect((await project.runExpectingSuccess(["update"])).stdout).toMatch(
    /keep +mcps\/s\/find.ts.*delete +mcps\/s\/erase.ts/s,
  );
  expect(project.read("mcps/s/index.ts")).not.toMatch(/find|erase/);
  expect((await project.runExpectingSuccess(["update"])).stdout).toBe("s: up to date\n");
  expect(await project.typecheck()).toBe("");

  server.rewrite({ tools: [createToolDefinition("other"), createFindTool(undefined, { description: "Back" }, list)] });
  await project.runExpectingSuccess(["update", "--add", "find"]);
  expect(project.read(FIND)).toMatch(/Mine.*Back/s);
});

test("new tools are pinned only by name, and add on a vendored server is an update", async () => {
  const { project, server } = await createPinnedProject({ tools: [createFindTool()] });
  project.edit(FIND, "What to find", "Mine");
  server.rewrite({
    tools: [createFindTool(undefined, { description: "The new tool" }), eraseTool, createToolDefinition("wipe")],
  });
  const { stdout } = await project.runExpectingSuccess(["add", "-y", "--name", "s", "--", ...server.command]);
  expect(stdout).toMatch(/\[-find-\]\{\+new\+\}.*new +erase/s);
  expect(project.read(FIND)).toMatch(/Mine.*The new tool/s);
  await project.runExpectingSuccess(["update", "-y"]);
  expect(listPinnedNames(project)).toEqual(["find"]);

  project.edit("mcpin.json", '"command"', '"excludeTools": ["wipe"], "command"');
  expect(await project.mcpin(["update", "--add", "eraze"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"erase"'),
  });
  const [report] = JSON.parse((await project.runExpectingSuccess(["update", "--add", "*e", "--json"])).stdout);
  expect(report).toMatchObject({ declined: ["wipe"], changes: [] });
  expect(listPinnedNames(project)).toEqual(["erase", "find"]);
});

test("a newer generator and runtime reach edited files", async () => {
  const { project } = await createPinnedProject();
  const expected = [];
  for (const [directory, name, current, previous, ...edit] of [
    ["mcps/s", "find.ts", "    toModelOutput,\n", "", "What to find", "Mine"],
    ["mcps/_runtime", "core/json.ts", " && !Array.isArray(value)", "", "256 * 1024", "16 * 1024"],
  ]) {
    // Turns the file and its base into what an earlier mcpin wrote, and edits that.
    const base = project.readJson(`${directory}/.base.json`);
    expected.push([`${directory}/${name}`, base.files[name].text.replace(...edit)]);
    base.files[name].text = base.files[name].text.replace(current, previous);
    project.write(`${directory}/.base.json`, { ...base, generator: base.generator && "previous" });
    project.edit(`${directory}/${name}`, current, previous);
    project.edit(`${directory}/${name}`, ...edit);
  }
  expect((await project.mcpin(["check", "--offline"])).code).toBe(6);
  await project.runExpectingSuccess(["update"]);
  for (const [file, content] of expected) expect(project.read(file)).toBe(content);
  await project.runExpectingSuccess(["check", "--offline"]);
});

test("an edited client follows the config, and every file follows the project's AI SDK", async () => {
  const { project } = await createPinnedProject();
  project.edit("mcps/s/client.ts", "projectFile:", 'cwd: "mine",\n    projectFile:');
  project.edit(FIND, "callTool,", "bindArguments, callTool,");
  project.write(FIND, `${project.read(FIND)}export const mine = bindArguments;\n`);
  const config = project.readJson("mcpin.json");
  config.mcpServers.s.env = { LEVEL: "${LEVEL:-1}" };
  project.write("mcpin.json", config);
  project.write("package.json", { type: "module", dependencies: { ai: "^6.0.0" } });
  await project.runExpectingSuccess(["update"]);
  expect(project.read("mcps/s/client.ts")).toMatch(/\(env\) =>.*env\("LEVEL", "1"\).*cwd: "mine"/s);
  expect(project.read(FIND)).toMatch(/bindArguments.*ai6\.js/);
  expect(project.exists("mcps/_runtime/ai7.ts")).toBe(false);
});

test("remove unpins tools or a server without starting it, and keeps edited files and other servers", async () => {
  const { project, server } = await createPinnedProject();
  await project.runExpectingSuccess([
    "add",
    "--name",
    "t",
    "--",
    ...createScriptedServer(project, { tools: [eraseTool] }, "t").command,
  ]);
  project.edit(FIND, "What to find", "Mine");
  expect((await project.mcpin(["remove", "s", "eraze"])).code).toBe(2);
  await project.runExpectingSuccess(["remove", "s", "erase"]);
  expect(project.readJson("mcps/s/tools.lock.json").declined).toEqual(["erase"]);
  expect(project.exists("mcps/s/erase.ts")).toBe(false);

  expect((await project.runExpectingSuccess(["remove", "s"])).stdout).toMatch(/keep +mcps\/s\/find.ts/);
  expect(readdirSync(project.path("mcps/s"))).toEqual(["find.ts"]);
  expect(Object.keys(project.readJson("mcpin.json").mcpServers)).toEqual(["t"]);
  expect(server.events("start")).toHaveLength(1);
  expect(await project.typecheck()).toBe("");

  rmSync(project.path("mcps/s"), { recursive: true });
  await project.runExpectingSuccess(["remove", "t"]);
  expect(Object.keys(project.snapshot())).toEqual(["mcps/.gitattributes"]);
});

test("--lock-only pins without code, through check and update, and can gain code later", async () => {
  const { project, server } = await createPinnedProject(undefined, ["--lock-only"]);
  await project.runExpectingSuccess(["check", "--offline"]);
  server.rewrite({ tools: [createFindTool(createStringSchema("Theirs")), eraseTool] });
  expect((await project.mcpin(["check"])).code).toBe(6);
  await project.runExpectingSuccess(["update"]);
  await project.runExpectingSuccess(["check"]);
  expect(Object.keys(project.snapshot())).toEqual(["mcps/s/tools.lock.json"]);

  await project.runExpectingSuccess(["add", "s"]);
  expect(project.read(FIND)).toContain("Theirs");
});
