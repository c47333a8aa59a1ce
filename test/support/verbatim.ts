import { onTestFinished } from "vitest";
import { connect } from "../../src/library/index.ts";
import { startListening } from "./processes.ts";
import { createProject } from "./project.ts";
import { getServerFilePath } from "./servers.ts";

/** Opens an inline entry with the library, in a project of its own. */
export async function connectToEntry(entry, options = {}, project = createProject()) {
  const server = await connect(entry, { cwd: project.root, env: project.env, ...options });
  onTestFinished(server.close);
  return server;
}

/** The config entry of test/servers/verbatim.mjs. */
export async function createVerbatimEntry(transport, ...era) {
  const args = [getServerFilePath("verbatim.mjs"), transport, ...era];
  if (transport === "stdio") return { command: process.execPath, args };
  return { url: `${(await startListening(args)).origin}/mcp`, ...(transport === "sse" && { type: "sse" }) };
}

/** Formats a response from the JSON text of its fields. */
export const formatResponse = (fields) => `{"jsonrpc":"2.0","id":$ID,${fields}}`;
export const formatTextResult = (text) => `"result":${JSON.stringify({ content: [{ type: "text", text }] })}`;
