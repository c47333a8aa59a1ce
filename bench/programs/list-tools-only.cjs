// The floor of any generator: starts the server, lists its tools without a client library, and waits for it to exit.
const { spawn } = require("node:child_process");

const server = spawn(process.execPath, process.argv.slice(2), { stdio: ["pipe", "pipe", "inherit"] });
const sendMessage = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
sendMessage({ id: 1, method: "initialize", params });

process.exitCode = 1;
let line = "";
server.stdout.setEncoding("utf8").on("data", (chunk) => {
  line += chunk;
  if (!chunk.endsWith("\n")) return;
  const { id, result } = JSON.parse(line);
  line = "";
  if (id === 1) {
    sendMessage({ method: "notifications/initialized" });
    sendMessage({ id: 2, method: "tools/list" });
  } else {
    if (result.tools.length > 0) process.exitCode = 0;
    server.stdin.end();
  }
});
