import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { repository } from "../support/project.ts";

const toModuleUrl = (name) => JSON.stringify(pathToFileURL(join(repository, "dist/lib", name, "index.js")).href);

/** Removes the installations and the package managers' caches, as on a new machine. */
export function clearCaches(project) {
  for (const directory of [".mcpin/packages", ".npm", ".cache"])
    rmSync(join(project.home, directory), { recursive: true, force: true });
}

export const callDirectly = (project, server = "notes", options = {}) =>
  project.mcpin(["call", server, "report", "--no-daemon"], options);

export const VENDORED_CALL =
  'import { reportTool } from "./mcps/notes/index"; console.log((await reportTool.execute({})).content[0].text);';

/** Starts a call to the tool `report` of the pinned server `notes` through each entry point. `argv` is its command. */
export function startEntryPointCalls(project, [command, ...args]) {
  const runModule = (source) => project.startNode(["--input-type=module", "-e", source]).done;
  const entry = JSON.stringify({ command, args });
  project.write(".mcp.json", { mcpServers: { alias: { command, args } } });
  return {
    daemon: project.mcpin(["call", "notes", "report"]),
    direct: callDirectly(project),
    alias: callDirectly(project, "alias"),
    serve: callThroughServe(project),
    vendored: project.run(VENDORED_CALL),
    library: runModule(`import { connect } from ${toModuleUrl("library")};
      console.log((await (await connect(${entry})).call("report", {})).content[0].text);`),
    voice: runModule(`import { McpVoice } from ${toModuleUrl("tutti")};
      const voice = new McpVoice({ server: ${JSON.stringify([command, ...args].join(" "))} });
      await voice.setup({ session_id: "s", agent_name: "a" });
      console.log((await voice.tools[0].execute({}, { session_id: "s", agent_name: "a" })).content);`),
  };
}

function callThroughServe(project) {
  const args = [join(repository, "dist/bin/mcpin.cjs"), "serve", "notes"];
  const source = `import { Client } from "@modelcontextprotocol/client";
    import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: ${JSON.stringify(args)}, env: process.env }));
    console.log((await client.callTool({ name: "report", arguments: {} })).content[0].text);
    await client.close();`;
  return project.run(source);
}

/** The report that a successful call printed. */
export async function readReport(call) {
  const { code, stdout, stderr } = await call;
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

export async function expectCodeEverywhere(calls, expected) {
  for (const [entryPoint, call] of Object.entries(calls))
    expect((await readReport(call)).code, entryPoint).toBe(expected);
}
