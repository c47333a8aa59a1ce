import { describe, expect, test, vi } from "vitest";
import { runAgent } from "../support/agent.ts";
import { vendorScripted } from "../support/vendored.ts";

const listCalls = (server, tool) => server.events("call").filter((call) => call.tool === tool);

describe.each([
  ["stdio", "stdio", {}],
  ["HTTP with JSON responses", "http", {}],
  ["HTTP with event streams", "http", { sse: true }],
] as const)("over %s", (_name, transport, script) => {
  test("a call that may have run is never sent again, and the next one works", async () => {
    const { server, listening, call, text } = await vendorScripted(script, transport);
    expect(await text("count")).toBe("1");
    await expect(call("rpc_error")).rejects.toMatchObject({
      code: "tool_error",
      message: expect.stringContaining("-32603"),
    });
    await expect(call("sleep", { ms: 30_000 }, { timeoutMs: 100 })).rejects.toMatchObject({
      code: "outcome_unknown",
      message: expect.stringContaining("timed out"),
    });
    expect(await text("count"), "the server's state survives a timeout").toBe("2");

    await expect(call("crash")).rejects.toMatchObject({
      code: "outcome_unknown",
      message: expect.not.stringContaining("timed out"),
    });
    if (listening) {
      await listening.done;
      await expect(call("count")).rejects.toMatchObject({ code: "unreachable" });
      await server.listen(listening.port);
    }
    expect(await text("count")).toBe("1");
    for (const tool of ["rpc_error", "sleep", "crash"]) expect(listCalls(server, tool)).toHaveLength(1);
  });

  test("values are transmitted unchanged: big integers, 20 MB, and text in any script", async () => {
    const { server, call, text } = await vendorScripted(script, transport);
    const json =
      '{"content":[],"structuredContent":{"id":9007199254740993,"list":[-12345678901234567890,1.5,"9007199254740993\\\\"],"small":9007199254740991}}';
    expect((await call("typed", { json })).structuredContent).toEqual({
      id: "9007199254740993",
      list: ["-12345678901234567890", 1.5, "9007199254740993\\"],
      small: 9007199254740991,
    });
    await expect(call("echo", { nested: [{ id: 2 ** 53 }] })).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining("2^53"),
    });
    expect(listCalls(server, "echo")).toEqual([]);
    expect(await text("wire", { id: 9007199254740993n, mole: 6.02e23 })).toContain(
      '{"id":9007199254740993,"mole":6.02e+23}',
    );
    expect(await text("large", { bytes: 20_000_000 })).toHaveLength(20_000_000);
    const unicodeText = "é😀搜\u2028".repeat(50_000);
    expect(JSON.parse(await text("echo", { unicodeText })).arguments.unicodeText).toBe(unicodeText);
  });

  test("an aborted signal rejects immediately and reaches the server", async () => {
    const { server, call } = await vendorScripted(script, transport);
    const controller = new AbortController();
    const sleeping = call("sleep", { ms: 120_000 }, { abortSignal: controller.signal });
    await vi.waitFor(() => expect(listCalls(server, "sleep")).toHaveLength(1), 10_000);
    controller.abort();
    await expect(sleeping).rejects.toMatchObject({ code: "interrupted" });
    await vi.waitFor(() => expect(server.events("cancel")).toHaveLength(1), 10_000);
  });
});

test("progress resets the timeout, and a long timeout has no shorter one inside it", async () => {
  const { server, call, text } = await vendorScripted();
  await text("count");
  expect(await text("sleep", { ms: 1500, progressEveryMs: 20 }, { timeoutMs: 1000 })).toBe("slept");

  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  try {
    const sleeping = call("sleep", { ms: 300 }, { timeoutMs: 100_000 });
    await vi.advanceTimersByTimeAsync(70_000);
    expect((await sleeping).content[0].text).toBe("slept");
  } finally {
    vi.useRealTimers();
  }
  expect(server.events("cancel")).toEqual([]);
});

test("the model gets every part of a result", async () => {
  const { tools } = await vendorScripted();
  const createReplyCall = (result) => ["reply", { result }];
  const text = (value) => ({ type: "text", text: value });
  const { outputs } = await runAgent(tools, [
    createReplyCall({ content: [text("warning: stale"), text('{"a": 1}')], structuredContent: { a: 1 } }),
    createReplyCall({ content: [text("Found one")], structuredContent: { id: 7 } }),
    createReplyCall({
      content: [
        { type: "resource_link", uri: "file:///a", name: "a" },
        { type: "resource", resource: { uri: "file:///b", text: "B" } },
        { type: "future", n: 1 },
      ],
    }),
    createReplyCall({
      content: [
        text("see"),
        { type: "resource", resource: { uri: "file:///c", mimeType: "application/pdf", blob: "AAAA" } },
      ],
    }),
    ["fail", {}],
    ["typed", { result: { content: [text("created")], structuredContent: { id: "seven" } } }],
  ]);
  expect(outputs.slice(0, 5)).toEqual([
    { type: "text", value: 'warning: stale\n{"a": 1}' },
    { type: "text", value: 'Found one\n{"id":7}' },
    { type: "text", value: '[link file:///a] a\n[resource file:///b]\nB\n{"type":"future","n":1}' },
    {
      type: "content",
      value: [text("see"), { type: "file", mediaType: "application/pdf", data: { type: "data", data: "AAAA" } }],
    },
    { type: "error-text", value: expect.stringContaining("it went wrong") },
  ]);
  expect(outputs[5]).toEqual({
    type: "error-text",
    value: expect.stringMatching(/did run.*created\n\{"id":"seven"\}/s),
  });
});

test("big integers stay distinct for an output schema, and are plain digits for a direct user of the client", async () => {
  const outputSchema = {
    type: "object",
    properties: { ids: { type: "array", items: { type: "integer" }, uniqueItems: true } },
  };
  const { call, module } = await vendorScripted({
    tools: [{ name: "typed", inputSchema: { type: "object" }, outputSchema }],
  });
  const json = '{"content":[],"structuredContent":{"ids":[9007199254740993,9007199254740995]}}';
  const expected = { structuredContent: { ids: ["9007199254740993", "9007199254740995"] } };
  expect(await call("typed", { json })).toMatchObject(expected);
  expect(await (await module.getMcpClient()).callTool({ name: "typed", arguments: { json } })).toMatchObject(expected);
});

test("a result that violates its output schema is a field of the error", async () => {
  const { call } = await vendorScripted();
  const result = { content: [], structuredContent: { id: "seven" } };
  await expect(call("typed", { result })).rejects.toMatchObject({
    code: "tool_error",
    reason: "invalid_output",
    result,
    summary: expect.not.stringContaining("seven"),
  });
});

test("after an HTTP server restarts, parallel calls get a new session and each runs once", async () => {
  const { server, listening, text } = await vendorScripted({}, "http");
  await text("echo");
  listening.child.kill();
  await listening.done;
  await server.listen(listening.port);
  expect((await Promise.all([text("count"), text("count"), text("count")])).sort()).toEqual(["1", "2", "3"]);
  expect(listCalls(server, "count")).toHaveLength(3);
});
