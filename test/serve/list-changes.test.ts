import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { waitUntil } from "../support/shell-project.ts";
import { connectStdio } from "./support.ts";

// A 2026 server that adds a tool on each call, and reports that only to a subscription.
const SERVER = `
  const tools = [{ name: "grow", inputSchema: { type: "object" } }];
  const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
  let _meta;
  require("node:readline").createInterface(process.stdin).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const respond = (result) => send({ id, result: { resultType: "complete", ttlMs: 3600000, cacheScope: "private", ...result } });
    if (method === "server/discover") respond({ supportedVersions: ["2026-07-28"], capabilities: { tools: { listChanged: true } } });
    else if (method === "tools/list") respond({ tools });
    else if (method === "subscriptions/listen") {
      if (params.notifications.toolsListChanged) _meta = { "io.modelcontextprotocol/subscriptionId": id };
      send({ method: "notifications/subscriptions/acknowledged", params: { notifications: params.notifications, _meta } });
    } else if (method === "tools/call") {
      tools.push({ name: "added", inputSchema: { type: "object" } });
      if (_meta) send({ method: "notifications/tools/list_changed", params: { _meta } });
      respond({ content: [] });
    } else if (id !== undefined) send({ id, error: { code: -32022, message: "Unsupported protocol version", data: { supported: ["2026-07-28"], requested: params?.protocolVersion } } });
  });`;

test("a tool change of an unpinned 2026 server reaches the client", async () => {
  const project = createProject();
  project.write("server.cjs", SERVER);
  project.write("mcpin.json", { mcpServers: { s: { command: process.execPath, args: ["server.cjs"] } } });
  const client = await connectStdio(project, ["s", "--no-daemon"]);
  await client.listTools();
  await client.call("grow");
  await waitUntil(() => client.received("tools/list_changed").length > 0);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["grow", "added"]);
});
