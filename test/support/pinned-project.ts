import { createProject } from "./project.ts";
import { createScriptedServer, createToolDefinition } from "./servers.ts";

export const createStringSchema = (description, overrides = {}) => ({ type: "string", description, ...overrides });
export const createFindTool = (query = createStringSchema("What to find"), overrides = {}, otherProperties = {}) =>
  createToolDefinition("find", { query, limit: { type: "integer" }, ...otherProperties }, overrides);
export const eraseTool = createToolDefinition("erase", { id: createStringSchema("Which one") });

const filesByScript = new Map<string, Record<string, string>>();

/** A project that has pinned a scripted server as `s`. `add` runs once for each script, and later projects are copies. */
export async function createPinnedProject(
  script: object = { tools: [createFindTool(), eraseTool] },
  flags: string[] = [],
) {
  const project = createProject();
  const scripted = createScriptedServer(project, script);
  // With a relative path, no written file contains the project's directory.
  const server = { ...scripted, command: scripted.command.with(-1, "servers/scripted.json") };
  const key = JSON.stringify([script, flags]);
  const files = filesByScript.get(key);
  if (files) for (const [file, content] of Object.entries(files)) project.write(file, content);
  else {
    await project.runExpectingSuccess(["add", "--name", "s", ...flags, "--", ...server.command]);
    filesByScript.set(key, {
      ...project.snapshot(),
      ...project.snapshot("servers"),
      "mcpin.json": project.read("mcpin.json"),
    });
  }
  return { project, server };
}

/** Creates a pinned project, with the server's default tools unless `script` lists others, and loads its tools. */
export async function loadPinned(script = {}) {
  const { project, server } = await createPinnedProject(script);
  const module = await project.load("mcps/s");
  const call = (name, input = {}) => module.mcpSTools[name].execute(input, {});
  return { project, server, module, tools: module.mcpSTools, call };
}
