// Builds the released commit from git history, with its own lockfile. Needs the npm registry.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runAgent } from "../support/agent.ts";
import { createProjectWithMcpin } from "../support/package.ts";
import { repository } from "../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../support/servers.ts";

const RELEASE = "867ff09";
const release = mkdtempSync(join(tmpdir(), "mcpin-release-"));

beforeAll(() => {
  const input = execFileSync("git", ["archive", RELEASE], { cwd: repository, maxBuffer: Infinity });
  execFileSync("tar", ["-x"], { cwd: release, input });
  execFileSync("npm", ["ci", "--prefer-offline", "--no-audit", "--no-fund"], { cwd: release, stdio: "pipe" });
}, 600_000);
afterAll(() => rmSync(release, { recursive: true, force: true }));

const string = (description) => ({ type: "string", description });
const createTools = (description = "What to find") => [
  createToolDefinition("find", { query: string(description), force: { type: "boolean" }, owner: string("Whose") }),
  createToolDefinition("tag", { tags: { type: "array", uniqueItems: true } }),
];

/** A project that the release vendored, with a stdio server `s` and an HTTP server `h`, and edits to `s`. */
async function createEditedProject() {
  const project = createProjectWithMcpin({ manifest: { type: "module", dependencies: { mcpin: "*" } } });
  const server = createScriptedServer(project, { tools: createTools() });
  const { url } = await createScriptedServer(project, { tools: createTools() }, "http").listen();
  for (const args of [
    ["s", "--", ...server.command],
    ["h", url],
  ]) {
    const result = await project.startNode([join(release, "dist/bin/mcpin.cjs"), "add", "--name", ...args]).done;
    expect(result.code, result.stderr).toBe(0);
  }
  const file = "mcps/s/find.ts";
  project.edit(file, "The find tool", "Edited description");
  project.edit(file, "        force: z.boolean().optional(),\n", "");
  project.edit(file, "query: z.string()", "// Short queries only.\n        query: z.string().max(5)");
  project.edit(file, "callTool,", "bindArguments, callTool,");
  project.edit(file, "tool({", "bindArguments(tool({");
  project.edit(file, "  });", '  }), { owner: "acme" });');
  project.edit("mcps/s/client.ts", "projectFile:", 'env: { WHO: "edited" },\n        projectFile:');
  project.write("mcps/s/index.ts", `${project.read("mcps/s/index.ts")}export const custom = 1;\n`);
  return { project, server };
}

async function expectEditsApplied(project) {
  expect(await project.typecheck()).toBe("");
  expect(project.read("mcps/s/find.ts")).toContain("// Short queries only.");
  expect(project.read("mcps/s/client.ts")).toContain('WHO: "edited"');
  const module = await project.load("mcps/s");
  expect(module.custom).toBe(1);
  const inputs = [{ query: "short" }, { query: "too long" }, { force: true }];
  const { shown, outputs } = await runAgent(
    module.mcpSTools,
    inputs.map((input) => ["find", input]),
  );
  expect(shown.find.description).toBe("Edited description");
  expect(JSON.parse(outputs[0].value).arguments).toEqual({ query: "short", owner: "acme" });
  expect(outputs.map(({ type }) => type)).toEqual(["text", "error-text", "error-text"]);
  expect((await (await project.load("mcps/h")).tagTool.execute({ tags: [1] })).content[0].text).toContain("tag");
}

test("edits survive update, one server at a time, and a switch to either mode", { timeout: 300_000 }, async () => {
  const { project, server } = await createEditedProject();
  project.write("app.ts", 'export { bindArguments } from "./mcps/_runtime/ai7.js";\n');
  expect((await project.mcpin(["check", "--offline"])).code).toBe(6);
  server.rewrite({ tools: createTools("What to look for") });
  await project.runExpectingSuccess(["update", "s"]);
  await expectEditsApplied(project);
  expect(project.read("mcps/s/find.ts")).toContain("What to look for");
  await project.runExpectingSuccess(["update"]);
  await project.runExpectingSuccess(["check", "--offline"]);
  expect(project.exists("mcps/_runtime/json.ts")).toBe(false);

  project.write("app.ts", 'export { bindArguments } from "mcpin/runtime/ai7";\n');
  for (const mode of ["package", "copy"]) {
    await project.runExpectingSuccess(["update", "--runtime", mode]);
    expect(project.exists("mcps/_runtime")).toBe(mode === "copy");
    await expectEditsApplied(project);
  }
});

test("edits survive a direct switch to the package", { timeout: 300_000 }, async () => {
  const { project } = await createEditedProject();
  await project.runExpectingSuccess(["update", "--runtime", "package"]);
  expect(project.exists("mcps/_runtime")).toBe(false);
  await expectEditsApplied(project);
});

test("an edit to the copied runtime follows its file", { timeout: 300_000 }, async () => {
  const { project } = await createEditedProject();
  project.edit("mcps/_runtime/json.ts", "256 * 1024", "16 * 1024");
  await project.runExpectingSuccess(["update"]);
  expect(project.read("mcps/_runtime/core/json.ts")).toContain("16 * 1024");
  expect(project.exists("mcps/_runtime/json.ts")).toBe(false);
  await expectEditsApplied(project);
});

test("an edit to any runtime file is merged, and is exit 6 once it is unused", { timeout: 300_000 }, async () => {
  const { project } = await createEditedProject();
  const names = Object.keys(project.readJson("mcps/_runtime/.base.json").files);
  for (const name of names) {
    const path = `mcps/_runtime/${name}`;
    project.write(path, `${project.read(path)}export const editedFile = "<${name}>";\n`);
  }
  const { code, stdout } = await project.mcpin(["update"]);
  const files = Object.entries(project.snapshot("mcps/_runtime"));
  const generated = project.readJson("mcps/_runtime/.base.json").files;
  for (const name of names) {
    const [path] = files.find(([, text]) => text.includes(`"<${name}>"`)) ?? [];
    expect(path, name).toBeDefined();
    expect(generated[path.slice("mcps/_runtime/".length)].isKept, name).toBeUndefined();
  }
  expect(code, stdout).toBe(0);
  const switched = await project.mcpin(["update", "--runtime", "package"]);
  expect(switched).toMatchObject({ code: 6, stdout: expect.stringContaining("_runtime/core/json.ts (edited, but") });
});
