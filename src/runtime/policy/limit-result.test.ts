import { expect, test } from "vitest";
import { resultToText } from "../core/content.ts";
import { McpinError } from "../errors.ts";
import { limitError, limitResult } from "./limit-result.ts";

const createText = (text) => ({ type: "text", text });
const image = { type: "image", mimeType: "image/png", data: "A".repeat(400) };

test("a result within the limit is not copied, and images do not count", () => {
  const result: any = { content: [createText("12345"), image] };
  expect(limitResult(result, 5)).toBe(result);
});

test.each([
  ["several blocks", { content: [createText("12"), createText("345"), createText("6")] }, "12\n34"],
  ["a surrogate pair at the limit", { content: [createText("1234😀")] }, "1234"],
  ["structured content", { content: [], structuredContent: { id: 123 } }, '{"id"'],
  ["a text resource", { content: [{ type: "resource", resource: { uri: "a", text: "text" } }] }, "[reso"],
  ["an encoded text file", { content: [{ ...image, mimeType: "image/svg+xml", data: btoa("<svg/>") }] }, "[imag"],
])("the limit covers %s", (_title, result: any, expectedText) => {
  const limited = limitResult(result, 5);
  expect(limited).not.toHaveProperty("structuredContent");
  expect(resultToText(limited).split("\n[The result was truncated to 5 of its ")).toEqual([
    expectedText,
    expect.any(String),
  ]);
});

test("truncation keeps images and isError, and applies to an error that quotes a result", () => {
  const result: any = { content: [createText("x".repeat(500)), image], isError: true };
  expect(limitResult(result, 5)).toMatchObject({
    isError: true,
    content: [createText("xxxxx"), image, { type: "text" }],
  });
  const error: any = limitError(new McpinError("invalid_output", resultToText(result), { result }), 5);
  expect(error).toMatchObject({ reason: "invalid_output", result: limitResult(result, 5) });
  expect(error.message).toMatch(/^x{5}\n\[The result was truncated/);
});
