// Runs the examples of the shell, skills, config, library and Tutti pages verbatim. Only hosts, `/tmp` and
// <placeholders> are replaced, so that everything stays in the test's project.
import { chmodSync, cpSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { getExampleSkillPath } from "../support/config.ts";
import { listExamples } from "../support/documented.ts";
import { createProjectWithMcpin } from "../support/package.ts";
import { startProcess } from "../support/processes.ts";
import { getInstalledPath, repository } from "../support/project.ts";
import {
  createScriptedServer,
  createToolDefinition,
  getOfficialServerCommand,
  getServerFilePath,
} from "../support/servers.ts";

const readPage = (page) => readFileSync(join(repository, "docs", page), "utf8");

function applyReplacements(text, replacements) {
  return Object.entries<string>(replacements).reduce((result, [from, to]) => {
    expect(result).toContain(from);
    return result.replaceAll(from, to);
  }, text);
}

/** A project with the commands on its PATH, in which npx finds the filesystem server and fetches nothing. */
function createDocsProject() {
  const project = createProjectWithMcpin({
    compilerOptions: { types: ["node"], noUnusedLocals: false, declaration: false },
  });
  for (const name of [".bin", "@modelcontextprotocol/server-filesystem"])
    symlinkSync(getInstalledPath(name), project.path(`node_modules/${name}`));
  for (const name of ["mcpin", "skill-mcp-bridge"]) {
    const script = `#!/bin/sh\nexec '${process.execPath}' '${join(repository, `dist/bin/${name}.cjs`)}' "$@"\n`;
    chmodSync(project.write(`bin/${name}`, script), 0o755);
  }
  project.env.PATH = project.path("bin") + delimiter + project.env.PATH;
  project.write("../home/.npmrc", "offline=true\nupdate-notifier=false\n");
  return {
    ...project,
    /** The stdout of a script in which every command must succeed. */
    async runShell(script) {
      const { code, stdout, stderr } = await startProcess("sh", ["-ec", script], {
        cwd: project.root,
        env: project.env,
      }).done;
      expect(code, script + stderr).toBe(0);
      return stdout;
    },
    /** Compiles the project with tsc, and returns the stdout of one of its files. */
    async compileAndRun(name) {
      expect((await project.startNode([getInstalledPath("typescript/bin/tsc")]).done).stdout).toBe("");
      const { code, stdout, stderr } = await project.startNode([`${name}.js`]).done;
      expect([code, stderr]).toEqual([0, ""]);
      return stdout;
    },
  };
}

const toServerEntry = ([command, ...args]: string[]) => ({ command, args });
const readConfigExample = () => listExamples("config.md", "json")[0];

test("config.md", async () => {
  const project = createDocsProject();
  const { url } = await createScriptedServer(project, {
    requireHeaders: { authorization: "Bearer from-the-file" },
  }).listen();
  project.write("mcpin.json", applyReplacements(readConfigExample(), { "https://mcp.example.com/mcp": url }));
  project.write(".env", "TRACKER_TOKEN=from-the-file\n");
  expect(await project.runShell("mcpin validate")).toMatch(/^files \(stdio\) .*\ntracker \(http\) .*\n$/);
  expect(await project.runShell("mcpin call files list_allowed_directories")).toContain(project.root);
  expect(await project.runShell("mcpin call tracker count")).toBe("1");
});

test("shell.md", async () => {
  const [first, batch, resourcesAndPrompts] = listExamples("shell.md", "sh sh sh");
  const project = createDocsProject();
  const { files } = JSON.parse(readConfigExample()).mcpServers;
  project.write("mcpin.json", { mcpServers: { files, demo: toServerEntry(getOfficialServerCommand("everything")) } });
  project.write("notes.txt", "1\n2\n3\n4\n5\n6\n");
  expect(await project.runShell(first)).toMatch(
    /^write_file .*^files read_text_file .*^read_text_file\(\{.*\n1\n2\n3\n4\n5$/ms,
  );

  const responses = (await project.runShell(batch)).trim().split("\n");
  expect(responses.map((line) => JSON.parse(line).content[0].text)).toEqual([
    expect.stringContaining("created"),
    expect.stringContaining("[DIR] out"),
  ]);

  const uri = "demo://resource/dynamic/text/1";
  expect(
    await project.runShell(
      applyReplacements(resourcesAndPrompts, { "<server>": "demo", "<uri>": uri, "<name>": "args-prompt" }),
    ),
  ).toMatch(/\{resourceId\}.*Resource 1: .*args-prompt\(city, state\?\).*weather in Paris/s);
});

test("skills.md", async () => {
  const [writeSkillsScript, transcript, frontmatter] = listExamples("skills.md", "sh console yaml");
  const project = createDocsProject();
  project.write("mcpin.json", { mcpServers: { files: JSON.parse(readConfigExample()).mcpServers.files } });
  await project.runShell(writeSkillsScript);
  for (const agent of [".claude", ".agents"])
    expect(project.read(`../home/${agent}/skills/mcpin/SKILL.md`)).toContain("name: mcpin");
  expect(await project.runShell("mcpin -c .claude/skills/files call files list_directory path=.")).toContain(
    "mcpin.json",
  );

  project.write(".claude/skills/notes/SKILL.md", frontmatter);
  cpSync(join(getExampleSkillPath("notes"), "server.mjs"), project.path(".claude/skills/notes/server.mjs"));
  const steps = transcript.split(/^\$ /m).slice(1);
  expect(steps).not.toEqual([]);
  for (const step of steps) {
    const [command] = step.split("\n", 1);
    expect(`${command}\n${await project.runShell(command)}`).toBe(step);
  }
});

test("library.md", async () => {
  const [callExample, elicitationExample, approvalExample, driftExample, errorExample] = listExamples(
    "library.md",
    "ts ts ts ts ts",
  );
  const project = createDocsProject();
  const search = createToolDefinition("search", { query: { type: "string" } });
  const notes = createScriptedServer(project, { tools: [search] });
  project.write("mcpin.json", {
    mcpServers: {
      notes: notes.entry,
      guarded: { ...createScriptedServer(project, { tools: [search] }, "guarded").entry, requireApproval: "all" },
      shop: toServerEntry([process.execPath, getServerFilePath("eliciting.mjs")]),
    },
  });
  const elicitation = {
    message: "Size?",
    requestedSchema: { type: "object", properties: { size: { type: "string" } } },
  };
  project.write("call.ts", callExample);
  project.write("drift.ts", driftExample);
  project.write(
    "approval.ts",
    `import { connect } from "mcpin";
    function askUser(prompt: string) { console.log(prompt); return true; }
    ${applyReplacements(approvalExample, { '"notes"': '"guarded"' })}
    await server.call("search", { query: "ferns" });`,
  );
  project.write(
    "error.ts",
    `import { connect, isMcpinError } from "mcpin";
    await using server = await connect("notes");
    console.error = console.log;
    ${errorExample}`,
  );
  project.write(
    "elicitation.ts",
    `import { connect, resultToText } from "mcpin";
    ${elicitationExample}
    console.log(resultToText(await server.call("ask", ${JSON.stringify({ question: elicitation })})));`,
  );
  expect(await project.compileAndRun("call")).toBe('1 {"tool":"search","arguments":{"query":"ferns"}}\n');
  expect(await project.compileAndRun("elicitation")).toContain('"size":"M"');
  expect(await project.compileAndRun("approval")).toBe('Run search with {"query":"ferns"}?\n');
  expect(await project.compileAndRun("error")).toBe("Correct the arguments of search.\n");
  await project.runShell("mcpin add notes --lock-only -y");
  notes.rewrite({ tools: [{ ...search, description: "Changed" }, createToolDefinition("new")] });
  expect(await project.compileAndRun("drift")).toBe("prompt search description\n");
});

test("tutti.md", async () => {
  const [score, pinScript, hookExample, bindExample] = listExamples("tutti.md", "ts sh ts ts");
  const project = createDocsProject();
  const text = { type: "string" };
  const crm = createScriptedServer(project, {
    tools: [createToolDefinition("find", { region: text, tenantId: text })],
  });
  const inProject = { " /tmp": ` ${project.root}` };
  project.write("node_modules/@tuttiai/core/package.json", { type: "module", main: "index.js" });
  project.write(
    "node_modules/@tuttiai/core/index.js",
    "export const defineScore = (score) => score; export class AnthropicProvider {}",
  );
  project.write(
    "node_modules/@tuttiai/core/index.d.ts",
    "export function defineScore<Score>(score: Score): Score; export class AnthropicProvider {}",
  );
  project.write("score.ts", applyReplacements(score, inProject));
  project.write(
    "main.ts",
    `import score from "./score.js";
    const files = score.agents.assistant.voices[0]!;
    const memory = new McpVoice({ server: "node", args: [${JSON.stringify(getOfficialServerCommand("memory")[1])}] });
    ${hookExample}
    const crm = ${applyReplacements(bindExample, { "https://crm.example.com/mcp": (await crm.listen()).url })}
    const run = { session_id: "s", agent_name: "assistant", user_id: "acme" };
    for (const voice of [...agent.voices, crm]) await voice.setup(run);
    const tools = ["read_text_file", "search_nodes"].map((name) => ({ name, description: "", input_schema: {} }));
    const request = await agent.hooks.beforeLLMCall(run, { messages: [], tools });
    const call = async (voice: McpVoice, name: string) =>
      (await voice.tools.find((tool) => tool.name === name)?.execute({}, run))?.content;
    console.log(JSON.stringify({
      descriptions: files.tools.map((tool) => tool.description),
      shown: request.tools.map((tool) => tool.input_schema),
      allowed: await call(files, "list_allowed_directories"),
      bound: await call(crm, "find"),
    }));`,
  );
  const observed = JSON.parse(await project.compileAndRun("main"));
  expect(observed.shown).toMatchObject([{ required: ["path"] }, { required: ["query"] }]);
  expect(observed.allowed).toContain(project.root);
  expect(JSON.parse(observed.bound).arguments).toEqual({ region: "eu", tenantId: "acme" });

  await project.runShell(applyReplacements(pinScript, inProject));
  project.edit("mcps/files/tools.lock.json", "Move or rename files", "As it was reviewed");
  expect(JSON.parse(await project.compileAndRun("main")).descriptions.join()).toContain("As it was reviewed");
});

test("from-skill-mcp-bridge.md, whose examples are its table of commands", async () => {
  listExamples("from-skill-mcp-bridge.md", "");
  const project = createDocsProject();
  cpSync(getExampleSkillPath("notes"), project.path(".claude/skills/notes"), { recursive: true });
  const rows = [...readPage("from-skill-mcp-bridge.md").matchAll(/^\| `([a-z-]+)([^`]*)`.*?\| `\[?\{ (.*?) \}/gm)];
  expect(rows.map(([, command]) => command)).toEqual(["list-tools", "list-servers", "validate", "start", "status"]);
  for (const [, command, commandArguments, keys] of rows) {
    const printed = JSON.parse(
      await project.runShell(`skill-mcp-bridge ${command}${commandArguments.replace("<server>", "notes")}`),
    );
    expect(Object.keys([printed].flat()[0]).join(", "), command).toBe(keys);
  }
});
