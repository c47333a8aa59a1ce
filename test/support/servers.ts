import { join } from "node:path";
import { startListening } from "./processes.ts";
import { getInstalledPath, repository } from "./project.ts";

export const getServerFilePath = (name) => join(repository, "test/servers", name);

/** The command of one of the official servers: filesystem, memory or everything. */
export const getOfficialServerCommand = (name, ...args) => [
  process.execPath,
  getInstalledPath(`@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
];

/** server-everything over `streamableHttp` or `sse`, on loopback. */
export async function startEverything(transport) {
  const [, script] = getOfficialServerCommand("everything");
  const server = await startListening(["--require", getServerFilePath("loopback-only.cjs"), script, transport]);
  return { ...server, url: `${server.origin}/${transport === "sse" ? "sse" : "mcp"}` };
}

/** The scriptable server of test/servers/scripted.mjs, which lists the script's fields. */
export function createScriptedServer(project, script = {}, name = "scripted") {
  const file = `servers/${name}.json`;
  const args = [getServerFilePath("scripted.mjs"), project.write(file, script)];
  const events = (kind) =>
    (project.exists(`${file}.journal`) ? project.read(`${file}.journal`) : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ event }) => event === kind);
  return {
    /** For `mcpin add -- ...`. */
    command: [process.execPath, ...args],
    /** For a config file. */
    entry: { command: process.execPath, args },
    rewrite: (next) => project.write(file, next),
    /** The journal's entries of one kind: start, call, cancel, grandchild or http. */
    events,
    async listen(port = 0) {
      const server = await startListening([...args, "--http"], { PORT: String(port) });
      return { ...server, url: `${server.origin}/mcp` };
    },
  };
}

/** A tool's definition with the given properties. */
export const createToolDefinition = (name, properties = {}, overrides = {}) => ({
  name,
  description: `The ${name} tool`,
  inputSchema: { type: "object", properties },
  ...overrides,
});
