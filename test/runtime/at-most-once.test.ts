import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { invokeTool } from "../../src/runtime/call/invoke-tool.ts";
import { createConnection } from "../../src/runtime/connection.ts";
import { httpEndpoint } from "../../src/runtime/http.ts";
import { createProject } from "../support/project.ts";
import { listenOnLoopback } from "../support/remote-server.ts";
import { createScriptedServer, createToolDefinition } from "../support/servers.ts";
import { connectToEntry, createVerbatimEntry, formatResponse } from "../support/verbatim.ts";

/** A server of 2026-07-28 whose results come from `getResult`. */
async function serveModern(getResult) {
  const server = createServer(async (request, response) => {
    const { id, method, params }: any = await json(request);
    const fields =
      method === "server/discover"
        ? { capabilities: { tools: {} }, supportedVersions: ["2026-07-28"] }
        : getResult(method, params);
    const result = { resultType: "complete", ttlMs: 0, cacheScope: "private", ...fields };
    response.writeHead(200, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  return { server, url: `http://127.0.0.1:${await listenOnLoopback(server)}/mcp` };
}

test("a call that crashes its server is not sent again because a later one was interrupted", async () => {
  const project = createProject();
  const scripted = createScriptedServer(project);
  const server = await connectToEntry(scripted.entry, {}, project);
  await server.call("count");
  // The first fills the pipe, so that the other two wait to be written together.
  const filler = { text: "x".repeat(4_000_000) };
  const [, crash] = await Promise.allSettled([
    server.call("count", filler),
    server.call("crash"),
    server.call("count", filler),
  ]);
  expect(scripted.events("call").filter(({ tool }) => tool === "crash")).toHaveLength(1);
  expect(crash).toMatchObject({ reason: { code: "outcome_unknown" } });
});

test("a tool's own error with status 400 or 404 is not classified as an expired session", async () => {
  const server = await connectToEntry(await createVerbatimEntry("json"));
  const wire = formatResponse('"error":{"code":-32000,"message":"The browser session has expired"}');
  for (const status of [400, 404])
    await expect(server.call("say", { status, wire })).rejects.toMatchObject({ code: "tool_error" });
  expect((await server.call("runs")).content).toMatchObject([{ text: "2" }]);
});

test("a server that stops between the rounds of a call leaves its outcome unknown", async () => {
  const elicitation = { method: "elicitation/create", params: { mode: "url", url: "https://a.test/", message: "Go" } };
  const { server, url } = await serveModern((method) =>
    method === "tools/list"
      ? { tools: [createToolDefinition("pay")] }
      : { resultType: "input_required", inputRequests: { elicitation } },
  );
  const onInput = () => new Promise((resolve) => server.close(() => resolve({ action: "accept" })));
  await expect((await connectToEntry({ url }, { onInput })).call("pay")).rejects.toMatchObject({
    code: "outcome_unknown",
  });
});

test.each([
  ["connect", "unreachable"],
  ["read", "outcome_unknown"],
])("a route that is lost on %s means %s", async (syscall, code) => {
  const { url } = await serveModern(() => ({}));
  const cause = Object.assign(new Error("no route"), { code: "EHOSTUNREACH", syscall });
  const failingFetch = (requestUrl, init) =>
    init.body.includes("tools/call")
      ? Promise.reject(new TypeError("fetch failed", { cause }))
      : fetch(requestUrl, init);
  const connection = createConnection("s", () => httpEndpoint({ url, fetch: failingFetch }));
  await expect(invokeTool(connection.getClient, "pay", {}).finally(connection.close)).rejects.toMatchObject({ code });
});

test.each([
  ["ends a list of one page", { first: [["a"], ""], "": [["a"], ""] }, ["a"]],
  ["ends a list of two pages", { first: [["a"], "2"], 2: [["b"], ""], "": [["a"], "2"] }, ["a", "b"]],
  ["leads to a further page", { first: [["a"], ""], "": [["b"], undefined] }, ["a", "b"]],
  ["leads to a last page that repeats it", { first: [["a"], ""], "": [["b"], ""] }, ["a", "b"]],
])("an empty cursor that %s lists every tool once", async (_name, pages, names) => {
  const { url } = await serveModern((_method, { cursor = "first" }) => {
    const [listed, nextCursor] = pages[cursor];
    return { tools: listed.map((name) => createToolDefinition(name)), nextCursor };
  });
  expect((await (await connectToEntry({ url })).list()).tools.map(({ name }) => name)).toEqual(names);
});
