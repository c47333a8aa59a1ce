// A complete MCP server over stdio. It has no dependency, so that the skill works wherever it is copied.
import { createInterface } from "node:readline";

const notes = [];
const tools = [
  {
    name: "add",
    description: "Add a note.",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  },
  {
    name: "read",
    description: "Read every note.",
    inputSchema: { type: "object" },
    annotations: { readOnlyHint: true },
  },
];

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools }),
  "tools/call"({ name, arguments: args }) {
    const text = name === "add" ? `Added note ${notes.push(args.text)}.` : notes.join("\n");
    return { content: [{ type: "text", text }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const response = Object.hasOwn(methods, method)
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...response }));
}
