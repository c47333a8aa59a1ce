import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as ai6 from "../../src/runtime/ai6.ts";
import * as ai7 from "../../src/runtime/ai7.ts";
import { resultToText } from "../../src/runtime/core/content.ts";
import { toModelSchema } from "../../src/runtime/schema/model-schema.ts";
import { runAgent } from "../support/agent.ts";
import { vendorScripted } from "../support/vendored.ts";

const PNG = "iVBORw0KGgo=";
const createBlob = (mimeType, content) => ({
  type: "resource",
  resource: { uri: "x:1", mimeType, blob: Buffer.from(content).toString("base64") },
});
const createImage = (mimeType, data) => ({ type: "image", mimeType, data });
const createText = (text) => ({ type: "text", text });

describe.each([
  [6, ai6, { type: "image-data", mediaType: "image/png", data: PNG }],
  [7, ai7, { type: "file", mediaType: "image/png", data: { type: "data", data: PNG } }],
])("the model's copy with ai %i", (ai, { tool, toolSchema, toModelOutput, bindArguments }, pngPart) => {
  const convertBlocks = (...content) => toModelOutput({ output: { content } });

  test.each([
    [createImage("image/svg+xml", btoa("<svg/>")), "[image/svg+xml, 6 bytes]\n<svg/>"],
    [createBlob("text/csv", "é,1"), "[text/csv, 4 bytes, x:1]\né,1"],
    [createBlob("Application/JSON", "{}"), "[Application/JSON, 2 bytes, x:1]\n{}"],
    [createBlob("text/plain; charset=latin1", [0xe9]), "[text/plain; charset=latin1, 1 bytes, x:1]\né"],
    [createBlob("text/plain", [0xff, 0xfe]), "[text/plain, 2 bytes, x:1]"],
    [createBlob("application/zip", "PK"), "[application/zip, 2 bytes, x:1]"],
    [createImage("image/tiff", "AAAA"), "[image/tiff, 3 bytes]"],
    [createImage("image/png", ""), "[image/png, 0 bytes]"],
    [createImage("image/png", "!!!!"), "[image/png, 3 bytes]"],
    [{ type: "audio", mimeType: "audio/wav", data: "AAAA" }, "[audio/wav, 3 bytes]"],
    [createText("cut \ud83d"), "cut \ufffd"],
  ])("has %j as text, like the voice's", (block, expected) => {
    expect(convertBlocks(block)).toEqual({ type: "text", value: expected });
    expect(resultToText({ content: [block] })).toBe(expected);
  });

  test.each([
    ["image/jpeg", PNG],
    ["IMAGE/PNG; q=1", PNG],
    ["application/octet-stream", PNG],
    ["image/png", "iVBORw0KGg\no"],
  ])("has the detected media type and canonical base64 for %s %j", (mimeType, data) => {
    expect(convertBlocks(createImage(mimeType, data))).toEqual({ type: "content", value: [pngPart] });
  });

  test("has no blank or ill-formed text", () => {
    expect(convertBlocks().value).toBe("(no output)");
    expect(convertBlocks(createText("\n")).value).toBe('"\\n"');
    expect(toModelOutput({ output: "\udc00" }).value).toBe("\ufffd");
    const { value } = convertBlocks(createText(" "), createText("\ud83d"), createImage("image/png", PNG));
    expect(value).toEqual([createText("\ufffd"), pngPart]);
  });

  test("has well-formed descriptions, schemas and validation errors", async () => {
    const schema = z.strictObject({ "k\ud83d": z.enum(["\ud83d", "\\ud83d😀"]).describe("\udc00") });
    const tools = { t: tool({ description: "\ud83d", inputSchema: toolSchema(schema), execute: () => "" }) };
    const { shown, outputs } = await runAgent(tools, [["t", {}]], { ai });
    expect(shown.t.description).toBe("\ufffd");
    expect(shown.t.inputSchema.properties).toEqual({
      "k\ufffd": { type: "string", enum: ["\ufffd", "\\ud83d😀"], description: "\ufffd" },
    });
    expect([outputs[0].type, outputs[0].value.isWellFormed()]).toEqual(["error-text", true]);
  });

  test("supports Mastra, which passes the output itself and requires a synchronous Standard Schema", () => {
    expect(toModelOutput({ content: [createText("a")], output: 1 })).toEqual({ type: "text", value: "a" });
    const inputSchema = toolSchema(z.strictObject({ owner: z.string(), query: z.string() }));
    const boundTool = bindArguments(tool({ inputSchema, execute: () => "" }), { owner: "acme" });
    const { jsonSchema, validate } = boundTool.inputSchema["~standard"];
    expect(jsonSchema.input().properties).toEqual({ query: { type: "string" } });
    expect(validate({ query: "q" })).toEqual({ value: { query: "q" } });
    expect(validate({ query: 1 })).toMatchObject({ issues: [{ path: ["query"] }] });
    expect(validate({ query: "q", owner: "other" })).toMatchObject({ issues: [{ code: "unrecognized_keys" }] });
  });
});

test("a lone surrogate is replaced in error messages, and preserved in the application's result", async () => {
  const { call } = await vendorScripted();
  const content = [createText("cut \ud83d")];
  expect(await call("reply", { result: { content } })).toEqual({ content });
  const expectedError = { message: expect.stringContaining("cut \ufffd"), result: { content } };
  await expect(call("reply", { result: { content, isError: true } })).rejects.toMatchObject(expectedError);
  await expect(call("typed", { result: { content } })).rejects.toMatchObject(expectedError);
});

test.each([
  [
    { type: "string", minLength: 1 },
    { properties: {}, required: [], items: {}, minimum: 0 },
  ],
  [
    { type: "array", items: {} },
    { pattern: "a", additionalProperties: false, minContains: 1 },
  ],
  [{ type: ["integer", "null"], minimum: 0 }, { maxLength: 1 }],
  [{ enum: ["a", null], maxLength: 1 }, { properties: {} }],
  [{ anyOf: [{ type: "string" }, { type: "null" }] }, { required: [], else: {} }],
  [{ minimum: 0, required: ["a"] }, {}],
])("the model's copy of %j omits the inapplicable keywords %j", (expected, inapplicableKeywords) => {
  const { properties } = toModelSchema({ properties: { value: { ...expected, ...inapplicableKeywords } } });
  expect(properties).toEqual({ value: expected });
});
