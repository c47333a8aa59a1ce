import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { createToolDefinition } from "../support/servers.ts";
import { createRecordingServer } from "../tools/recording-server.ts";

const TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

test("serve records each call, and passes on its client's _meta", async () => {
  const project = createProject();
  const server = createRecordingServer(project, {
    tools: [createToolDefinition("echo", { text: { type: "string" } })],
  });
  project.write("mcpin.json", { mcpServers: { notes: server.entry } });
  const { child, done } = project.start("mcpin", ["serve", "notes"], { input: null });
  const responses = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  function sendRequest(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: crypto.randomUUID(), method, params })}\n`);
    return responses.next();
  }
  const clientInfo = { name: "test", version: "1" };
  await sendRequest("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  const _meta = { traceparent: TRACEPARENT, "example.com/tenant": "acme" };
  await sendRequest("tools/call", { name: "echo", arguments: {}, _meta });
  await sendRequest("tools/call", { name: "echo", arguments: { text: 1 } });
  await sendRequest("tools/call", { name: "ecko", arguments: {} });
  await sendRequest("tools/call", { name: "echo", arguments: "text" });
  child.stdin.end();
  await done;

  expect(server.listRequests("tools/call").map((line) => JSON.parse(line).params)).toMatchObject([{ _meta }]);
  const { stdout } = await project.runExpectingSuccess(["audit", "notes", "--json"]);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { entryPoint: "serve", tool: "echo", outcome: "ok" },
    { entryPoint: "serve", tool: "echo", outcome: "usage" },
    { entryPoint: "serve", tool: "ecko", outcome: "usage" },
    { entryPoint: "serve", tool: "echo", outcome: "usage" },
  ]);
});
