// A server that misbehaves on request: `node scripted.mjs <script.json> [--http]`.
// The script is read again for each request, so a test can change a running server. Its fields:
//   tools, instructions     what it lists (default: the tools in scripted-tools.mjs)
//   pageSize, repeatCursor  how it pages
//   era: "modern"           speaks 2026-07-28 only
//   greeting, exitAtStart, silent, ignoreSigterm, grandchild   how it starts and stops
//   sse, requireHeaders     over HTTP: responds in event streams; responds with 401 without these headers
// It records its starts, calls and cancellations in `<script.json>.journal`.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { behaviours, defaultTools } from "./scripted-tools.mjs";

const [scriptPath, mode] = process.argv.slice(2);
const readScript = () => JSON.parse(readFileSync(scriptPath, "utf8"));
const recordEvent = (event) =>
  appendFileSync(`${scriptPath}.journal`, `${JSON.stringify({ pid: process.pid, ...event })}\n`);
const initialScript = readScript();

recordEvent({ event: "start" });
if (initialScript.exitAtStart) {
  process.stderr.write(`${initialScript.exitAtStart}\n`);
  process.exit(7);
}
if (initialScript.ignoreSigterm) process.on("SIGTERM", () => {});
if (initialScript.ignoreSigterm || initialScript.silent) setInterval(() => {}, 1000);
if (initialScript.grandchild) {
  const child = spawn(process.execPath, ["-e", "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"]);
  recordEvent({ event: "grandchild", pid: child.pid });
}

if (mode === "--http") {
  (await import("./scripted-http.mjs")).listen({ handleMessage, readScript, recordEvent });
} else {
  if (initialScript.greeting) process.stdout.write(initialScript.greeting);
  const lines = createInterface({ input: process.stdin });
  lines.on("line", (line) => handleMessage(line, (text) => process.stdout.write(`${text}\n`)));
  lines.on("close", () => initialScript.ignoreSigterm || process.exit());
}

async function handleMessage(line, send) {
  const { id, method, params = {} } = JSON.parse(line);
  if (method === "notifications/cancelled") recordEvent({ event: "cancel" });
  if (id === undefined || method === undefined || initialScript.silent) return;
  const notify = (name, fields) => send(JSON.stringify({ jsonrpc: "2.0", method: name, params: fields }));
  try {
    const result = await getResult(method, params, { line, notify });
    const fields = initialScript.era === "modern" ? { resultType: "complete", ttlMs: 0, cacheScope: "private" } : {};
    // A behaviour returns JSON text where JavaScript would round a number.
    const text = typeof result === "string" ? result : JSON.stringify({ ...result, ...fields });
    send(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${text}}`);
  } catch ({ code = -32603, message, data }) {
    send(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message, data } }));
  }
}

function getResult(method, params, request) {
  if (method === "tools/call") {
    recordEvent({ event: "call", tool: params.name });
    const behaviour = Object.hasOwn(behaviours, params.name) ? behaviours[params.name] : behaviours.echo;
    return behaviour(params.arguments ?? {}, { ...request, params });
  }
  const { tools = defaultTools, instructions, pageSize = tools.length, repeatCursor, era } = readScript();
  const serverDescription = { capabilities: { tools: {} }, instructions };
  if (method === "initialize" && era === "modern") {
    throw { code: -32022, message: "Unsupported protocol version", data: { supported: ["2026-07-28"] } };
  }
  if (method === "initialize") {
    return {
      ...serverDescription,
      protocolVersion: params.protocolVersion,
      serverInfo: { name: "scripted", version: "1" },
    };
  }
  if (method === "server/discover" && era === "modern")
    return { ...serverDescription, supportedVersions: ["2026-07-28"] };
  if (method !== "tools/list") throw { code: -32601, message: "Method not found" };
  const start = Number(params.cursor ?? 0);
  const next = start + pageSize < tools.length ? String(start + pageSize) : undefined;
  return { tools: tools.slice(start, start + pageSize), nextCursor: repeatCursor ? "1" : next };
}
