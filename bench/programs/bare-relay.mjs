// `node bare-relay.mjs <socket> <server as JSON>`: the official client behind a socket, with no config and no checks.
import { createServer } from "node:net";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

// The client leaves a listener for each HTTP request on one signal, and Node would warn of each.
process.removeAllListeners("warning");

const [path, entry] = process.argv.slice(2);
const server = JSON.parse(entry);
const client = new Client({ name: "bare", version: "1" });
await client.connect(
  server.url ? new StreamableHTTPClientTransport(new URL(server.url)) : new StdioClientTransport(server),
);

createServer((socket) =>
  socket
    .on("error", () => {})
    .once("data", async (callCount) => {
      let result;
      for (let remaining = Number(callCount); remaining > 0; remaining--)
        result = await client.callTool({ name: "echo", arguments: { text: "hello" } });
      socket.end(result.content[0].text);
    }),
).listen(path, () => console.log("listening"));
