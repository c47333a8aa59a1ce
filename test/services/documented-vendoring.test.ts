// Runs the examples of the documentation verbatim. Those of the README install from the npm registry.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parseTranscript, splitLines } from "../support/documented.ts";
import { startProcess } from "../support/processes.ts";
import { createProject, getInstalledPath, repository } from "../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../support/servers.ts";

const FENCE = /^```(\w*)\n(.*?)^```$/gms;
const readPage = (page) => readFileSync(join(repository, page), "utf8");
const listCodeBlocks = (page, language) =>
  [...readPage(page).matchAll(FENCE)].filter(([, name]) => name === language).map(([, , body]) => body);
const findCodeBlock = (page, language, text) => {
  const found = listCodeBlocks(page, language).filter((body) => body.includes(text));
  expect(found, `${page}: ${text}`).toHaveLength(1);
  return found[0];
};
const runNpm = (...args) => execFileSync("npm", args, { cwd: repository, encoding: "utf8" }).trim();

/** A project with the built commands on its PATH. `runShell` replaces each remote URL of a page by `url`. */
function createDocsProject() {
  const project = createProject({ compilerOptions: { noUnusedLocals: false } });
  for (const name of ["mcpin", "mcp-to-ai-sdk"]) {
    const script = `#!/bin/sh\nexec node "${join(repository, "dist/bin", `${name}.cjs`)}" "$@"\n`;
    chmodSync(project.write(`../bin/${name}`, script), 0o755);
  }
  // A server inherits few environment variables, so its `npx` reads the registry setting from a file.
  project.write(
    ".npmrc",
    `registry=${runNpm("config", "get", "registry")}\ncache=${runNpm("config", "get", "cache")}\n`,
  );
  const env = { ...project.env, PATH: project.path("../bin") + delimiter + process.env.PATH };
  async function runShell(line, { code = 0, url = "" } = {}) {
    const command = line.replace(/https?:\/\/\S+/g, url);
    const result = await startProcess("sh", ["-c", command], { cwd: project.root, env }).done;
    expect(result.code, `${command}\n${result.stdout}${result.stderr}`).toBe(code);
    return result.stdout;
  }
  return { project, runShell };
}

test("the README's install block lists a directory", { timeout: 600_000 }, async () => {
  const { project, runShell } = createDocsProject();
  for (const directory of ["node_modules", "../bin"]) rmSync(project.path(directory), { recursive: true });
  // install.test.ts covers a git URL, which takes a whole build.
  const [{ filename }] = JSON.parse(runNpm("pack", "--ignore-scripts", "--json", "--pack-destination", project.home));
  const block = findCodeBlock("README.md", "sh", "npm install").replace(/git\+\S+/, join(project.home, filename));
  expect(await runShell(`set -e\n${block}`)).toContain("[FILE] mcpin.json");
});

test("vendoring.md: each add works, writes the files shown, and the TypeScript compiles and runs", async () => {
  const page = "docs/vendoring.md";
  const { project, runShell } = createDocsProject();
  const server = createScriptedServer(project, { tools: [createToolDefinition("search")] });
  const { url } = await server.listen();
  const [, script, tools] = server.command;
  project.write(
    "servers/weather.js",
    `process.argv[2] = ${JSON.stringify(tools)};\nawait import(${JSON.stringify(script)});`,
  );
  project.write(".mcp.json", { mcpServers: { github: server.entry } });
  project.write("node_modules/.bin/.keep", "");
  for (const name of ["@modelcontextprotocol/server-filesystem", ".bin/mcp-server-filesystem"])
    symlinkSync(getInstalledPath(name), project.path(`node_modules/${name}`));
  for (const line of listCodeBlocks(page, "sh").flatMap(splitLines))
    expect(await runShell(line, { url })).toMatch(/^Pinned/);

  let directory = "";
  for (const line of splitLines(findCodeBlock(page, "text", "mcpin.json"))) {
    const [name, description] = line.trim().split(/ {2,}/);
    const file = line.startsWith(" ") ? directory + name : name;
    if (file.endsWith("/")) directory = file;
    expect(project.exists(file), file).toBe(true);
    for (const exported of file.endsWith(".ts") ? description.split(", ") : [])
      expect(project.read(file)).toMatch(new RegExp(`export (?:const|function) ${exported.replace(/ ?\(.*/, "")}\\b`));
  }

  // The examples import the runtime from the package.
  symlinkSync(repository, project.path("node_modules/mcpin"), "junction");
  await runShell("mcpin update --runtime package");
  const examples = listCodeBlocks(page, "ts");
  project.write("model.d.ts", 'declare const model: import("ai").LanguageModel;');
  for (const [index, example] of examples.entries()) project.write(`example${index}.ts`, example);
  expect(await project.typecheck()).toBe("");

  project.write("notes.txt", "oats");
  project.write("notes/monday.txt", "");
  const printed = [];
  for (const example of examples) {
    const result = await project.run(`${MOCK_MODEL}\n${example}\n${CALL_BOUND_TOOL}`);
    expect(result.code, result.stderr).toBe(0);
    printed.push(splitLines(result.stdout));
  }
  expect(printed).toEqual([["oats", "oats"], ["[FILE] monday.txt"], ["[FILE] monday.txt"]]);
}, 240_000);

