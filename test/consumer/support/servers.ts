import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { inject } from "vitest";
import { getServerPath, repositoryDirectory } from "./paths.ts";
import { startServer } from "./processes.ts";

/** The output of the scripted `echo` tool for the input `{ id: 1 }`. */
export const ECHO_OUTPUT = JSON.stringify({ tool: "echo", arguments: { id: 1 } });

/** The stdio command of test/servers/scripted.mjs, which documents the fields of `script`. */
export function createScriptedCommand(script = {}) {
  const scriptPath = join(mkdtempSync(join(inject("runDirectory"), "server-")), "script.json");
  writeFileSync(scriptPath, JSON.stringify(script));
  return `node ${getServerPath("scripted.mjs")} ${scriptPath}`;
}

/** Starts the scripted server over Streamable HTTP on loopback, and resolves with its URL. */
export async function startScriptedServer(script = {}) {
  const { origin } = await startServer(`${createScriptedCommand(script)} --http`, /^(\d+)\n/, {
    env: { PATH: process.env.PATH },
  });
  return `${origin}/mcp`;
}

/** A port for a server that treats port 0 as unset. */
export async function findFreePort() {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return server.address().port;
}

/** Starts server-everything with the HTTP+SSE transport on loopback, and resolves with its URL. */
export async function startSseServer() {
  const script = join(repositoryDirectory, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
  const command = `node --require ${getServerPath("loopback-only.cjs")} ${script} sse`;
  const { origin } = await startServer(command, /^port (\d+)\n/m, { env: { PATH: process.env.PATH } });
  return `${origin}/sse`;
}
