import { expect, test } from "vitest";
import { renderType } from "./type-source.ts";

const definitions = {
  Any: {},
  Color: { enum: ["red", "blue"] },
  Json: { anyOf: [{ type: "string" }, { type: "array", items: { $ref: "#/$defs/Json" } }] },
};
const scope = { getDefinition: (name) => definitions[name], getTypeName: (name) => name };
const createReference = (name) => ({ $ref: `#/$defs/${name}` });

test.each([
  [{ anyOf: [{ const: "a" }, { type: ["string", "null"] }, { type: "null" }] }, "string | null"],
  [{ type: "string", allOf: [{ enum: ["a", 1] }] }, '"a"'],
  [{ properties: { a: {}, b: false }, additionalProperties: false }, "{ a?: unknown; b?: undefined }"],
  [createReference("Color"), "Color"],
  [{ anyOf: [createReference("Any"), { type: "null" }] }, "unknown"],
  [{ anyOf: [createReference("Color"), { type: "string" }] }, "string"],
  [{ anyOf: [createReference("Json"), { const: "a" }] }, "string | Extract<Json, object>"],
])("the type of %j has no redundant member", (schema, expected) => {
  expect(renderType(schema, scope)).toBe(expected);
});
