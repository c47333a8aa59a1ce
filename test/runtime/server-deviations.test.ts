import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchCatalog } from "../../src/connections/fetch-catalog.ts";
import { invokeTool } from "../../src/runtime/call/invoke-tool.ts";
import { createConnection } from "../../src/runtime/connection.ts";
import { httpEndpoint } from "../../src/runtime/http.ts";
import { sendAsTask } from "../../src/runtime/tasks.ts";
import {
  createInterceptedListener,
  EVENT_STREAM,
  INITIALIZE_RESULT,
  TOOL_RESULT,
  vendorIntercepted,
} from "../support/intercepted-server.ts";
import { listenOnLoopback } from "../support/remote-server.ts";
import { createToolDefinition } from "../support/servers.ts";

const SUCCESS = { code: 0, stdout: expect.stringMatching(/^done\n?$/) };
const TASK_TOOL = createToolDefinition("run", {}, { execution: { taskSupport: "required" } });

async function connectIntercepted(intercept) {
  const url = `http://127.0.0.1:${await listenOnLoopback(createServer(createInterceptedListener(intercept)))}/mcp`;
  const connection = createConnection("s", () => httpEndpoint({ url }));
  onTestFinished(connection.close);
  return { ...connection, url };
}

/** Responds with HTTP 429 to every second request of each of `methods`, starting with the first. */
function createRateLimiter(...methods) {
  const limitedMethods = new Set();
  return ({ method, response }) => {
    if (!methods.includes(method) || limitedMethods.delete(method)) return false;
    limitedMethods.add(method);
    return response.writeHead(429, { "retry-after": "0" }).end();
  };
}

test.each([
  [
    "ends the event stream of server/discover without an event",
    ({ method, response }) => method === "server/discover" && response.writeHead(200, EVENT_STREAM).end(),
  ],
  [
    "leaves the event stream of server/discover silent",
    ({ method, response }) => method === "server/discover" && response.writeHead(200, EVENT_STREAM).write(":\n\n"),
  ],
  [
    "writes absent fields of the initialize result as null and []",
    ({ method, respond }) => {
      const capabilities = { logging: null, experimental: [], tools: { listChanged: null } };
      const serverInfo = { name: "s", version: "1", title: null, icons: [{ src: "data:,", sizes: null }] };
      const result = { ...INITIALIZE_RESULT, capabilities, serverInfo, instructions: null };
      return method === "initialize" && respond({ result });
    },
  ],
  [
    "omits the blank line after the last event",
    ({ result, response, serialize }) =>
      result && response.writeHead(200, EVENT_STREAM).end(`data: ${serialize({ result })}\n`),
  ],
  [
    "leaves every event stream open",
    ({ id, result, response, serialize }) => {
      const fields = result ? { result } : { error: { code: -32601, message: "Method not found" } };
      response.writeHead(200, EVENT_STREAM).write(id === undefined ? ":\n\n" : `data: ${serialize(fields)}\n\n`);
      return true;
    },
  ],
  [
    "needs its affinity cookie",
    ({ method, request, response }) => {
      if (method === "initialize") response.setHeader("set-cookie", ["node=a; Path=/; HttpOnly", "old=1; Max-Age=0"]);
      else if (request.headers["mcp-session-id"] && request.headers.cookie !== "node=a")
        return response.writeHead(404).end();
      return false;
    },
  ],
  [
    "rate-limits the handshake and the listing",
    createRateLimiter("server/discover", "initialize", "notifications/initialized", "tools/list"),
  ],
])("the command and a script succeed and exit with a server that %s", async (_name, intercept) => {
  const { runCommand, runScript } = await vendorIntercepted(intercept);
  expect(await runCommand()).toMatchObject(SUCCESS);
  expect(await runScript()).toMatchObject(SUCCESS);
});

