// A server with the SDK's own OpenTelemetry instrumentation: `node traced-server.mjs <file>` appends its spans to the file.
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { z } from "zod";

// Written at the start, so that a span is in the file before its response is sent.
const processor = {
  onStart(span) {
    const fields = { name: span.name, ...span.spanContext(), parentSpanId: span.parentSpanContext?.spanId };
    appendFileSync(process.argv[2], `${JSON.stringify(fields)}\n`);
  },
  onEnd() {},
};
new NodeTracerProvider({ spanProcessors: [processor] }).register();

const server = new McpServer({ name: "traced", version: "1" }, { openTelemetry: true });
const inputSchema = z.object({ text: z.string() });
server.registerTool("echo", { inputSchema }, (_input, { mcpReq }) => ({
  content: [{ type: "text", text: JSON.stringify(mcpReq._meta) }],
}));
server.registerTool("fail", { inputSchema }, ({ text }) => {
  throw new Error(`${text} is not allowed with ${process.env.API_TOKEN}`);
});
await server.connect(new StdioServerTransport());
