// A server that records each request as it was on the wire: `node recording-server.mjs <script.json>`.
// The script is read again for each listing: `tools`, and `failListing`. A call with `notify` sends a change
// notification, one with `fail` quotes its arguments in an error, and one with `exit` ends the process.
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const scriptPath = process.argv[2];
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  appendFileSync(`${scriptPath}.journal`, `${line}\n`);
  send({ id, ...getResponse(method, params) });
}

function getResponse(method, params) {
  if (method === "initialize") {
    const serverInfo = { name: "recording", version: "1" };
    return {
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: { listChanged: true } }, serverInfo },
    };
  }
  if (method === "tools/list") {
    const { tools, failListing } = JSON.parse(readFileSync(scriptPath, "utf8"));
    return failListing ? { error: { code: -32602, message: "The listing failed" } } : { result: { tools } };
  }
  if (method !== "tools/call") return { error: { code: -32601, message: "Method not found" } };
  const { notify, fail, exit } = params.arguments;
  const text = JSON.stringify(params.arguments);
  if (exit) process.exit(9);
  if (notify) send({ method: "notifications/tools/list_changed" });
  if (fail === "rpc") return { error: { code: -32602, message: text } };
  return { result: { content: [{ type: "text", text }], isError: fail === "result" } };
}