test("an invalid initialize result is reported by field, on one line", async () => {
  let capabilities = {};
  const { project, runCommand } = await vendorIntercepted(
    ({ method, respond }) => method === "initialize" && respond({ result: { ...INITIALIZE_RESULT, capabilities } }),
  );
  capabilities = { tools: "yes" };
  const message = expect.stringMatching(/^.*initialize result is invalid \(capabilities\.tools: [^{]*\)\n?$/);
  expect(await runCommand()).toMatchObject({ code: 3, stderr: message });
  await expect((await project.load("mcps/s")).mcpSTools.run.execute({})).rejects.toMatchObject({ message });
});

test("a rate-limited call is not sent again, and its error gives the delay", async () => {
  let callCount = 0;
  const { project, runCommand } = await vendorIntercepted(
    ({ method, response }) =>
      method === "tools/call" && ++callCount && response.writeHead(429, { "retry-after": "7" }).end(),
  );
  expect(await runCommand()).toMatchObject({ code: 1, stderr: expect.stringContaining("Retry after 7 s") });
  await expect((await project.load("mcps/s")).mcpSTools.run.execute({})).rejects.toMatchObject({
    reason: "http_error",
    httpStatus: 429,
    retryAfterMs: 7000,
  });
  expect(callCount).toBe(2);
});

test.each(["server/discover", "tools/list"])("a Retry-After beyond the timeout fails %s immediately", async (name) => {
  const retryDate = new Date(Date.now() + 3_600_000).toUTCString();
  const { getClient } = await connectIntercepted(
    ({ method, response }) => method === name && response.writeHead(429, { "retry-after": retryDate }).end(),
  );
  await expect(fetchCatalog(getClient)).rejects.toMatchObject({
    httpStatus: 429,
    message: expect.stringMatching(/Retry after 3\d{3} s/),
  });
});

test("a task outlasts the timeout while its polls succeed, and survives rate-limited polls", async () => {
  const methods = [];
  const limitRate = createRateLimiter("tasks/get");
  const task = { taskId: "1", status: "working", pollInterval: 50 };
  const { runCommand, runScript } = await vendorIntercepted((exchange) => {
    const { method, respond } = exchange;
    methods.push(method);
    if (method === "tools/call") return respond({ result: { task } });
    if (method === "tasks/result") return setTimeout(respond, 2500, { result: TOOL_RESULT });
    return method === "tasks/get" && (limitRate(exchange) || respond({ result: task }));
  }, TASK_TOOL);
  expect(await runCommand("--timeout", "2")).toMatchObject(SUCCESS);
  expect(await runScript({ timeoutMs: 2000 })).toMatchObject(SUCCESS);
  expect(methods).not.toContain("tasks/cancel");
});

test("a task outlasts the timeout of an injected client too", async () => {
  let endTime = 0;
  const { url } = await connectIntercepted(({ method, respond }) => {
    if (method === "tools/call") endTime = Date.now() + 2000;
    const task = { taskId: "1", status: Date.now() < endTime ? "working" : "completed", pollInterval: 50 };
    if (method === "tasks/result")
      return setTimeout(respond, Math.max(0, endTime - Date.now()), { result: TOOL_RESULT });
    return (
      ["tools/call", "tasks/get"].includes(method) && respond({ result: method === "tasks/get" ? task : { task } })
    );
  });
  const client = new Client({ name: "application", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());
  expect(await invokeTool(() => client, "run", {}, { timeoutMs: 1500 }, { send: sendAsTask })).toEqual(TOOL_RESULT);
});

test("a listing is retried twice after HTTP 502, and a call never", async () => {
  const methods = [];
  const { getClient } = await connectIntercepted(
    ({ method, response }) => method.startsWith("tools/") && methods.push(method) && response.writeHead(502).end(),
  );
  await expect(fetchCatalog(getClient)).rejects.toMatchObject({ code: "unreachable", httpStatus: 502 });
  await expect(invokeTool(getClient, "run", {})).rejects.toMatchObject({ code: "outcome_unknown", httpStatus: 502 });
  expect(methods).toEqual(["tools/list", "tools/list", "tools/list", "tools/call"]);
});

test.each(["Session not found", "Invalid Request"])(
  'after HTTP 200 with error -32600 "%s", the next call opens a new session',
  async (message) => {
    const expiredSessions = new Set();
    let callCount = 0;
    const { project } = await vendorIntercepted(({ id, method, request, respond }) => {
      const session = request.headers["mcp-session-id"];
      if (method === "tools/call") callCount++;
      if (id !== undefined && expiredSessions.has(session)) return respond({ error: { code: -32600, message } });
      if (method === "tools/call") expiredSessions.add(session);
      return false;
    });
    const { run } = (await project.load("mcps/s")).mcpSTools;
    expect(await run.execute({})).toEqual(TOOL_RESULT);
    await expect(run.execute({})).rejects.toMatchObject({ rpcCode: -32600 });
    expect(await run.execute({})).toEqual(TOOL_RESULT);
    for (const code of [0, 1, 0]) expect(await project.mcpin(["call", "s", "run"])).toMatchObject({ code });
    expect(callCount).toBe(6);
  },
);

test("a tool's own error -32600 keeps the session, and a listing in an expired session is repeated", async () => {
  const { getClient } = await connectIntercepted(({ method, request, respond }) => {
    if (method === "tools/call") return respond({ error: { code: -32600, message: "Invalid Request" } });
    const isExpired = method === "tools/list" && request.headers["mcp-session-id"] === "1";
    return isExpired && respond({ error: { code: -32600, message: "Session not found" } });
  });
  const client = await getClient();
  await expect(invokeTool(getClient, "run", {})).rejects.toMatchObject({ rpcCode: -32600 });
  expect(await getClient()).toBe(client);
  expect(await fetchCatalog(getClient)).toMatchObject({ tools: [{ name: "run" }] });
});

test("a GET stream that ends immediately is reopened with exponential backoff", async () => {
  const timesBySession = new Map();
  const { project } = await vendorIntercepted(({ method, request, response }) => {
    if (method !== "GET") return false;
    timesBySession.getOrInsert(request.headers["mcp-session-id"], []).push(performance.now());
    return response.writeHead(200, EVENT_STREAM).end("retry: 10\n\n");
  });
  await project.runExpectingSuccess(["call", "s", "run"]);
  await (await project.load("mcps/s")).getMcpClient();
  const listLastSessions = () => [...timesBySession.values()].slice(-2);
  await vi.waitFor(
    () => expect(Math.min(...listLastSessions().map(({ length }) => length))).toBeGreaterThan(2),
    20_000,
  );
  for (const [first, second, third] of listLastSessions()) {
    expect(second - first).toBeGreaterThan(900);
    expect(third - second).toBeGreaterThan(1900);
  }
});

test("a slow server of 2026-07-28 connects, is offered no private extension, and its ttlMs is reported", async () => {
  let capabilities;
  const { getClient } = await connectIntercepted(({ method, params, response, serialize, respond }) => {
    if (method === "initialize") return respond({ error: { code: -32022, message: "Unsupported" } });
    if (method === "tools/list")
      return respond({ result: { tools: [], ...(params.cursor ? { ttlMs: 900 } : { ttlMs: 50, nextCursor: "2" }) } });
    capabilities = params._meta["io.modelcontextprotocol/clientCapabilities"];
    const result = { resultType: "complete", capabilities: { logging: null }, supportedVersions: ["2026-07-28"] };
    response.writeHead(200, EVENT_STREAM).flushHeaders();
    return setTimeout(() => response.end(`data: ${serialize({ result })}\n\n`), 2300);
  });
  expect(await fetchCatalog(getClient)).toMatchObject({ ttlMs: 50 });
  expect(Object.keys(capabilities.extensions)).toEqual(["io.modelcontextprotocol/tasks"]);
});

test("a progress notification with null fields is delivered", async () => {
  const { getClient } = await connectIntercepted(({ method, params, result, response, serialize }) => {
    if (method !== "tools/call") return false;
    const progress = { progressToken: params._meta.progressToken, progress: 1, total: null, message: null, _meta: [] };
    const notification = serialize({ id: null, method: "notifications/progress", params: progress });
    return response.writeHead(200, EVENT_STREAM).end(`data: ${notification}\n\ndata: ${serialize({ result })}\n\n`);
  });
  const onProgress = vi.fn();
  await invokeTool(getClient, "run", {}, { onProgress });
  expect(onProgress.mock.calls).toEqual([[{ progress: 1 }]]);
});

test("cookies are sent by the connection that received them only", async () => {
  const cookieHeaders = [];
  const { getClient, close } = await connectIntercepted(({ method, request, response }) => {
    if (method === "server/discover" || method === "initialize") cookieHeaders.push(request.headers.cookie);
    response.setHeader("set-cookie", "node=a");
  });
  await getClient();
  await close();
  await getClient();
  expect(cookieHeaders).toEqual([undefined, "node=a", undefined, "node=a"]);
});
