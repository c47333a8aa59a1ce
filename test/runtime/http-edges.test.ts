import { createServer } from "node:http";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { loadEntry } from "../support/package.ts";
import { createProject } from "../support/project.ts";
import { listenOnLoopback } from "../support/remote-server.ts";
import { createToolDefinition } from "../support/servers.ts";

const mcpin = loadEntry("mcpin");

/** Vendors a server of 2026-07-28 whose `locate` expects its region in the header that `state.header` names. */
async function vendorModern(state) {
  const server = createServer(async (request, response) => {
    const { id, method, params }: any = await json(request);
    state.methods.push(method);
    const respond = (status, body) =>
      response
        .writeHead(status, { "content-type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, ...body }));
    const sendResult = (result) =>
      respond(200, { result: { resultType: "complete", ttlMs: 0, cacheScope: "private", ...result } });
    if (method === "server/discover")
      return sendResult({ capabilities: { tools: {} }, supportedVersions: ["2026-07-28"] });
    if (method === "tools/list")
      return sendResult({
        tools: [
          createToolDefinition("locate", { region: { type: "string", "x-mcp-header": state.header } }),
          createToolDefinition("flood"),
          createToolDefinition("truncate"),
        ],
      });
    if (params.name === "flood") {
      response.writeHead(200, { "content-type": "text/event-stream" }).write("id: 1\ndata: \n\ndata: ");
      return Readable.from(Array(258).fill(Buffer.alloc(2 ** 20, "x"))).pipe(response);
    }
    if (params.name === "truncate")
      return response.socket.end(
        'HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: application/json\r\ncontent-length: 99\r\n\r\n{"jsonrpc"',
      );
    if (request.headers[`mcp-param-${state.header.toLowerCase()}`] !== params.arguments.region)
      return respond(400, { error: { code: -32020, message: "Header mismatch" } });
    return sendResult({ content: [{ type: "text", text: `run ${++state.runs}` }] });
  });
  const project = createProject();
  await project.runExpectingSuccess(["add", "--name", "s", `http://127.0.0.1:${await listenOnLoopback(server)}/mcp`]);
  return { project, ...(await project.load("mcps/s")).mcpSTools };
}

test.each(["Region", undefined])("a pinned x-mcp-header of %s that is stale costs one listing", async (header) => {
  const state = { header, methods: [], runs: 0 };
  const { locate } = await vendorModern(state);
  Object.assign(state, { header: "Location", methods: [] });
  for (const run of ["run 1", "run 2"]) expect((await locate.execute({ region: "eu" })).content[0].text).toBe(run);
  expect(state.methods).toEqual(["server/discover", "tools/call", "tools/list", "tools/call", "tools/call"]);
});

test("a message above the limit inside an event stream names the limit, and the next call works", async () => {
  const { flood, locate } = await vendorModern({ header: "Region", methods: [], runs: 0 });
  await expect(flood.execute({})).rejects.toMatchObject({
    code: "outcome_unknown",
    message: expect.stringContaining("256 MiB"),
  });
  expect((await locate.execute({ region: "eu" })).content[0].text).toBe("run 1");
});

test("a response that is shorter than its content-length means that the call may have run", async () => {
  const { project, truncate } = await vendorModern({ header: "Region", methods: [], runs: 0 });
  await expect(truncate.execute({})).rejects.toMatchObject({ code: "outcome_unknown" });
  expect(await project.mcpin(["call", "s", "truncate"])).toMatchObject({ code: 5 });
});

test.each([
  [200, "text/plain"],
  [204, "application/json"],
])("a server that responds to the version probe with an empty %i of %s gets initialize", async (status, type) => {
  const server = createServer(async (request, response) => {
    const { id, method }: any = request.method === "POST" ? await json(request) : {};
    if (method === "server/discover") return response.writeHead(status, { "content-type": type }).end();
    if (id === undefined) return response.writeHead(method ? 202 : 405).end();
    const initializeResult = {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name: "s", version: "1" },
    };
    const result = method === "initialize" ? initializeResult : { tools: [createToolDefinition("old")] };
    return response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  const { root, env } = createProject();
  const library = await mcpin.connect(`http://127.0.0.1:${await listenOnLoopback(server)}/mcp`, { cwd: root, env });
  onTestFinished(() => library.close());
  expect(await library.list()).toMatchObject({ tools: [{ name: "old" }] });
});
