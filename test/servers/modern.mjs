// A server of the official SDK that speaks 2026-07-28 only: `node modern.mjs [--http]`.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const recordLine = (line) => process.env.JOURNAL && appendFileSync(process.env.JOURNAL, `${line}\n`);
recordLine("start");

function createModernServer() {
  const server = new McpServer({ name: "modern", version: "1" });
  server.registerTool(
    "add",
    { inputSchema: z.object({ a: z.number(), b: z.number() }), outputSchema: z.object({ sum: z.number() }) },
    ({ a, b }) => ({ content: [{ type: "text", text: `{"sum":${a + b}}` }], structuredContent: { sum: a + b } }),
  );
  server.registerTool(
    "locate",
    { inputSchema: z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) }) },
    ({ region }) => ({ content: [{ type: "text", text: `in ${region}` }] }),
  );
  return server;
}

if (process.argv.includes("--http")) {
  const handler = createMcpHandler(createModernServer, { legacy: "reject" });
  const listener = createServer(async (request, response) => {
    const { method, headers } = request;
    recordLine(headers["mcp-method"]);
    const body = method === "POST" ? Readable.toWeb(request) : undefined;
    const webResponse = await handler.fetch(
      new Request(`http://${headers.host}${request.url}`, { method, headers, body, duplex: "half" }),
    );
    response.writeHead(webResponse.status, Object.fromEntries(webResponse.headers));
    Readable.from(webResponse.body ?? []).pipe(response);
  });
  listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));
} else {
  serveStdio(createModernServer, { legacy: "reject" });
}
