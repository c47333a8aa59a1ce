import { expect, test } from "vitest";
import { estimateTokens } from "./token-cost.ts";

const address = { type: "object", properties: { street: { type: "string", description: "The street and number." } } };
const createTool = (property, keywords = {}) => ({
  name: "ship",
  inputSchema: { type: "object", properties: { from: property, to: property }, ...keywords },
});

test.each([
  ["ignores an unused definition", createTool({}, { $defs: { address } }), createTool({})],
  [
    "counts each use of a definition",
    createTool({ $ref: "#/$defs/address" }, { $defs: { address } }),
    createTool(address),
  ],
  [
    "counts a union of types as a type array",
    createTool({ anyOf: [{ type: "string" }, { type: "null" }] }),
    createTool({ type: ["string", "null"] }),
  ],
])("the token estimate %s", (_title, tool, modelTool) => {
  expect(estimateTokens([tool])).toBe(estimateTokens([modelTool]));
});

test("a tool with an invalid schema has no tokens", () => {
  expect(estimateTokens([createTool({ $ref: "#/missing" })])).toBe(0);
});
