// Prints the milliseconds until tools and their schemas are ready for a prompt, with `ai` and `zod` already loaded.
// Arguments: the path of a compiled module, or `--discover` and a server's arguments.
import { pathToFileURL } from "node:url";
import { asSchema } from "ai";
import "zod";

const [first, ...args] = process.argv.slice(2);
const start = performance.now();
let client;
let tools;
if (first === "--discover") {
  const [{ createMCPClient }, { Experimental_StdioMCPTransport }] = await Promise.all([
    import("@ai-sdk/mcp"),
    import("@ai-sdk/mcp/mcp-stdio"),
  ]);
  client = await createMCPClient({
    transport: new Experimental_StdioMCPTransport({ command: process.execPath, args, stderr: "ignore" }),
  });
  tools = await client.tools();
} else {
  const module = await import(pathToFileURL(first).href);
  tools =
    module.mcpSTools ??
    Object.entries(module).flatMap(([name, createTool]) => (name.endsWith("ToolWithClient") ? createTool() : []));
}
await Promise.all(Object.values(tools).map((tool) => asSchema(tool.inputSchema).jsonSchema));
console.log(performance.now() - start);
await client?.close();
