import { join } from "node:path";
import { OpenTelemetry } from "@ai-sdk/otel";
import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { runAgent } from "../support/agent.ts";
import { createProjectWithMcpin, loadEntry } from "../support/package.ts";
import { createToolDefinition } from "../support/servers.ts";
import { createVoice, formatCommandLine, startRun } from "../support/tutti.ts";
import { createRecordingServer } from "../tools/recording-server.ts";

const mcpin = loadEntry("mcpin");
const SECRET = "secret-value-123";
const ARGUMENT = "private-argument";
const TRACE_ID = "0af7651916cd43dd8448eb211c80319c";
const TRACEPARENT = `00-${TRACE_ID}-b7ad6b7169203331-01`;

/** Registers the SDK for one test, and returns a function that lists the finished spans. */
function registerTracing() {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  onTestFinished(() => {
    for (const api of [trace, context, propagation]) api.disable();
  });
  return (scope?: string) =>
    exporter.getFinishedSpans().filter((span) => !scope || span.instrumentationScope.name === scope);
}

function createRecordingProject() {
  const project = createProjectWithMcpin();
  const tools = [createToolDefinition("echo", { text: { type: "string" }, fail: { type: "string" } })];
  const server = createRecordingServer(project, { tools });
  project.write("mcpin.json", { mcpServers: { notes: server.entry } });
  const listMetas = () => server.listRequests("tools/call").map((line) => JSON.parse(line).params._meta);
  return { project, server, listMetas };
}

const serializeSpans = (spans) =>
  JSON.stringify(
    spans.map(({ name, attributes, events, status, links }) => ({ name, attributes, events, status, links })),
  );

test("one trace runs from generateText through vendored code into the server, without a secret or an argument", async () => {
  const project = createProjectWithMcpin();
  vi.stubEnv("API_TOKEN", SECRET);
  onTestFinished(() => void vi.unstubAllEnvs());
  const args = [join(import.meta.dirname, "traced-server.mjs"), project.write("spans.jsonl", "")];
  const entry = { command: process.execPath, args, env: { API_TOKEN: "${API_TOKEN}" } };
  project.write("mcpin.json", { mcpServers: { traced: entry } });
  await project.runExpectingSuccess(["add", "traced", "-y"], { env: { API_TOKEN: SECRET } });
  const { mcpTracedTools: tools } = await project.load("mcps/traced");
  const listSpans = registerTracing();

  const calls = [
    ["echo", { text: ARGUMENT }],
    ["fail", { text: ARGUMENT }],
    ["echo", { [ARGUMENT]: 1 }],
  ];
  const { outputs } = await runAgent(tools, calls, { telemetry: { integrations: [new OpenTelemetry()] } });
  expect(outputs[1].value).toContain(ARGUMENT);

  const serverSpans = project
    .read("spans.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const sentSpans = listSpans("mcpin").filter(({ attributes }) => attributes["error.type"] !== "usage");
  expect(sentSpans.map(({ name }) => name).sort()).toEqual(["tools/call echo", "tools/call fail"]);
  for (const span of sentSpans) {
    const { traceId, spanId } = span.spanContext();
    const parent = listSpans().find((candidate) => candidate.spanContext().spanId === span.parentSpanContext.spanId);
    expect(parent.name).toBe(`execute_tool ${span.attributes["gen_ai.tool.name"]}`);
    expect(serverSpans).toContainEqual(expect.objectContaining({ name: span.name, traceId, parentSpanId: spanId }));
  }
  expect(
    new Set(
      [...sentSpans, ...listSpans().filter(({ name }) => name.startsWith("invoke_agent"))].map(
        (span) => span.spanContext().traceId,
      ),
    ).size,
  ).toBe(1);
  const failedSpan = sentSpans.find(({ name }) => name === "tools/call fail");
  expect(failedSpan).toMatchObject({ kind: SpanKind.CLIENT, status: { code: SpanStatusCode.ERROR } });
  expect(failedSpan.attributes).toEqual({
    "mcp.method.name": "tools/call",
    "mcp.protocol.version": expect.stringMatching(/^20\d\d-\d\d-\d\d$/),
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "fail",
    "error.type": "tool_error",
    "mcpin.entry_point": "vendored",
    "mcpin.server": "traced",
  });
  expect(listSpans("mcpin")).toHaveLength(3);
  expect(serializeSpans(listSpans("mcpin"))).not.toMatch(new RegExp(`${SECRET}|${ARGUMENT}`));
});

test("the library and the voice trace their calls, and pass on the trace context, baggage and further _meta", async () => {
  const { project, server, listMetas } = createRecordingProject();
  await using notes = await mcpin.connect("notes", { cwd: project.root, env: project.env });
  await notes.call("echo", {}, { _meta: { "example.com/tenant": "acme" } });
  expect(listMetas()).toEqual([{ "example.com/tenant": "acme", progressToken: expect.anything() }]);
  await expect(notes.call("echo", {}, { _meta: "acme" })).rejects.toMatchObject({ reason: "invalid_option" });

  const listSpans = registerTracing();
  const _meta = Object.freeze({ traceparent: TRACEPARENT, tracestate: "vendor=1", "example.com/tenant": "acme" });
  await notes.call("echo", {}, { _meta });
  const baggage = propagation.createBaggage({ user: { value: "42" } });
  const run = await startRun([createVoice({ server: formatCommandLine(server.command), cwd: project.root })]);
  await context.with(propagation.setBaggage(context.active(), baggage), () =>
    run.call("echo", { text: ARGUMENT, fail: "rpc" }),
  );

  const [librarySpan, voiceSpan] = listSpans("mcpin");
  const formatTraceparent = (span) => `00-${span.spanContext().traceId}-${span.spanContext().spanId}-01`;
  expect(librarySpan.parentSpanContext).toMatchObject({ traceId: TRACE_ID, spanId: "b7ad6b7169203331" });
  expect(listMetas().slice(1)).toMatchObject([
    { ..._meta, traceparent: formatTraceparent(librarySpan) },
    { traceparent: formatTraceparent(voiceSpan), baggage: "user=42" },
  ]);
  expect(librarySpan.attributes["mcpin.entry_point"]).toBe("library");
  expect(voiceSpan.attributes).toMatchObject({
    "mcpin.entry_point": "voice",
    "error.type": "-32602",
    "rpc.response.status_code": "-32602",
  });
  expect(serializeSpans(listSpans())).not.toContain(ARGUMENT);
});

test("each CLI client passes on its own TRACEPARENT to one shared server", async () => {
  const { project, server, listMetas } = createRecordingProject();
  const environments = [
    { TRACEPARENT, TRACESTATE: "vendor=1", BAGGAGE: "user=42" },
    {},
    { TRACEPARENT: "invalid", TRACESTATE: "vendor=1", MCPIN_AUDIT: "off" },
  ];
  for (const env of environments) await project.runExpectingSuccess(["call", "notes", "echo"], { env });
  expect(listMetas().map(({ progressToken: _progressToken, ...meta }) => meta)).toEqual([
    { traceparent: TRACEPARENT, tracestate: "vendor=1", baggage: "user=42" },
    {},
    {},
  ]);
  expect(server.listRequests("initialize")).toHaveLength(1);
});
