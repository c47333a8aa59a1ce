import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { invokeTool } from "../../src/runtime/call/invoke-tool.ts";
import { createConnection } from "../../src/runtime/connection.ts";
import { InFlightMap } from "../../src/runtime/core/in-flight-map.ts";
import { httpEndpoint } from "../../src/runtime/http.ts";
import { PendingRequest } from "../../src/runtime/session/pending-request.ts";
import { stdioEndpoint } from "../../src/runtime/stdio.ts";
import { createInterceptedListener, EVENT_STREAM, TOOL_RESULT } from "../support/intercepted-server.ts";
import { listenOnLoopback } from "../support/remote-server.ts";
import { createVerbatimEntry, formatResponse, formatTextResult } from "../support/verbatim.ts";

const MODERN_FIELDS = { resultType: "complete", ttlMs: 0, cacheScope: "private" };

async function connectToServer(era, onCall, options = {}) {
  const notifications = [];
  const listener = createInterceptedListener((exchange) => {
    const { method, params, respond } = exchange;
    if (method === "server/discover" && era === "modern")
      return respond({ result: { supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, ...MODERN_FIELDS } });
    if (method === "notifications/cancelled") notifications.push(params);
    return method === "tools/call" && (onCall(exchange) ?? true);
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(createServer(listener))}/mcp`;
  const connection = createConnection("s", () => httpEndpoint({ url, ...options }));
  onTestFinished(connection.close);
  return { ...connection, notifications, call: (options = {}) => invokeTool(connection.getClient, "run", {}, options) };
}

const respondWithResult = ({ respond }) => respond({ result: { ...TOOL_RESULT, resultType: "complete" } });

describe.each(["legacy", "modern"])("in the %s era", (era) => {
  test("a call has the headers and parameters that the SDK's client sends", async () => {
    const requests = [];
    const headers = { "X-Team": "a", accept: "Application/Problem+JSON", "content-type": "text/plain" };
    const { getClient } = await connectToServer(
      era,
      (exchange) => {
        const { "content-length": _length, ...otherHeaders } = exchange.request.headers;
        requests.push([otherHeaders, { ...exchange.params, _meta: { ...exchange.params._meta, progressToken: 0 } }]);
        respondWithResult(exchange);
      },
      { headers },
    );
    const params = { name: "größe", arguments: { a: 1 } };
    await invokeTool(getClient, params.name, params.arguments);
    // A header that is not a parameter's selects the SDK's transport.
    await (await getClient()).request({ method: "tools/call", params }, { headers: { "x-team": "a" } });
    expect(requests[0]).toEqual(requests[1]);
  });

  test("a redirected call is posted once to each URL", async () => {
    const paths = [];
    const { call } = await connectToServer(era, (exchange) => {
      paths.push(exchange.request.url);
      if (exchange.request.url === "/moved") respondWithResult(exchange);
      else exchange.response.writeHead(307, { location: "/moved" }).end();
    });
    expect(await call()).toEqual(TOOL_RESULT);
    expect(paths).toEqual(["/mcp", "/moved"]);
  });

  test("only valid progress is reported, and a failing handler does not fail the call", async () => {
    let callCount = 0;
    const { call } = await connectToServer(era, ({ params, response, serialize }) => {
      callCount++;
      const createEvent = (progress) =>
        JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params: { ...params._meta, progress } });
      const events = [createEvent("one"), createEvent(1), createEvent(2), serialize({ result: TOOL_RESULT })];
      response.writeHead(200, EVENT_STREAM).end(events.map((event) => `data: ${event}\n\n`).join(""));
    });
    const onProgress = vi.fn(() => {
      throw new Error("The handler failed.");
    });
    expect(await call({ onProgress })).toEqual(TOOL_RESULT);
    expect(onProgress.mock.calls.map(([{ progress }]) => progress)).toEqual([1, 2]);
    expect(callCount).toBe(1);
  });

  test.each(["abort", "close"])("%s ends a call's HTTP request", async (action) => {
    const received = Promise.withResolvers();
    const { call, close, notifications } = await connectToServer(era, received.resolve);
    const controller = new AbortController();
    const failure = call({ abortSignal: controller.signal }).catch((error) => error);
    const { id, response } = await received.promise;
    if (action === "abort") controller.abort();
    else await close();
    expect((await failure).reason).toBe(action === "abort" ? "aborted" : "connection_lost");
    await vi.waitFor(() => expect(response.destroyed).toBe(true), { timeout: 5000 });
    expect(notifications.map(({ requestId }) => requestId)).toEqual(era === "legacy" && action === "abort" ? [id] : []);
  });
});

test.each([
  [{ resultType: "other" }, 'unsupported type "other"'],
  [{ resultType: "input_required", inputRequests: {} }, "neither `inputRequests` nor `requestState`"],
])("the result %j is an unknown outcome", async (result, message) => {
  const { call } = await connectToServer("modern", ({ respond }) => respond({ result }));
  await expect(call()).rejects.toMatchObject({ code: "outcome_unknown", message: expect.stringContaining(message) });
});

test("an application's fetch can modify the headers of a call", async () => {
  const addHeader = (url, init) => {
    init.headers.set("x-tenant", "a");
    return fetch(url, init);
  };
  const { call } = await connectToServer(
    "legacy",
    ({ request, respond }) => respond({ result: { content: [], tenant: request.headers["x-tenant"] } }),
    { fetch: addHeader },
  );
  expect(await call()).toMatchObject({ tenant: "a" });
});

test("close ends the stream that a server leaves open after a call's response", async () => {
  let stream;
  const { call, close } = await connectToServer("legacy", ({ response, serialize }) => {
    stream = response.writeHead(200, EVENT_STREAM);
    stream.write(`data: ${serialize({ result: TOOL_RESULT })}\n\n`);
  });
  // The grace period cannot end the stream while its timer is a fake one.
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await call()).toEqual(TOOL_RESULT);
  await Promise.all([once(stream, "close"), close()]);
});

describe("on stdio", () => {
  const RESPONSE = formatResponse(formatTextResult("done"));
  const formatNotification = (method, params) =>
    `{"jsonrpc":"2.0","method":"notifications/${method}","params":${params}}`;

  async function connectToVerbatim() {
    const entry = await createVerbatimEntry("stdio");
    const { getClient, close } = createConnection("s", () => stdioEndpoint({ ...entry, cwd: import.meta.dirname }));
    onTestFinished(close);
    const sendLines = (lines, options = {}) => invokeTool(getClient, "say", { wire: lines.join("\n") }, options);
    return { client: await getClient(), sendLines };
  }

  test("a message with a malformed id or progress token is ignored", async () => {
    const lines = ["[$ID]", '{"toString":0}'].flatMap((id) => [
      `{"jsonrpc":"2.0","id":${id}}`,
      `{"jsonrpc":"2.0","id":${id},"result":{}}`,
      formatNotification("progress", `{"progressToken":${id},"progress":1}`),
    ]);
    const { sendLines } = await connectToVerbatim();
    expect(await sendLines([...lines, RESPONSE])).toEqual(TOOL_RESULT);
  });

  test("progress keeps its order among other notifications", async () => {
    const { client, sendLines } = await connectToVerbatim();
    const received = [];
    client.fallbackNotificationHandler = async ({ params }) => void received.push(params.data);
    const lines = [1, 2].flatMap((count) => [
      formatNotification("message", `{"level":"info","data":"log ${count}"}`),
      formatNotification("progress", `{"progressToken":$ID,"progress":${count}}`),
    ]);
    await sendLines([...lines, RESPONSE], { onProgress: ({ progress }) => received.push(progress) });
    expect(received).toEqual(["log 1", 1, "log 2", 2]);
  });

  test("calls complete under an application's fake timers", async () => {
    const { sendLines } = await connectToVerbatim();
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    expect([await sendLines([RESPONSE]), await sendLines([RESPONSE])]).toEqual([TOOL_RESULT, TOOL_RESULT]);
  });
});

test("a request keeps the process alive during an elicitation", () => {
  const countTimers = () => process.getActiveResourcesInfo().filter((type) => type === "Timeout").length;
  const initialCount = countTimers();
  const request = new PendingRequest({ name: "s", pendingRequests: new InFlightMap() }, undefined, 1000, undefined);
  request.suspendTimerFor(new AbortController());
  expect(countTimers()).toBe(initialCount + 1);
  request.end();
  expect(countTimers()).toBe(initialCount);
});
