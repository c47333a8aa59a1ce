// `node stdio-faults.mjs [code=N [DISCOVER]]`. With N, it rejects `initialize` with that error code. DISCOVER is its
// reaction to `server/discover`: "accept" (the default), "reject" or "exit". Its tool `log` writes log lines.
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";

const [errorCode, discoverMode = "accept"] = process.argv.slice(2);
const capabilities = { tools: {} };
const resultFields = errorCode ? { resultType: "complete", ttlMs: 0, cacheScope: "private" } : {};
const handlers = {
  initialize({ protocolVersion }) {
    if (errorCode) throw { code: Number(errorCode.slice("code=".length)), message: "Handshake rejected" };
    return { protocolVersion, capabilities, serverInfo: { name: "stdio-faults", version: "1" } };
  },
  "server/discover"() {
    if (discoverMode === "exit") process.exit(8);
    if (discoverMode === "reject") throw { code: -32601, message: "Method not found" };
    return { capabilities, supportedVersions: ["2026-07-28"] };
  },
  "tools/list": () => ({ tools: [{ name: "log", inputSchema: { type: "object", additionalProperties: true } }] }),
  "tools/call"({ arguments: { line = "", lineCount = 0, descriptor = 1 } = {} }) {
    // One system call per line, as an unbuffered logger makes.
    for (let index = 0; index < lineCount; index++) writeLine(descriptor, line);
    return { content: [{ type: "text", text: "done" }] };
  },
};

const writeLine = (descriptor, text) => writeSync(descriptor, `${text}\n`);

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  try {
    writeLine(1, JSON.stringify({ jsonrpc: "2.0", id, result: { ...handlers[method](params), ...resultFields } }));
  } catch ({ code = -32603, message }) {
    writeLine(1, JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } }));
  }
});