// The model calls a tool of the example, and each result is printed.
const MOCK_MODEL = `
  import * as sdk from "ai";
  import { MockLanguageModelV4 } from "ai/test";
  sdk.registerTelemetry({ onToolExecutionEnd: ({ toolOutput }) => console.log(toolOutput.output.content[0].text) });
  const model = new MockLanguageModelV4({
    async doGenerate({ tools }) {
      const { name, inputSchema } = tools.find(({ name }) => name === "read_text_file") ?? tools[0];
      const input = JSON.stringify(inputSchema.properties.path ? { path: "notes.txt" } : {});
      const content = [{ type: "tool-call", toolCallId: "1", toolName: name, input }];
      return { content, finishReason: { unified: "tool-calls" }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
    },
  });`;
const CALL_BOUND_TOOL = `
  if (typeof listNotes === "object") await sdk.generateText({ model, tools: { listNotes }, prompt: "List them" });`;

test("drift.md: the report and the conflict match the output, and each command works", async () => {
  const page = "docs/drift.md";
  const { project, runShell } = createDocsProject();
  const createFindTool = (query, readOnlyHint) =>
    createToolDefinition("find", { query: { type: "string", ...query } }, { annotations: { readOnlyHint } });
  const server = createScriptedServer(project, { tools: [createFindTool({ description: "What to find" }, true)] });
  const wipe = createToolDefinition("wipe", {}, { annotations: { destructiveHint: true } });
  const description = "What to find or delete";
  await project.runExpectingSuccess(["add", "--name", "notes", "--", ...server.command]);

  server.rewrite({ tools: [createFindTool({ description, maxLength: 80 }, false), wipe] });
  const [{ command, output }] = parseTranscript(findCodeBlock(page, "console", "mcpin check"));
  expect(splitLines(await runShell(command, { code: 6 }))).toEqual(output);

  const others = [wipe, createToolDefinition("list_notes"), createToolDefinition("admin_reset")];
  server.rewrite({ tools: [createFindTool({ description }, true), ...others] });
  const generated = project.read("mcps/notes/find.ts");
  project.edit("mcps/notes/find.ts", '"What to find"', `"A customer's name"`);
  await runShell("mcpin update notes --add 'wipe,admin_*'", { code: 6 });
  const conflict = findCodeBlock(page, "text", "<<<<<<<");
  expect(project.read("mcps/notes/find.ts").replaceAll(".optional()", "")).toContain(conflict);
  project.write("mcps/notes/find.ts", generated);

  const listPinnedNames = () =>
    project.readJson("mcps/notes/tools.lock.json").tools.map(({ definition }) => definition.name);
  await runShell(`set -e\n${findCodeBlock(page, "sh", "mcpin update")}`);
  expect(listPinnedNames()).toEqual(["admin_reset", "find", "list_notes", "wipe"]);
  const [decline, ...rest] = splitLines(findCodeBlock(page, "sh", "mcpin remove"));
  await runShell(decline);
  expect(listPinnedNames()).toEqual(["find", "list_notes"]);
  const { url } = await server.listen();
  for (const line of rest) await runShell(line, { url });
  expect(Object.values(project.readJson("mcpin.json").mcpServers)).toMatchObject([{ url, vendor: { lockOnly: true } }]);
  expect(listCodeBlocks(page, "sh")).toHaveLength(2);
});

test("from-mcp-to-ai-sdk.md: the old command regenerates the old directory after it is moved away", async () => {
  const { project, runShell } = createDocsProject();
  const { url } = await createScriptedServer(project, { tools: [createToolDefinition("search-code")] }).listen();
  const [, command] = /`(mcp-to-ai-sdk [^`]+)`/.exec(readPage("docs/from-mcp-to-ai-sdk.md"));
  const [, directory] = / in (\S+)\/ /.exec(await runShell(command, { url }));
  for (const path of ["mcps", "mcpin.json"]) rmSync(project.path(path), { recursive: true });

  project.write(`${directory}/searchcode.ts`, "// The old tool");
  await runShell(command, { url, code: 2 });
  expect(project.snapshot()).toEqual({ [`${directory}/searchcode.ts`]: "// The old tool" });
  await runShell(`mv ${directory} ../old`);
  expect(await runShell(command, { url })).toContain('npm install "ai@^7.');
  project.edit(`${directory}/searchcode.ts`, "The search-code tool", "Local description");
  await runShell("mcpin check && mcpin update");
  expect(project.read(`${directory}/searchcode.ts`)).toContain("Local description");
  expect(await project.typecheck()).toBe("");
});

test("every relative link and anchor in the README and docs/ resolves", () => {
  const readProse = (page) => readPage(page).replace(FENCE, "");
  const listAnchors = (page) =>
    [...readProse(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  const pages = ["README.md", "CHANGELOG.md", ...readdirSync(join(repository, "docs")).map((name) => `docs/${name}`)];
  const links = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [
        ...readProse(page)
          .replace(/`[^`\n]*`/g, "")
          .matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g),
      ].map(([, link]) => ({ page, link })),
    );
  const isBroken = ({ page, link }) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(repository, target)) || (anchor !== undefined && !listAnchors(target).includes(anchor));
  };
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(isBroken)).toEqual([]);
});
