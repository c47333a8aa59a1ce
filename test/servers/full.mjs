// A stdio server with every feature that `mcpin serve` relays: `node full.mjs legacy|modern [journal file]`.
// It has the tools, prompts and resources that the official conformance suite calls, and those of the tests of `serve`.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { prompts, readResource, resources, resourceTemplates } from "./full-content.mjs";
import { tools } from "./full-tools.mjs";

const [era, journalPath] = process.argv.slice(2);
const isModern = era === "modern";
const META = "io.modelcontextprotocol/";
const CAPABILITIES = { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {}, logging: {} };
const description = { capabilities: CAPABILITIES, instructions: "Use the test tools." };
const responseHandlers = new Map();
const subscriptions = new Map();
let sessionCapabilities;
let requestCount = 0;

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const recordEvent = (event) =>
  journalPath && appendFileSync(journalPath, `${JSON.stringify({ pid: process.pid, ...event })}\n`);
const listDefinitions = (items) =>
  Object.entries(items).map(([name, { run: _run, ...fields }]) => ({ name, description: name, ...fields }));

recordEvent({ event: "start" });
createInterface({ input: process.stdin })
  .on("line", handleLine)
  .on("close", () => process.exit());

async function handleLine(line) {
  const { id, method, params = {}, ...response } = JSON.parse(line);
  if (method === undefined) return responseHandlers.get(id)(response);
  if (method === "notifications/cancelled") recordEvent({ event: "cancel" });
  if (id === undefined) return;
  if (method === "subscriptions/listen") {
    const _meta = { [`${META}subscriptionId`]: id };
    for (const uri of params.notifications.resourceSubscriptions) subscriptions.set(uri, _meta);
    return send({
      method: "notifications/subscriptions/acknowledged",
      params: { notifications: params.notifications, _meta },
    });
  }
  try {
    const result = await getResult(method, params, line);
    send({ id, result: isModern ? { resultType: "complete", ttlMs: 0, cacheScope: "private", ...result } : result });
  } catch ({ code = -32603, message, data, inputRequired }) {
    send(
      inputRequired
        ? { id, result: { resultType: "input_required", ...inputRequired } }
        : { id, error: { code, message, data } },
    );
  }
}

function getResult(method, params, line) {
  if (method === "initialize" && isModern)
    throw { code: -32022, message: "Unsupported protocol version", data: { supported: ["2026-07-28"] } };
  const handlers = {
    initialize() {
      sessionCapabilities = params.capabilities;
      return { ...description, protocolVersion: params.protocolVersion, serverInfo: { name: "full", version: "1" } };
    },
    "server/discover": () => ({ ...description, supportedVersions: ["2026-07-28"] }),
    "tools/list": () => ({
      tools: listDefinitions(tools).map((tool) => ({ inputSchema: { type: "object" }, ...tool })),
    }),
    "tools/call"() {
      recordEvent({
        event: "call",
        tool: params.name,
        arguments: params.arguments,
        isRetry: "inputResponses" in params,
      });
      return tools[params.name].run(params.arguments, createContext(params, line));
    },
    "prompts/list": () => ({ prompts: listDefinitions(prompts) }),
    "prompts/get": () => prompts[params.name].run(params.arguments, createContext(params, line)),
    "resources/list": () => ({ resources }),
    "resources/templates/list": () => ({ resourceTemplates }),
    "resources/read": () => readResource(params.uri),
    "resources/subscribe": () => subscriptions.set(params.uri, undefined) && {},
    "resources/unsubscribe"() {
      recordEvent({ event: "unsubscribe" });
      subscriptions.delete(params.uri);
      return {};
    },
    "completion/complete": () => ({
      completion: { values: [`${params.ref.name ?? params.ref.uri}:${params.argument.value}`] },
    }),
    "logging/setLevel"() {
      recordEvent({ event: "level", level: params.level });
      return {};
    },
  };
  if (!handlers[method]) throw { code: -32601, message: "Method not found" };
  return handlers[method]();
}

function createContext({ _meta = {}, inputResponses = {}, requestState }, line) {
  const state = JSON.parse(requestState ?? "{}");
  return {
    line,
    meta: _meta,
    capabilities: isModern ? _meta[`${META}clientCapabilities`] : sessionCapabilities,
    sendProgress: (progress) =>
      send({ method: "notifications/progress", params: { progressToken: _meta.progressToken, progress, total: 100 } }),
    sendLog(level, data) {
      if (!isModern || _meta[`${META}logLevel`]) send({ method: "notifications/message", params: { level, data } });
    },
    sendUpdates() {
      for (const [uri, _meta] of subscriptions)
        send({ method: "notifications/resources/updated", params: { uri, _meta } });
    },
    /** Resolves to the responses to `inputRequests`, by key. In the modern era the request state holds the earlier ones. */
    async requestInput(inputRequests) {
      const keys = Object.keys(inputRequests);
      if (!isModern)
        return Object.fromEntries(
          await Promise.all(keys.map(async (key) => [key, await sendRequest(inputRequests[key])])),
        );
      for (const key of keys) if (typeof inputResponses[key] === "object") state[key] ??= inputResponses[key];
      if (keys.every((key) => state[key])) return state;
      throw { inputRequired: { inputRequests, requestState: JSON.stringify(state) } };
    },
  };
}

function sendRequest(request) {
  const id = `request-${++requestCount}`;
  send({ id, ...request });
  return new Promise((resolve, reject) =>
    responseHandlers.set(id, ({ result, error }) => (error ? reject(error) : resolve(result))),
  );
}
