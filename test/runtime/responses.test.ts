import { expect, test } from "vitest";
import { sendIdempotentRequest } from "../../src/connections/fetch-catalog.ts";
import { createConnection } from "../../src/runtime/connection.ts";
import { resultToText } from "../../src/runtime/core/content.ts";
import { httpEndpoint } from "../../src/runtime/http.ts";
import { createProject } from "../support/project.ts";
import { connectToEntry, createVerbatimEntry, formatResponse, formatTextResult } from "../support/verbatim.ts";

const options = { timeoutMs: 5000 };
const matchError = (code, text) => ({ code, message: expect.stringContaining(text) });

test.each(["stdio", "json", "events", "sse"])(
  "over %s, a malformed response is accepted or rejected immediately",
  async (transport) => {
    const server = await connectToEntry(await createVerbatimEntry(transport));
    const callSay = (fields) => server.call("say", { wire: formatResponse(fields) }, options);
    for (const text of ["a", "x".repeat(200_000)]) {
      const content = `"content":${JSON.stringify([{ type: "text", text }])}`;
      for (const fields of [
        `${formatTextResult(text)},"error":null`,
        `"error":null,${formatTextResult(text)}`,
        `${formatTextResult(text)},"took":3`,
        `"result":{${content},"_meta":null,"structuredContent":null}`,
        `"result":{${content},"_meta":[]}`,
      ])
        expect(resultToText(await callSay(fields)), fields.replace(text, "")).toBe(text);
    }

    for (const [fields, expected] of [
      ['"result":null,"error":{"code":-1,"message":"no such row"}', matchError("tool_error", "no such row")],
      ['"error":"no such row"', matchError("tool_error", "no such row")],
      ['"error":{"code":"E_ROW","message":"no such row"}', matchError("tool_error", "E_ROW")],
      [
        '"error":{"code":-32602,"message":"Invalid","data":{"field":"zip"}}',
        matchError("tool_error", '{"field":"zip"}'),
      ],
      ['"result":"done"', matchError("outcome_unknown", '"done"')],
      ['"result":null', matchError("outcome_unknown", "not a valid response")],
      ['"result":{"content":[],"_meta":"slow"}', matchError("outcome_unknown", "not a valid response")],
      ['"result":{"content":[],"mean":NaN}', matchError("outcome_unknown", "not valid JSON")],
      [`"result":{"content":["${"x".repeat(200_000)}"],"mean":NaN}`, matchError("outcome_unknown", "not valid JSON")],
    ] as const)
      await expect(callSay(fields), fields.slice(0, 80)).rejects.toMatchObject(expected);
    expect(resultToText(await server.call("runs"))).toBe("19");
  },
);

test.each(["events", "sse"])("over %s, the first response in a message event is the result", async (transport) => {
  const server = await connectToEntry(await createVerbatimEntry(transport));
  const [first, second] = ["first", "second"].map((text) => formatResponse(formatTextResult(text)));
  for (const wire of [`${first}\n\ndata: ${second}`, `${second}\nevent: preview\n\ndata: ${first}`])
    expect(resultToText(await server.call("say", { wire }, options))).toBe("first");
});

test("an HTTP response without its JSON-RPC response fails the call immediately", async () => {
  const server = await connectToEntry(await createVerbatimEntry("json"));
  for (const [args, expected] of [
    [{ status: 202 }, matchError("outcome_unknown", "202")],
    [{ wire: "[]" }, matchError("outcome_unknown", "contains no response")],
    [
      { wire: `{"jsonrpc":"2.0","id":999,${formatTextResult("a")}}` },
      matchError("outcome_unknown", "contains no response"),
    ],
    [{ wire: '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Bad"}}' }, matchError("tool_error", "Bad")],
  ] as const)
    await expect(server.call("say", args, options)).rejects.toMatchObject(expected);
});

test.each(["stdio", "json"])("over %s, a result of 2026-07-28 is returned without validation", async (transport) => {
  const server = await connectToEntry(await createVerbatimEntry(transport, "modern"));
  for (const result of [
    { content: [{ type: "future", n: 1 }] },
    { content: [{ type: "text", text: "a", annotations: null }] },
    { structuredContent: { id: 1 } },
  ]) {
    const wire = formatResponse(`"result":${JSON.stringify({ resultType: "complete", ...result })}`);
    expect(await server.call("say", { wire }, options)).toEqual({ content: [], ...result });
  }
});

test("the shell keeps the digits of a big integer beside the structured content", async () => {
  const project = createProject();
  project.write("mcpin.json", { mcpServers: { s: await createVerbatimEntry("stdio") } });
  const wire = formatResponse('"result":{"content":[],"_meta":{"ns":1798900000123456789}}');
  const { stdout } = await project.runExpectingSuccess([
    "call",
    "s",
    "say",
    JSON.stringify({ wire }),
    "--json",
    "--no-daemon",
  ]);
  expect(stdout).toContain('"ns": 1798900000123456789');
});

test("structured content that repeats an image is shown without the base64", () => {
  const image = { type: "image", mimeType: "image/png", data: "AAAA" } as const;
  const formatResult = (structuredContent) => resultToText({ content: [image], structuredContent });
  expect(formatResult({ content: [image] })).toBe("[image/png, 3 bytes]");
  expect(formatResult({ png: "AAAA", width: 640 })).toBe(
    '[image/png, 3 bytes]\n{"png":"[image/png, 3 bytes]","width":640}',
  );
});

test("an error result contains no secret in any of its parts", async () => {
  const secret = "planted-secret";
  const entry = { ...(await createVerbatimEntry("json")), headers: { authorization: `Bearer ${secret}` } };
  const content = [
    { type: "resource", resource: { uri: "log:1", text: `rejected ${secret}` } },
    { type: "resource_link", name: "retry", uri: `app:retry?key=${secret}` },
  ];
  const wire = formatResponse(`"result":${JSON.stringify({ isError: true, content, _meta: { key: secret } })}`);
  const serialized = JSON.stringify(await (await connectToEntry(entry)).call("say", { wire }));
  expect(serialized).toContain("rejected ");
  expect(serialized).not.toContain(secret);
});

test("a request without side effects that gets no response is unreachable", async () => {
  const { url } = await createVerbatimEntry("json");
  const connection = createConnection("s", () => httpEndpoint({ url }));
  const request = sendIdempotentRequest(connection.getClient, "tools/call", {
    name: "say",
    arguments: { status: 202 },
  });
  await expect(request.finally(connection.close)).rejects.toMatchObject(matchError("unreachable", "got no response"));
});
