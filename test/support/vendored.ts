import { createProject } from "./project.ts";
import { createScriptedServer } from "./servers.ts";

/** Vendors the scripted server as `s` over stdio or HTTP, and loads its tools into the test's process. */
export async function vendorScripted(script = {}, transport: "stdio" | "http" = "stdio") {
  const project = createProject();
  const server = createScriptedServer(project, script);
  const listening = transport === "http" ? await server.listen() : undefined;
  const added = await project.runExpectingSuccess([
    "add",
    "--name",
    "s",
    ...(listening ? [listening.url] : ["--", ...server.command]),
  ]);
  const module = await project.load("mcps/s");
  const call = (name, input = {}, options = {}) => module.mcpSTools[name].execute(input, options);
  const text = async (...args: Parameters<typeof call>) => (await call(...args)).content[0].text;
  return { project, server, listening, added, module, tools: module.mcpSTools, call, text };
}
