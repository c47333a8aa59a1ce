import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createProject } from "./project.ts";
import { listenOnLoopback } from "./remote-server.ts";
import { createToolDefinition } from "./servers.ts";

export const EVENT_STREAM = { "content-type": "text/event-stream" };
export const TOOL_RESULT = { content: [{ type: "text", text: "done" }] };
export const INITIALIZE_RESULT = {
  protocolVersion: "2025-11-25",
  capabilities: { tools: {} },
  serverInfo: { name: "s", version: "1" },
};

/**
 * Creates the request listener of a 2025-11-25 server with the tool `run`. `intercept` sees each exchange first, and
 * returns a truthy value if it has handled it. `method` is the JSON-RPC method, or else the HTTP method.
 */
export function createInterceptedListener(intercept, tool = createToolDefinition("run")) {
  let sessionCount = 0;
  const results = {
    initialize: INITIALIZE_RESULT,
    "tools/list": { tools: [tool] },
    "tools/call": TOOL_RESULT,
    ping: {},
  };
  return async (request, response) => {
    const { id, method = request.method, params }: any = request.method === "POST" ? await json(request) : {};
    const result = results[method];
    const serialize = (fields) => JSON.stringify({ jsonrpc: "2.0", id, ...fields });
    const respond = (fields) => response.writeHead(200, { "content-type": "application/json" }).end(serialize(fields));
    if (method === "initialize") response.setHeader("mcp-session-id", String(++sessionCount));
    if (intercept({ id, method, params, result, request, response, serialize, respond })) return;
    if (id === undefined) response.writeHead(request.method === "POST" ? 202 : 405).end();
    else respond(result ? { result } : { error: { code: -32601, message: "Method not found" } });
  };
}

/** Starts that server, and vendors it as `s` with `mcpin add`. */
export async function vendorIntercepted(intercept, tool?) {
  const port = await listenOnLoopback(createServer(createInterceptedListener(intercept, tool)));
  const project = createProject();
  const url = `http://127.0.0.1:${port}/mcp`;
  await project.runExpectingSuccess(["add", "--name", "s", url]);
  return {
    project,
    url,
    runCommand: (...flags) => project.mcpin(["call", "s", "run", "--no-daemon", ...flags]),
    /** Calls the vendored tool in a script that never closes its connection. */
    runScript: (options = {}) =>
      project.run(`import { mcpSTools } from "./mcps/s/index";
        console.log((await mcpSTools.run.execute({}, ${JSON.stringify(options)})).content[0].text);`),
  };
}
