import { PassThrough } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { getInputHandler } from "../../src/cli/input-handler.ts";
import { runAgent } from "../support/agent.ts";
import { loadEntry } from "../support/package.ts";
import { createProject } from "../support/project.ts";
import { getOfficialServerCommand, getServerFilePath } from "../support/servers.ts";

const properties = { name: { type: "string" }, copies: { type: "integer", default: 1 } };
const elicitation = { message: "Who is it for?", requestedSchema: { type: "object", properties, required: ["name"] } };
const createAcceptingHandler = (name) => vi.fn(async () => ({ action: "accept", content: { name } }));
const parseResponse = ({ content }) => JSON.parse(content[0].text);

async function connect(
  era,
  options = {},
  [command, ...args] = [process.execPath, getServerFilePath("eliciting.mjs"), era],
) {
  const { root, env } = createProject();
  const server = await loadEntry("mcpin").connect({ name: "s", command, args }, { cwd: root, env, ...options });
  onTestFinished(() => server.close());
  await server.list();
  return server;
}

describe.each(["legacy", "modern"])("in the %s era", (era) => {
  test("the call's handler overrides the connection's, and suspends the timeout", async () => {
    const server = await connect(era, { onInput: createAcceptingHandler("connection") });
    expect(parseResponse(await server.call("ask", { question: elicitation }))).toEqual({
      action: "accept",
      content: { name: "connection", copies: 1 },
    });
    const onInput = vi.fn(() => delay(1200, { action: "decline" }));
    expect(parseResponse(await server.call("ask", { question: elicitation }, { onInput, timeoutMs: 1000 }))).toEqual({
      action: "decline",
    });
    expect(onInput.mock.calls).toMatchObject([[{ ...elicitation, server: "s" }, {}]]);

    const failed = await server.call(
      "ask",
      { question: elicitation },
      { onInput: () => Promise.reject(new Error("no window")) },
    );
    expect(failed.content).toMatchObject([
      { text: '{"action":"cancel"}' },
      { text: expect.stringContaining("no window") },
    ]);
  });

  test("an abort ends the call and cancels its elicitation", async () => {
    const server = await connect(era);
    const controller = new AbortController();
    let handlerSignal;
    const onInput = (_request, { signal }) => {
      handlerSignal = signal;
      controller.abort();
      return new Promise(() => {});
    };
    await expect(
      server.call("ask", { question: elicitation }, { onInput, abortSignal: controller.signal }),
    ).rejects.toMatchObject({
      code: "interrupted",
    });
    expect(handlerSignal.aborted).toBe(true);
  });

  test("without a handler or a terminal it is declined, and the model and the user learn why", async () => {
    const project = createProject();
    await project.runExpectingSuccess([
      "add",
      "--name",
      "s",
      "--",
      process.execPath,
      getServerFilePath("eliciting.mjs"),
      era,
    ]);
    const { outputs } = await runAgent((await project.load("mcps/s")).mcpSTools, [["ask", { question: elicitation }]]);
    expect(outputs[0].value).toMatch(/"decline".*Who is it for\?.*no onInput handler/s);
    expect(
      await project.mcpin(["call", "s", "ask", JSON.stringify({ question: elicitation }), "--no-daemon"]),
    ).toMatchObject({
      code: 0,
      stdout: '{"action":"decline"}',
      stderr: expect.stringMatching(/Who is it for\?.*no terminal/s),
    });
  });
});

test("an elicitation that may be another caller's reaches no handler", async () => {
  const server = await connect("legacy");
  const [elicitingHandler, otherHandler] = [
    createAcceptingHandler("elicitingHandler"),
    createAcceptingHandler("otherHandler"),
  ];
  const controller = new AbortController();
  const results = await Promise.all([
    server.call("ask", { silent: true, held: true, delayMs: 500 }, { onInput: otherHandler }),
    server.call("ask", { question: elicitation }, { onInput: elicitingHandler }),
  ]);
  expect(parseResponse(results[1])).toEqual({ action: "decline" });
  expect(results[1].content[1].text).toContain("does not say which call");
  expect(JSON.stringify(results[0])).not.toContain(elicitation.message);

  // This server elicits even after its call was cancelled.
  const abortedCall = server.call(
    "ask",
    { question: elicitation, held: true },
    { onInput: elicitingHandler, abortSignal: controller.signal },
  );
  await server.listLive();
  controller.abort();
  await expect(abortedCall).rejects.toMatchObject({ code: "interrupted" });
  await server.call("ask", { silent: true, delayMs: 200 }, { onInput: otherHandler });
  expect([elicitingHandler, otherHandler].flatMap((handler) => handler.mock.calls)).toEqual([]);
});

