// The overhead of stored OAuth credentials on a call, and the duration of `mcpin token`.

import { once } from "node:events";
import { createServer } from "node:http";
import { createMCPClient } from "@ai-sdk/mcp";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connect } from "mcpin";
import {
  createWorkspace,
  getBinPath,
  measureCandidates,
  measurePeakMemory,
  measureSmallCalls,
  registerCleanup,
  reportResult,
} from "../harness.mjs";
import { listenScripted } from "../listen-scripted.mjs";

const TOKEN = "a-token-for-the-benchmark";

export default async function runLoginSuite() {
  const workspace = createWorkspace();
  const { root, env } = workspace;
  const url = await listenScripted(
    workspace.createScriptedArgs("remote", { requireHeaders: { authorization: `Bearer ${TOKEN}` } }),
  );
  workspace.writeFile("mcpin.json", { mcpServers: { remote: { url } } });
  await logIn(workspace);

  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider: { token: async () => TOKEN } }));
  const library = await connect("remote", { cwd: root, env, lock: false });
  const peer = await createMCPClient({
    transport: { type: "http", url, headers: { authorization: `Bearer ${TOKEN}` } },
  });
  const peerTools = await peer.tools();
  registerCleanup(() => Promise.all([client.close(), library.close(), peer.close()]));
  const calls = await measureSmallCalls({
    bare: () => client.callTool({ name: "echo", arguments: {} }),
    peer: () => peerTools.echo.execute({}, { toolCallId: "1", messages: [] }),
    stored: () => library.call("echo"),
  });
  reportResult("signed-in call through the library", calls.stored, {
    referenceName: "the bare client with a token in memory",
    reference: calls.bare,
    maxRatio: 1.2,
  });
  reportResult("signed-in call through the library", calls.stored, {
    referenceName: "@ai-sdk/mcp with a static header",
    reference: calls.peer,
    isPeer: true,
  });

  const token = [getBinPath("mcpin"), "token", "remote"];
  const starts = await measureCandidates({
    token: () => workspace.runNode(token),
    empty: () => workspace.runNode(["-e", ""]),
  });
  reportResult("mcpin token", starts.token, {
    referenceName: "an empty Node",
    reference: starts.empty,
    peakMb: await measurePeakMemory(workspace, token),
  });
}

/** Logs in with client credentials, at an authorization server that has only a token endpoint. */
async function logIn(workspace) {
  const issuer = createServer(({ url }, response) => {
    response.writeHead(url === "/token" ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify({ access_token: TOKEN, token_type: "Bearer" }));
  });
  await once(issuer.listen(0, "127.0.0.1"), "listening");
  registerCleanup(() => issuer.close());
  const env = {
    MCP_REMOTE_OAUTH_CLIENT_ID: "bench",
    MCP_REMOTE_OAUTH_CLIENT_SECRET: "a-secret-for-the-benchmark",
    MCP_REMOTE_OAUTH_ISSUER: `http://127.0.0.1:${issuer.address().port}`,
  };
  await workspace.runNode([getBinPath("mcpin"), "login", "remote"], { env });
}
