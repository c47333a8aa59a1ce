import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { waitUntil, waitUntilExited } from "../support/shell-project.ts";
import { startReplica } from "./in-process.ts";
import {
  connectHttp,
  createServedProject,
  ENVELOPE,
  getText,
  postCall,
  postMessage,
  startHttp,
  TOKEN,
} from "./support.ts";

const INITIALIZE = {
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } },
};
const MODERN_HEADERS = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "inspect" };

async function openSession(url) {
  const response = await postMessage(url, INITIALIZE);
  await response.text();
  return { "mcp-session-id": response.headers.get("mcp-session-id") as string };
}

// `fetch` does not send a custom Host header.
async function getStatus(url, headers, body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...INITIALIZE })) {
  const allHeaders = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", ...headers };
  const [response] = await once(
    request(url, { method: "POST", headers: allHeaders, agent: false })
      .on("error", () => {})
      .end(body),
    "response",
  );
  return response.resume().statusCode;
}

test("a request needs an allowed Host and Origin, and the token; the health check needs none", async () => {
  const url = await startReplica((await createServedProject()).project, { allowedHosts: ["Mcp.example"] });
  const rows = [
    [{}, 200],
    [{ host: "mcp.example:443", origin: "https://mcp.example" }, 200],
    [{ host: "localhost:1", origin: "http://localhost:3000" }, 200],
    [{ host: "other.example" }, 403],
    [{ host: "localhost.other.example" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ origin: "http://192.0.2.1" }, 403],
    [{ origin: "null" }, 403],
    [{ authorization: "" }, 401],
    [{ authorization: TOKEN }, 401],
    [{ authorization: `Bearer ${TOKEN.toUpperCase()}` }, 401],
    [{ authorization: `Bearer ${TOKEN}x` }, 401],
    [{ "content-type": "text/plain" }, 415],
  ] as const;
  for (const [headers, status] of rows)
    expect.soft(await getStatus(url, headers), JSON.stringify(headers)).toBe(status);
  expect(await (await fetch(new URL("/health", url))).json()).toEqual({ status: "ok" });
});

