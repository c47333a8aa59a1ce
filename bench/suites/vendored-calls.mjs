// Compares stdio calls through generated tools, validation included, with the bare official client and @ai-sdk/mcp.
import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import {
  getInstalledPath,
  isQuick,
  measureCandidates,
  measureSmallCalls,
  registerCleanup,
  reportResult,
} from "../harness.mjs";
import { createVendoredWorkspace } from "../vendored-workspace.mjs";

const OPTIONS = { toolCallId: "1", messages: [] };

export default async function runVendoredCallsSuite() {
  const everything = [getInstalledPath("@modelcontextprotocol/server-everything/dist/index.js")];
  await compareSmallCalls(
    "stdio, server-everything",
    await connectAll(() => ["--", process.execPath, ...everything]),
    "get-sum",
    { a: 1, b: 2 },
  );

  const scripted = await connectAll((workspace) => ["--", process.execPath, ...workspace.createScriptedArgs("server")]);
  await compareSmallCalls("stdio, scripted server", scripted, "echo", { text: "hello" });
  await compareLargeResults("a 2 MB result, stdio", scripted, "large", { bytes: 2e6 });
  // The peer takes seconds for each of the others.
  if (isQuick) return;
  await compareLargeResults("a 20 MB result, stdio", scripted, "large", { bytes: 20e6 }, 5);

  const files = await connectAll((workspace) => {
    workspace.writeFile("large.log", "a line of a log, 40 bytes with its end.\n".repeat(500_000));
    return [
      "--",
      process.execPath,
      getInstalledPath("@modelcontextprotocol/server-filesystem/dist/index.js"),
      workspace.root,
    ];
  });
  await compareLargeResults("a 20 MB file, server-filesystem", files, "read_text_file", { path: "large.log" }, 5);
}

async function compareLargeResults(label, clients, tool, input, minSpeedup) {
  const candidates = Object.entries(clients).map(([name, call]) => [
    name,
    async () => requireLargeResult(await call(tool, input)),
  ]);
  const times = await measureCandidates(Object.fromEntries(candidates), { rounds: minSpeedup ? 5 : 41 });
  reportResult(label, times.subject, { referenceName: "@ai-sdk/mcp", reference: times.peer, isPeer: true, minSpeedup });
  reportResult(label, times.subject, { referenceName: "the bare client", reference: times.bare });
  reportResult(label, times.subject, { referenceName: "only receiving and parsing it", reference: times.baseline });
}

// An error result would be timed as a very fast call.
function requireLargeResult({ content: [{ text }] }) {
  if (text.length < 2e6) throw new Error(`Expected a result of at least 2 MB, got: ${text.slice(0, 200)}`);
}

/** The baseline for any client: the time of the server, the pipe and one `JSON.parse`. */
function receiveAndParse(command, args) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
  registerCleanup(() => child.kill());
  const chunks = [];
  let onEnd;
  child.stdout.on("data", (chunk) => {
    chunks.push(chunk);
    if (chunk.at(-1) === 10) onEnd(JSON.parse(Buffer.concat(chunks.splice(0))).result);
  });
  return (name, input) =>
    new Promise((resolve) => {
      onEnd = resolve;
      const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } };
      child.stdin.write(`${JSON.stringify(request)}\n`);
    });
}

async function compareSmallCalls(label, { subject, bare }, tool, input) {
  const times = await measureSmallCalls({ subject: () => subject(tool, input), bare: () => bare(tool, input) });
  reportResult(`a call, ${label}`, times.subject, {
    referenceName: "the bare client",
    reference: times.bare,
    maxRatio: 1.2,
  });
}

async function connectAll(getServerArgs) {
  const workspace = await createVendoredWorkspace(getServerArgs);
  const [, command, ...args] = workspace.serverArgs;
  const { mcpSTools } = await import(pathToFileURL(workspace.getCompiledPath("index")).href);
  const { closeMcpClient } = await import(pathToFileURL(workspace.getCompiledPath("client")).href);
  const stdio = { command, args, stderr: "ignore", maxBufferSize: 2 ** 28 };
  const bare = new Client({ name: "bench", version: "1" });
  await bare.connect(new StdioClientTransport(stdio));
  const peer = await createMCPClient({ transport: new Experimental_StdioMCPTransport(stdio) });
  const peerTools = await peer.tools();
  registerCleanup(() => Promise.all([closeMcpClient(), bare.close(), peer.close()]));
  return {
    subject: async (name, input) =>
      mcpSTools[name].execute((await mcpSTools[name].inputSchema.validate(input)).value, OPTIONS),
    bare: (name, input) => bare.callTool({ name, arguments: input }),
    baseline: receiveAndParse(command, args),
    peer: (name, input) => peerTools[name].execute(input, OPTIONS),
  };
}
