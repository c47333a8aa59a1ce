// The pipeline of mcp-to-ai-sdk: list with the v1 client, then json-schema-to-zod and Prettier for each tool.
import { mkdir, writeFile } from "node:fs/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { jsonSchemaToZod } from "json-schema-to-zod";
import { format } from "prettier";

const client = new Client({ name: "bench", version: "1" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: process.argv.slice(2) }));
const { tools } = await client.listTools();
await client.close();

await mkdir("peer", { recursive: true });
for (const { name, description, inputSchema } of tools) {
  const source = `import { tool } from "ai"; import { z } from "zod";
    export const make = (getClient: () => Promise<Client>) => tool({
      description: ${JSON.stringify(description)},
      inputSchema: ${jsonSchemaToZod(inputSchema)},
      execute: async (args) => (await getClient()).callTool({ name: ${JSON.stringify(name)}, arguments: args }),
    });`;
  await writeFile(`peer/${name}.ts`, await format(source, { parser: "typescript" }));
}
