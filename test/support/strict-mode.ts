import { expect } from "vitest";

const SUPPORTED_KEYWORDS = [
  "type title description enum const anyOf $ref $defs properties required additionalProperties items",
  "pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems",
].flatMap((line) => line.split(" "));

/** Asserts OpenAI's documented rules for the schema of a strict tool. */
export function expectStrictSchema(schema, path = "#") {
  expect(SUPPORTED_KEYWORDS, path).toEqual(expect.arrayContaining(Object.keys(schema)));
  if (path === "#") expect([schema.type, schema.anyOf]).toEqual(["object", undefined]);
  if (schema.$ref) expect(Object.keys(schema), path).toEqual(["$ref"]);
  else expect(schema.type ?? schema.anyOf, path).toBeDefined();
  const types = [schema.type].flat();
  if (types.includes("object")) {
    expect(schema.additionalProperties, path).toBe(false);
    expect(schema.required, path).toEqual(Object.keys(schema.properties));
  }
  if (types.includes("array")) expectStrictSchema(schema.items, `${path}/items`);
  for (const keyword of ["properties", "anyOf", "$defs"]) {
    for (const [key, subschema] of Object.entries(schema[keyword] ?? {}))
      expectStrictSchema(subschema, `${path}/${keyword}/${key}`);
  }
}