test("in the modern era, parallel callers each get their own elicitation, and a server cannot repeat a declined one", async () => {
  const server = await connect("modern");
  const results = await Promise.all(
    ["a", "b"].map((name) => server.call("ask", { question: elicitation }, { onInput: createAcceptingHandler(name) })),
  );
  expect(results.map((result) => parseResponse(result).content.name)).toEqual(["a", "b"]);
  await expect(server.call("ask", { question: elicitation, repeat: true })).rejects.toMatchObject({
    code: "tool_error",
    message: expect.stringMatching(/cannot continue.*no onInput handler/s),
  });
});

test("a modern task is polled through its elicitation to its result, its failure or its timeout", async () => {
  const server = await connect("modern", { onInput: createAcceptingHandler("Ada") });
  expect(parseResponse(await server.call("ask", { question: elicitation, task: "completed" })).content.name).toBe(
    "Ada",
  );
  await expect(server.call("ask", { question: elicitation, task: "failed" })).rejects.toMatchObject({
    code: "tool_error",
    message: expect.stringContaining("out of paper"),
  });
  await expect(
    server.call("ask", { question: elicitation, task: "unresponsive" }, { timeoutMs: 1000 }),
  ).rejects.toMatchObject({
    code: "outcome_unknown",
  });
  expect(parseResponse(await server.call("ask", { silent: true })).at(-1)).toBe("cancelled");
});

test("server-everything's tasks elicit from their own callers, and their states count as progress", async () => {
  const server = await connect("", {}, getOfficialServerCommand("everything"));
  const runResearch = async (topic) => {
    const onInput = ({ message }) => ({
      action: "accept",
      content: { interpretation: `${topic} got ${/"(\w+)"/.exec(message)?.[1]}` },
    });
    return (await server.call("simulate-research-query", { topic, ambiguous: true }, { onInput, timeoutMs: 3800 }))
      .content[0].text;
  };
  expect(await Promise.all(["one", "two"].map(runResearch))).toEqual([
    expect.stringContaining("one got one"),
    expect.stringContaining("two got two"),
  ]);
});

test("on a terminal, each kind of field is prompted until its value is valid", async () => {
  const [stdin, stderr] = [new PassThrough(), new PassThrough()];
  const { signal } = new AbortController();
  const ask = getInputHandler({ stdin, stderr, signal, terminal: { stdin: true, stderr: true } } as any);
  const fields = {
    ...properties,
    age: { type: "integer", minimum: 18 },
    agreed: { type: "boolean" },
    size: {
      type: "string",
      oneOf: [
        { const: "s", title: "Small" },
        { const: "l", title: "Large\u001b[2J" },
      ],
    },
    extras: { type: "array", items: { type: "string", enum: ["a", "b", "c"] } },
  };
  const form: any = {
    server: "s",
    message: "Order",
    requestedSchema: { ...elicitation.requestedSchema, properties: fields },
  };
  stdin.end(["y", "", "Zoë", "", "17", "1.5", "30", "maybe", "n", "2", "a, 4", "a, 3", "n", "y"].join("\r\n"));
  expect(await Promise.all([form, form, form].map((request) => ask(request, { signal })))).toEqual([
    { action: "accept", content: { name: "Zoë", age: 30, agreed: false, size: "l", extras: ["a", "c"] } },
    { action: "decline" },
    { action: "cancel" },
  ]);
  expect(String(stderr.read(stderr.readableLength))).toContain("2. Large\\u001b[2J");
});
