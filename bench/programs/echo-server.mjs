// The cheapest stdio server, of either protocol era, so that a gateway's own cost dominates.
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { message: { type: "string" } }, required: ["message"] };
const serverInfo = { name: "echo", version: "1" };
const capabilities = { tools: {} };
const handlers = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo }),
  "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities }),
  "tools/list": () => ({ tools: [{ name: "echo", description: "Returns the message.", inputSchema }] }),
  "tools/call": (params) => ({ content: [{ type: "text", text: params.arguments.message }] }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const result = handlers[method]?.(params) ?? {};
  if (params?._meta?.["io.modelcontextprotocol/protocolVersion"])
    Object.assign(result, { resultType: "complete", ttlMs: 0, cacheScope: "private" });
  if (!process.stdout.writableCorked) {
    process.stdout.cork();
    process.nextTick(() => process.stdout.uncork());
  }
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
});
