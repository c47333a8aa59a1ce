// `node server.mjs <name> <journal>`: its one tool records a token, waits, and responds with its name, its tenant and that token.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";

const [name, journal] = process.argv.slice(2);
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name, version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "work", inputSchema: { type: "object" } }] }),
  async "tools/call"({ arguments: { token, ms } }) {
    appendFileSync(journal, `${token}\n`);
    await delay(ms);
    return { content: [{ type: "text", text: `${name} ${process.env.TENANT} ${token}` }] };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: await methods[method](params) }));
});
