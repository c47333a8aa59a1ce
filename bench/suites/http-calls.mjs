// Compares calls over HTTP from each entry point, pinned and with the audit log on, with @ai-sdk/mcp. The floors are the
// bare official client, and a request with no client at all.
import { request } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMCPClient } from "@ai-sdk/mcp";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connect } from "mcpin";
import { McpVoice } from "mcpin/tutti";
import {
  CALLS_PER_SAMPLE,
  getBinPath,
  measureCandidates,
  registerCleanup,
  reportResult,
  repository,
  scaleCount,
  timeCalls,
} from "../harness.mjs";
import { listenScripted } from "../listen-scripted.mjs";
import { createVendoredWorkspace } from "../vendored-workspace.mjs";

const ERAS = { legacy: "2025-11-25", modern: "2026-07-28" };
const FORMS = { json: "JSON", sse: "event stream" };
const OPTIONS = { toolCallId: "1", messages: [] };
const RUN_CONTEXT = { session_id: "bench", agent_name: "bench" };
const SMALL_INPUT = { text: "hello" };
const LARGE_INPUT = { bytes: 20e6 };
const SMALL_CALL_TARGETS = { library: 1.25, voice: 1.25, "vendored code": 1 };

export default async function runHttpCallsSuite() {
  const { origin } = new URL(await listenScripted([join(repository, "bench/programs/http-server.mjs")]));
  for (const [era, version] of Object.entries(ERAS))
    for (const [form, formName] of Object.entries(FORMS)) {
      console.log(`\n### ${version}, ${formName}`);
      const url = `${origin}/${era}/${form}`;
      const workspace = await createVendoredWorkspace(() => [url]);
      const runMcpin = (args, options) => workspace.runNode([getBinPath("mcpin"), ...args], options);
      registerCleanup(() => runMcpin(["stop"]));
      const clients = await connectClients(workspace, url, version);
      await compareSmallCalls(clients);
      await compareBatch(clients.peer, runMcpin);
      await compareLargeResults(clients);
      await compareLargeCommand(workspace, url, runMcpin);
      await runMcpin(["stop"]);
    }
}

async function compareSmallCalls(clients) {
  const samplers = mapValues(clients, (call) => () => timeSmallCalls(call, CALLS_PER_SAMPLE));
  const times = await measureCandidates(samplers, { rounds: 81, warmupRounds: 60 });
  reportClients("a small call", times, (name) => SMALL_CALL_TARGETS[name]);
}

// The time of a batch of one call is subtracted, since the peer's does not include the start of a process.
async function compareBatch(peer, runMcpin) {
  const callCount = scaleCount(800, 200);
  const line = `${JSON.stringify({ server: "s", tool: "echo", arguments: SMALL_INPUT })}\n`;
  const times = await measureCandidates(
    {
      full: () => runMcpin(["batch"], { input: line.repeat(callCount + 1) }),
      single: () => runMcpin(["batch"], { input: line }),
      peer: () => timeSmallCalls(peer, callCount),
    },
    { rounds: 31, warmupRounds: 8 },
  );
  reportAgainstPeer("a small call, CLI (`batch`)", (times.full - times.single) / callCount, times.peer, 1.25);
}

async function compareLargeResults(clients) {
  const samplers = mapValues(clients, (call) => () => timeLargeCalls(call, scaleCount(5, 2)));
  const times = await measureCandidates(samplers);
  reportClients("a 20 MB result", times, (name) => (name in SMALL_CALL_TARGETS ? 1.1 : undefined));
}

// Both sides start a process that prints the result.
async function compareLargeCommand(workspace, url, runMcpin) {
  const script = workspace.writeFile(
    "peer.mjs",
    `import { createMCPClient } from "@ai-sdk/mcp";
    const client = await createMCPClient({ transport: { type: "http", url: ${JSON.stringify(url)} } });
    const { content } = await (await client.tools()).large.execute(${JSON.stringify(LARGE_INPUT)}, {});
    process.stdout.write(content[0].text);
    await client.close();`,
  );
  const times = await measureCandidates(
    {
      subject: async () =>
        assertLargeText((await runMcpin(["call", "s", "large", JSON.stringify(LARGE_INPUT)])).stdout),
      peer: async () => assertLargeText((await workspace.runNode([script])).stdout),
    },
    { rounds: 3 },
  );
  reportAgainstPeer("a 20 MB result, CLI (`call`, against a script)", times.subject, times.peer, 1.1);
}

