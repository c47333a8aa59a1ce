// A cheap Streamable HTTP server, so that a client's own cost dominates: `node http-server.mjs`. It prints its port.
// The path `/<era>/<form>` selects the protocol era (`legacy` or `modern`) and the response form (`json` or `sse`).
import { createServer } from "node:http";

const capabilities = { tools: {} };
const createTool = (name, properties) => ({ name, description: name, inputSchema: { type: "object", properties } });
const tools = [createTool("echo", { text: { type: "string" } }), createTool("large", { bytes: { type: "number" } })];
const HANDLERS = {
  legacy: {
    initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo: { name: "s", version: "1" } }),
  },
  modern: { "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities }) },
};
const LOG_LINE = "a line of a log, 40 bytes with its end.\n";
const largeTexts = new Map();

const server = createServer((request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  let body = "";
  request.setEncoding("utf8").on("data", (text) => {
    body += text;
  });
  request.on("end", () => {
    const [, era, form] = request.url.split("/");
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { "content-type": form === "sse" ? "text/event-stream" : "application/json" });
    const segments = [`{"jsonrpc":"2.0","id":${JSON.stringify(id)},`, ...serializeOutcome(era, method, params), "}"];
    if (form === "sse") segments.splice(0, Infinity, "event: message\ndata: ", ...segments, "\n\n");
    // Each write is one HTTP chunk. Only a large result is worth several.
    for (const segment of segments.some(Buffer.isBuffer) ? segments : [segments.join("")]) response.write(segment);
    response.end();
  });
});
server.keepAliveTimeout = 60_000;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));

function serializeOutcome(era, method, params) {
  const fields = era === "modern" ? { resultType: "complete", ttlMs: 0, cacheScope: "private" } : {};
  if (method === "tools/call") {
    const { text, bytes } = params.arguments;
    const serializeLargeText = () => Buffer.from(JSON.stringify(LOG_LINE.repeat(bytes / LOG_LINE.length)));
    const json = bytes ? largeTexts.getOrInsertComputed(bytes, serializeLargeText) : JSON.stringify(text);
    return [
      `"result":{${era === "modern" ? '"resultType":"complete",' : ""}"content":[{"type":"text","text":`,
      json,
      "}]}",
    ];
  }
  const result = method === "tools/list" ? { tools } : HANDLERS[era][method]?.(params);
  if (!result) return ['"error":{"code":-32601,"message":"Method not found"}'];
  return [`"result":${JSON.stringify({ ...result, ...fields })}`];
}
