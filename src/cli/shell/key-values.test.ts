import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readInputSchema } from "../../catalog/input-schema.ts";
import { coercePairs, splitPair } from "./key-values.ts";

const coerceValue = (property, ...texts) =>
  coercePairs(
    texts.map((text) => ["a", text]),
    readInputSchema({ inputSchema: { properties: { a: property }, $defs: { n: { type: "number" } } } }),
  ).a;
const createArraySchema = (items) => ({ type: "array", items });

test.each([
  [{ type: "string" }, ["true"], "true"],
  [{ type: ["string", "null"] }, ["null"], "null"],
  [{ type: ["string", "number"] }, ["12"], "12"],
  [{ type: ["integer", "null"] }, ["null"], null],
  [{ type: "boolean" }, ["false"], false],
  [{ type: "boolean" }, ["no"], "no"],
  [{ type: "number" }, ["-1.5e3"], -1500],
  [{ type: "number" }, [""], ""],
  [{ type: "integer" }, ["007"], "007"],
  [{ type: "integer" }, ["09007199254740993"], "09007199254740993"],
  [{ type: "integer" }, ["1e18"], 10n ** 18n],
  [{ $ref: "#/$defs/n" }, ["1.10"], 1.1],
  [{ allOf: [{ type: ["string", "number"] }, { type: "integer" }] }, ["3"], 3],
  [{ anyOf: [{ const: "auto" }, { type: "integer" }] }, ["3"], 3],
  [{ anyOf: [{ const: "auto" }, { type: "integer" }] }, ["auto"], "auto"],
  [{ enum: ["1", "2"] }, ["1"], "1"],
  [{ enum: [1, 2] }, ["1"], 1],
  [{ type: "object" }, ['{"id":9007199254740993}'], { id: 9007199254740993n }],
  [createArraySchema({ type: "string" }), ["1"], ["1"]],
  [createArraySchema({ type: "string" }), ['["a","b"]', "c"], ["a", "b", "c"]],
  [createArraySchema({ type: "string" }), ["[a,b]"], "[a,b]"],
  [createArraySchema({ type: "integer" }), ["1", "2"], [1, 2]],
  [createArraySchema({ type: "object" }), ['{"b":1}'], [{ b: 1 }]],
  [{ anyOf: [{ type: "string" }, createArraySchema({ type: "string" })] }, ["1"], "1"],
  [{ anyOf: [{ type: "string" }, createArraySchema({ type: "string" })] }, ['["1"]'], ["1"]],
  [{ anyOf: [{}, { type: "null" }] }, ['{"b":1}'], { b: 1 }],
  [{ anyOf: [createArraySchema({ type: "string" }), { type: "null" }] }, ["1"], ["1"]],
  [{}, ["12"], 12],
  [{}, ["1.10"], "1.10"],
  [{}, ["1e5"], "1e5"],
  [{}, ['"quoted"'], '"quoted"'],
  [{ pattern: "^\\d+$" }, ["12"], "12"],
])("under %j, %j is %o", (property, texts, expected) => {
  expect(coerceValue(property, ...texts)).toEqual(expected);
});

test("types come from the branches of a root, and from additionalProperties", () => {
  const branches = { anyOf: [{ properties: { a: { type: "string" } } }, { properties: { b: { type: "number" } } }] };
  expect(
    coercePairs(
      [
        ["a", "1"],
        ["b", "1"],
      ],
      branches,
    ),
  ).toEqual({ a: "1", b: 1 });
  expect(coercePairs([["a", "1"]], { additionalProperties: { type: "string" } })).toEqual({ a: "1" });
});

test("a repeated key that is not an array is rejected", () => {
  expect(() => coerceValue({ type: "string" }, "1", "2")).toThrow("given twice");
});

test("any key and any text reach a string argument unchanged", async () => {
  const key = fc
    .oneof(fc.constantFrom("__proto__", "constructor", "@type", "a.b"), fc.string({ minLength: 1 }))
    .filter((text) => !/=|@$/.test(text));
  await fc.assert(
    fc.property(key, fc.oneof(fc.string({ unit: "binary" }), fc.json()), (name, text) => {
      const pair = splitPair(`${name}=${text}`);
      expect(pair.isFile).toBe(false);
      expect(
        Object.entries(coercePairs([[pair.key, pair.text]], { properties: { [name]: { type: "string" } } })),
      ).toEqual([[name, text]]);
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test("any integer keeps its digits, with a schema or without", async () => {
  await fc.assert(
    fc.property(fc.bigInt(), fc.constantFrom({ type: "integer" }, {}), (integer, property) => {
      const value = coerceValue(property, String(integer));
      expect([typeof value === "string", String(value)]).toEqual([false, String(integer)]);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("any token under any schema gives a value or a usage error", async () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { depthSize: "small" },
      fc.record({ type: fc.constantFrom("string", "integer", "boolean", "null", "array", "object") }),
      fc.boolean(),
      fc.record({ enum: fc.array(fc.jsonValue({ maxDepth: 1 }), { minLength: 1, maxLength: 3 }) }),
      tie("schema").map(createArraySchema),
      fc.dictionary(
        fc.constantFrom("anyOf", "oneOf", "allOf"),
        fc.array(tie("schema"), { minLength: 1, maxLength: 2 }),
      ),
    ),
  }));
  const token = fc.oneof(
    fc.string(),
    fc.oneof(fc.string(), fc.json()).map((text) => `a=${text}`),
  );
  await fc.assert(
    fc.property(schema, fc.array(token, { maxLength: 2 }), (property, argv) => {
      try {
        const pairs = argv.map(splitPair).map(({ key, text }) => [key, text]);
        const args = coercePairs(pairs, readInputSchema({ inputSchema: { properties: { a: property } } }));
        expect(new Set(Object.keys(args))).toEqual(new Set(pairs.map(([key]) => key)));
      } catch (error) {
        if (error.code !== "usage") throw error;
      }
    }),
    { seed: 6, numRuns: 1000 },
  );
});