/** Each client calls a tool and resolves to the text of its result. */
async function connectClients(workspace, url, version) {
  const { root: cwd, env } = workspace;
  const { mcpSTools } = await import(pathToFileURL(workspace.getCompiledPath("index")).href);
  const { closeMcpClient } = await import(pathToFileURL(workspace.getCompiledPath("client")).href);
  // The voice uses the process's home, and a process keeps only one audit log open.
  const library = await connect("s", { cwd, env: { ...env, MCPIN_HOME: process.env.MCPIN_HOME } });
  const voice = new McpVoice({ server: url, cwd });
  await voice.setup({ ...RUN_CONTEXT });
  const voiceTools = Object.fromEntries(voice.tools.map((tool) => [tool.name, tool]));
  const bare = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await bare.connect(new StreamableHTTPClientTransport(new URL(url)));
  const peer = await createMCPClient({ transport: { type: "http", url } });
  const peerTools = await peer.tools();
  registerCleanup(() => Promise.all([closeMcpClient(), library.close(), voice.teardown(), bare.close(), peer.close()]));
  const getText = ({ content }) => content[0].text;
  return {
    library: async (name, input) => getText(await library.call(name, input)),
    voice: async (name, input) =>
      (await voiceTools[name].execute(voiceTools[name].parameters.parse(input), RUN_CONTEXT)).content,
    "vendored code": async (name, input) =>
      getText(await mcpSTools[name].execute((await mcpSTools[name].inputSchema.validate(input)).value, OPTIONS)),
    "floor: the bare client": async (name, input) => getText(await bare.callTool({ name, arguments: input })),
    "floor: only `fetch` and `JSON.parse`": async (name, input) =>
      getText(parseResult(await (await fetch(url, createRequest(version, name, input))).text())),
    "floor: only `node:http` and `JSON.parse`": async (name, input) =>
      getText(parseResult(await postText(url, createRequest(version, name, input)))),
    peer: async (name, input) => getText(await peerTools[name].execute(input, OPTIONS)),
  };
}

/** A call with only the headers and metadata that its protocol version requires. */
function createRequest(version, name, input) {
  const isModern = version === ERAS.modern;
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": version,
    ...(isModern && { "mcp-method": "tools/call", "mcp-name": name }),
  };
  const envelope = {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const params = { name, arguments: input, ...(isModern && { _meta: envelope }) };
  return { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }) };
}

const parseResult = (body) => JSON.parse(body.slice(body.indexOf("{"))).result;
const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value)]));

function postText(url, { body, ...options }) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    const readBody = (response) =>
      response.on("data", (chunk) => chunks.push(chunk)).on("end", () => resolve(Buffer.concat(chunks).toString()));
    request(url, options, readBody).on("error", reject).end(body);
  });
}

function timeSmallCalls(call, callCount) {
  return timeCalls(() => call("echo", SMALL_INPUT), callCount, assertSmallText);
}

// A single call would pay for collecting the previous candidate's garbage, and not for its own.
function timeLargeCalls(call, callCount) {
  return timeCalls(() => call("large", LARGE_INPUT), callCount, assertLargeText);
}

function assertSmallText(text) {
  if (text !== SMALL_INPUT.text) throw new Error(`Expected "${SMALL_INPUT.text}", got: ${text}`);
}

// An error result would be timed as a very fast call.
function assertLargeText(text) {
  if (text.length < LARGE_INPUT.bytes) throw new Error(`Expected a result of 20 MB, got: ${text.slice(0, 200)}`);
}

function reportClients(label, { peer, ...times }, getMinSpeedup) {
  for (const [name, time] of Object.entries(times))
    reportAgainstPeer(`${label}, ${name}`, time, peer, getMinSpeedup(name));
}

function reportAgainstPeer(label, time, reference, minSpeedup) {
  reportResult(label, time, { referenceName: "@ai-sdk/mcp", reference, isPeer: true, minSpeedup });
}
