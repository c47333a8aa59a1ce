// A server whose caller specifies the response: `node verbatim.mjs <stdio | json | events | sse> [modern]`.
// The tool `say` responds with the text `wire`, in which $ID stands for the request's id. Over HTTP it also takes
// `status`, and `keepOpen` to leave its stream open; without `wire` it stays silent. `runs` counts the calls of `say`.
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const [transport, era] = process.argv.slice(2);
const tools = ["say", "runs"].map((name) => ({ name, inputSchema: { type: "object" } }));
let runCount = 0;

function createResponse({ id, method, params }) {
  const serialize = (body) => ({ wire: JSON.stringify({ jsonrpc: "2.0", id, ...body }) });
  const serializeResult = (result) =>
    serialize({ result: { ...result, ...(era && { resultType: "complete", ttlMs: 0, cacheScope: "private" }) } });
  const capabilities = { tools: {} };
  if (method === "server/discover" && era) return serializeResult({ capabilities, supportedVersions: ["2026-07-28"] });
  if (method === "initialize" && !era)
    return serializeResult({
      capabilities,
      protocolVersion: "2025-11-25",
      serverInfo: { name: "verbatim", version: "1" },
    });
  if (method === "ping") return serializeResult({});
  if (method === "tools/list") return serializeResult({ tools });
  if (method !== "tools/call") return serialize({ error: { code: -32601, message: "Method not found" } });
  if (params.name === "runs") return serializeResult({ content: [{ type: "text", text: String(runCount) }] });
  runCount++;
  return { ...params.arguments, wire: params.arguments.wire?.replaceAll("$ID", id) };
}

let getStream;
async function handleRequest(request, response) {
  const openStream = () => response.writeHead(200, { "content-type": "text/event-stream" });
  if (request.method === "GET" && transport === "sse") {
    getStream = openStream();
    return getStream.write("event: endpoint\ndata: /messages\n\n");
  }
  if (request.method !== "POST") return response.writeHead(405).end();
  const message = await json(request);
  if (message.id === undefined) return response.writeHead(202).end();
  const { wire, status, keepOpen } = createResponse(message);
  if (message.method === "initialize") response.setHeader("mcp-session-id", "only");
  if (transport === "sse") {
    getStream.write(`data: ${wire}\n\n`);
    return response.writeHead(202).end();
  }
  if (status || transport === "json") {
    if (status || wire) response.writeHead(status ?? 200, { "content-type": "application/json" }).end(wire);
    return;
  }
  openStream().write(wire ? `data: ${wire}\n\n` : ":\n\n");
  if (wire && !keepOpen) response.end();
}

if (transport === "stdio") {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.id !== undefined) console.log(createResponse(message).wire);
  });
} else {
  const server = createServer(handleRequest).listen(0, "127.0.0.1", () => console.log(server.address().port));
}
