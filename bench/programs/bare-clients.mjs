// The daemon's memory baseline: `node bare-clients.mjs <count> <server args...>` holds `count` official clients.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [count, ...args] = process.argv.slice(2);
const clients = [];
for (let index = 0; index < Number(count); index++) {
  const client = new Client({ name: "bare", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  await client.listTools();
  await client.callTool({ name: "echo", arguments: {} });
  clients.push(client);
}
console.log(process.memoryUsage.rss());
await Promise.all(clients.map((client) => client.close()));