test("a malformed request gets a protocol error, and affects no other client", async () => {
  const { project, events } = await createServedProject();
  const url = await startReplica(project);
  const bystander = await connectHttp(url);
  const pendingCall = bystander.call("inspect", { delayMs: 500 });
  const session = await openSession(url);
  const createCall = (params) => ({ method: "tools/call", params });
  const deepArguments = `{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  const rows: [unknown, object, number][] = [
    ["", session, -32700],
    ['{"jsonrpc":', session, -32700],
    ["null", session, -32600],
    ["[]", session, -32600],
    ['{"id":1,"method":"ping"}', session, -32600],
    [{ id: {}, method: "ping" }, session, -32600],
    [{ method: 7 }, session, -32600],
    [{ method: "ping", extra: 1 }, session, -32600],
    [{ method: "ping", params: { _meta: { progressToken: [] } } }, session, -32600],
    [{ method: "constructor" }, session, -32601],
    [createCall({}), session, -32602],
    [createCall({ name: "__proto__" }), session, -32602],
    [createCall({ name: "inspect", arguments: [] }), session, -32602],
    [
      `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"inspect","arguments":${deepArguments}}}`,
      session,
      -32603,
    ],
    [{ method: "resources/read", params: { uri: 1 } }, session, -32602],
    [{ method: "completion/complete", params: {} }, session, -32602],
    [{ method: "initialize", params: {} }, {}, -32000],
    [{ method: "ping" }, {}, -32000],
    [{ method: "ping" }, { "mcp-session-id": "unknown" }, -32000],
    [createCall({ name: "inspect" }), MODERN_HEADERS, -32602],
    [createCall({ name: "crash", _meta: ENVELOPE }), MODERN_HEADERS, -32020],
    [createCall({ name: "inspect", _meta: ENVELOPE, requestState: {} }), MODERN_HEADERS, -32602],
    [
      createCall({ name: "inspect", _meta: { ...ENVELOPE, "io.modelcontextprotocol/clientCapabilities": null } }),
      MODERN_HEADERS,
      -32602,
    ],
  ];
  for (const [index, [message, headers, code]] of rows.entries())
    expect
      .soft(await (await postMessage(url, message, headers)).json(), `row ${index}`)
      .toMatchObject({ error: { code } });
  const truncated = `POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${TOKEN}\r\ncontent-type: application/json\r\ncontent-length: 99\r\n\r\n{`;
  for (const text of ["not HTTP\r\n\r\n", truncated])
    await once(
      connect(Number(new URL(url).port), "127.0.0.1")
        .end(text)
        .resume(),
      "close",
    );

  const { pid } = (await pendingCall).structuredContent;
  expect((await bystander.call("inspect")).structuredContent.pid).toBe(pid);
  expect(events("call")).toHaveLength(2);
});

test("the headers of a 2026 call must repeat its annotated arguments", async () => {
  const url = await startReplica((await createServedProject()).project);
  const call = { name: "route", arguments: { region: "é" } };
  for (const headers of [{}, { "mcp-param-region": "us" }])
    expect(await postCall(url, call, { headers })).toMatchObject({ status: 400, error: { code: -32020 } });
  expect(getText(await (await connectHttp(url, { era: "modern" })).call(call.name, call.arguments))).toBe("é");
});

test("each limit gives a rejection that names it", async () => {
  const { project, events } = await createServedProject();
  const url = await startReplica(project);
  const expectRejection = async (response, status, limit) =>
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(limit)]);
  await expectRejection(await postMessage(url, " ".repeat(32 * 2 ** 20 + 1)), 413, "32 MiB");
  expect(await getStatus(url, { "transfer-encoding": "chunked" }, " ".repeat(33 * 2 ** 20))).toBe(413);

  const session = await openSession(url);
  for (let count = 1; count < 1000; count++) await openSession(url);
  await expectRejection(await postMessage(url, INITIALIZE), 503, "1,000 sessions");

  const slowCall = { method: "tools/call", params: { name: "inspect", arguments: { delayMs: 50_000 } } };
  const pendingCalls = Array.from({ length: 1000 }, (_, id) =>
    getStatus(url, session, JSON.stringify({ jsonrpc: "2.0", id, ...slowCall })),
  );
  await waitUntil(() => events("call").length === 1000);
  await expectRejection(await postMessage(url, { id: "next", method: "ping" }, session), 503, "1,000 requests");
  // Ending the session cancels its calls, and frees both limits.
  await fetch(url, { method: "DELETE", headers: { authorization: `Bearer ${TOKEN}`, ...session } });
  await Promise.all(pendingCalls);
  await waitUntil(() => events("cancel").length === 1000);
  expect(await getStatus(url, {})).toBe(200);
});

test("an idle session expires with its subscriptions, and one with an open stream does not", async () => {
  const { project, events } = await createServedProject();
  const url = await startReplica(project, { sessionIdleTimeoutMs: 500 });
  const listening = await connectHttp(url);
  const session = await openSession(url);
  await (
    await postMessage(url, { method: "resources/subscribe", params: { uri: "test://watched-resource" } }, session)
  ).text();
  await waitUntil(() => events("unsubscribe").length === 1);
  expect((await postMessage(url, { method: "ping" }, session)).status).toBe(404);
  await expect(listening.ping()).resolves.toEqual({});
});

test("SIGTERM completes the calls in flight and stops the servers, which never see the token", async () => {
  const { project, events } = await createServedProject();
  const { url, child, done } = await startHttp(project);
  expect(new URL(url).hostname).toBe("127.0.0.1");
  const [legacy, modern] = [await connectHttp(url), await connectHttp(url, { era: "modern" })];
  await modern.listen({ toolsListChanged: true });
  expect(getText(await legacy.call("list_environment"))).not.toContain(TOKEN);
  const pendingCalls = [legacy, modern].map((client) => client.call("inspect", { delayMs: 700 }));
  await waitUntil(() => events("call").length === 3);
  child.kill("SIGTERM");
  await delay(200);
  await expect(getStatus(url, {})).rejects.toMatchObject({ code: "ECONNREFUSED" });
  const results = await Promise.all(pendingCalls);
  expect(results.map(getText)).toEqual(Array(2).fill(expect.not.stringContaining(TOKEN)));
  expect((await done).code).toBe(0);
  expect(events("start")).toHaveLength(1);
  await waitUntilExited(results[0].structuredContent.pid);
});
