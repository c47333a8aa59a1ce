// `node fixture-server.mjs [SOCKET]`. With SOCKET, it listens there, and keeps doing so briefly after it is told to stop.
// Its tool creates the file `started`, then writes `line` to stdout until the file `release` exists.
import { once } from "node:events";
import { existsSync, writeFileSync, writeSync } from "node:fs";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

const [socketPath] = process.argv.slice(2);
const EXIT_DELAY_MS = 300;

const handlers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "fixture", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "run", inputSchema: { type: "object" } }] }),
  "tools/call"({ arguments: { line, started, release } }) {
    if (started) writeFileSync(started, "");
    while (release && !existsSync(release)) writeSync(1, `${line}\n`.repeat(1000));
    return { content: [{ type: "text", text: String(process.pid) }] };
  },
};

const listener = socketPath && createServer().listen(socketPath);
if (listener) await once(listener, "listening");
const scheduleExit = () => listener && setTimeout(() => listener.close(), EXIT_DELAY_MS);
if (listener) process.on("SIGTERM", scheduleExit);

createInterface({ input: process.stdin })
  .on("close", scheduleExit)
  .on("line", (text) => {
    const { id, method, params } = JSON.parse(text);
    if (id === undefined) return;
    const response = handlers[method]
      ? { result: handlers[method](params) }
      : { error: { code: -32601, message: "Method not found" } };
    writeSync(1, `${JSON.stringify({ jsonrpc: "2.0", id, ...response })}\n`);
  });
