import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readTools } from "../catalog.ts";
import { compareCatalogs, isDrift } from "./compare-catalogs.ts";
import { isSameTool } from "./same-tool.ts";

const createObjectSchema = (properties, extraKeywords = {}) => ({ type: "object", properties, ...extraKeywords });
const createTool = (fields = {}): any => ({ name: "t", inputSchema: createObjectSchema({}), ...fields });
const withInputSchema = (schema) => createTool({ inputSchema: schema });
const withArgument = (schema, extraKeywords = {}) => withInputSchema(createObjectSchema({ a: schema }, extraKeywords));
const withOutput = (schema, extraKeywords = {}) =>
  createTool({ outputSchema: createObjectSchema({ a: schema }, extraKeywords) });
const withAnnotations = (annotations) => createTool({ annotations });
const withTaskSupport = (taskSupport) => createTool({ execution: { taskSupport } });
const [stringSchema, numberSchema, nullSchema] = [{ type: "string" }, { type: "number" }, { type: "null" }];
const withDefinition = (schema, use: object = { $ref: "#/$defs/A" }) => withArgument(use, { $defs: { A: schema } });
const createTaggedSchema = (kind, extraKeywords = {}) =>
  createObjectSchema({ kind: { const: kind }, ...extraKeywords }, { required: ["kind"] });
const withRecursiveSchema = (leaf) => withDefinition(createObjectSchema({ leaf, child: { $ref: "#/$defs/A" } }));
const compareDefinitions = (before, after) => compareCatalogs({ tools: [before] }, { tools: [after] });

// biome-ignore format: one row a line
test.each([
  ["a description", createTool({ description: "a" }), createTool({ description: "b" }), "prompt changed description"],
  ["a hidden character", createTool({ description: "a" }), createTool({ description: "a\u200b" }), "prompt changed description"],
  ["a title", createTool(), createTool({ title: "T" }), "prompt added title"],
  ["an annotation's title", withAnnotations({ title: "a" }), withAnnotations({ title: "b" }), "prompt changed title"],
  ["an argument's description", withArgument(stringSchema), withArgument({ ...stringSchema, description: "x" }), "prompt added description"],
  ["a deep description", withArgument({ items: createObjectSchema({ b: { title: "x" } }) }), withArgument({ items: createObjectSchema({ b: {} }) }), "prompt removed title"],
  ["a default", withArgument({ default: 1 }), withArgument({ default: 2 }), "prompt changed default"],
  ["the order of a default", withArgument({ default: [1, 2] }), withArgument({ default: [2, 1] }), "prompt changed default"],
  ["an enum inside a default", withArgument({ default: { enum: [1, 2] } }), withArgument({ default: { enum: [2, 1] } }), "prompt changed default"],
  ["a property named required", withInputSchema(createObjectSchema({ required: { const: [1, 2] } })), withInputSchema(createObjectSchema({ required: { const: [2, 1] } })), "breaking changed const"],
  ["an unknown keyword", withArgument({}), withArgument({ "x-note": "obey" }), "prompt added x-note"],
  ["a header binding", withArgument({ "x-mcp-header": "A" }), withArgument({}), "breaking removed x-mcp-header"],
  ["an optional argument", withInputSchema(createObjectSchema({})), withArgument(stringSchema), "additive added a"],
  ["an argument named constructor", withInputSchema(createObjectSchema({})), withInputSchema(createObjectSchema({ constructor: stringSchema })), "additive added constructor"],
  ["a required argument", withInputSchema(createObjectSchema({})), withArgument(stringSchema, { required: ["a"] }), "additive added a, breaking added required"],
  ["a removed argument", withArgument(stringSchema, { required: ["a"] }), withInputSchema(createObjectSchema({})), "breaking removed a"],
  ["an argument made required", withArgument(stringSchema), withArgument(stringSchema, { required: ["a"] }), "breaking added required"],
  ["an argument made optional", withArgument(stringSchema, { required: ["a"] }), withArgument(stringSchema), "additive removed required"],
  ["another type", withArgument(stringSchema), withArgument(numberSchema), "breaking changed type"],
  ["integer to number", withArgument({ type: "integer" }), withArgument(numberSchema), "additive changed type"],
  ["number to integer", withArgument(numberSchema), withArgument({ type: "integer" }), "breaking changed type"],
  ["a type that the enum implied", withArgument({ enum: ["x"] }), withArgument({ ...stringSchema, enum: ["x"] }), "additive added type"],
  ["OpenAPI's nullable", withArgument(stringSchema), withArgument({ ...stringSchema, nullable: true }), "additive changed type"],
  ["enum values", withArgument({ enum: [1, 2] }), withArgument({ enum: [2, 3] }), "breaking removed enum, additive added enum"],
  ["a new enum", withArgument(stringSchema), withArgument({ ...stringSchema, enum: ["x"] }), "breaking added enum"],
  ["const to enum", withArgument({ const: 1 }), withArgument({ enum: [1, 2] }), "additive added enum"],
  ["a lower maximum", withArgument({ maximum: 5 }), withArgument({ maximum: 4 }), "breaking changed maximum"],
  ["a lower minimum", withArgument({ minimum: 5 }), withArgument({ minimum: 4 }), "additive changed minimum"],
  ["a bound made inclusive", withArgument({ exclusiveMinimum: 0 }), withArgument({ minimum: 0 }), "additive removed exclusiveMinimum, additive added minimum"],
  ["a new maxLength", withArgument(stringSchema), withArgument({ ...stringSchema, maxLength: 3 }), "breaking added maxLength"],
  ["a smaller multipleOf", withArgument({ multipleOf: 4 }), withArgument({ multipleOf: 2 }), "additive changed multipleOf"],
  ["a pattern", withArgument({ pattern: "a" }), withArgument({ pattern: "b" }), "breaking changed pattern"],
  ["a format", withArgument(stringSchema), withArgument({ ...stringSchema, format: "uri" }), "breaking added format"],
  ["unique items", withArgument({}), withArgument({ uniqueItems: true }), "breaking added uniqueItems"],
  ["a closed root", withArgument(stringSchema), withArgument(stringSchema, { additionalProperties: false }), "breaking added additionalProperties"],
  ["an opened root", withArgument(stringSchema), withArgument(stringSchema, { additionalProperties: true }), "additive added additionalProperties"],
  ["a reordered tuple", withArgument({ items: [stringSchema, numberSchema] }), withArgument({ items: [numberSchema, stringSchema] }), "breaking changed type, breaking changed type"],
  ["a dependency", withArgument(stringSchema), withArgument(stringSchema, { dependencies: { a: ["b"] } }), "breaking added a"],
  ["a new union member", withArgument({ anyOf: [stringSchema] }), withArgument({ anyOf: [numberSchema, stringSchema] }), "additive added 0"],
  ["a removed union member", withArgument({ anyOf: [stringSchema, numberSchema] }), withArgument({ anyOf: [stringSchema] }), "breaking removed 1"],
  ["a type that becomes a union", withArgument(stringSchema), withArgument({ anyOf: [stringSchema, nullSchema] }), "additive added 1"],
  ["a new tagged member", withArgument({ oneOf: [createTaggedSchema("x")] }), withArgument({ oneOf: [createTaggedSchema("y"), createTaggedSchema("x")] }), "additive added 0"],
  ["an overlapping oneOf member", withArgument({ oneOf: [stringSchema] }), withArgument({ oneOf: [stringSchema, { minLength: 1 }] }), "breaking added 1"],
  ["a new allOf member", withArgument({ allOf: [stringSchema, {}] }), withArgument({ allOf: [stringSchema, {}, { enum: ["x"] }] }), "breaking added 2"],
  ["more under not", withArgument({ not: { enum: [1] } }), withArgument({ not: { enum: [1, 2] } }), "breaking added enum"],
  ["less under not", withArgument({ not: { enum: [1, 2] } }), withArgument({ not: { enum: [1] } }), "additive removed enum"],
  ["a wider condition", withArgument({ if: { minimum: 2 }, else: false }), withArgument({ if: { minimum: 1 }, else: false }), "breaking changed minimum"],
  ["a definition", withDefinition({ maximum: 2 }), withDefinition({ maximum: 1 }), "breaking changed maximum"],
  ["a definition under not", withDefinition({ maximum: 2 }, { not: { $ref: "#/$defs/A" } }), withDefinition({ maximum: 1 }, { not: { $ref: "#/$defs/A" } }), "additive changed maximum"],
  ["a recursive definition", withRecursiveSchema(stringSchema), withRecursiveSchema(numberSchema), "breaking changed type"],
  ["an unresolved reference", withArgument(stringSchema), withArgument({ $ref: "#/$defs/Gone" }), "breaking malformed"],
  ["a new output schema", createTool(), withOutput(stringSchema), "additive added outputSchema"],
  ["a removed output schema", withOutput(stringSchema), createTool(), "breaking removed outputSchema"],
  ["a broken output schema", withOutput(stringSchema), withOutput({ type: "what" }), "breaking changed outputSchema"],
  ["more output values", withOutput({ enum: [1] }), withOutput({ enum: [1, 2] }), "breaking added enum"],
  ["an output made optional", withOutput(stringSchema, { required: ["a"] }), withOutput(stringSchema), "breaking removed required"],
  ["a new output field", createTool({ outputSchema: createObjectSchema({}) }), withOutput(stringSchema, { required: ["a"] }), "additive added a, additive added required"],
  ["a removed output field", withOutput(stringSchema), createTool({ outputSchema: createObjectSchema({}) }), "breaking removed a"],
  ["no longer read-only", withAnnotations({ readOnlyHint: true }), withAnnotations({ readOnlyHint: false }), "privilege changed readOnlyHint"],
  ["annotations dropped", withAnnotations({ readOnlyHint: true, openWorldHint: false }), createTool(), "privilege removed readOnlyHint, privilege removed openWorldHint"],
  ["now destructive", withAnnotations({ destructiveHint: false }), withAnnotations({}), "privilege removed destructiveHint"],
  ["now explicitly destructive", createTool(), withAnnotations({ destructiveHint: true }), "privilege added destructiveHint"],
  ["no longer idempotent", withAnnotations({ idempotentHint: true }), withAnnotations({ idempotentHint: false }), "privilege changed idempotentHint"],
  ["now read-only", createTool(), withAnnotations({ readOnlyHint: true }), "additive added readOnlyHint"],
  ["a hint that is not a boolean", withAnnotations({ readOnlyHint: true }), withAnnotations({ readOnlyHint: "true" }), "privilege changed readOnlyHint"],
  ["an unknown annotation", createTool(), withAnnotations({ spendsMoney: true }), "privilege added spendsMoney"],
  ["a task is now required", createTool(), withTaskSupport("required"), "breaking added taskSupport"],
  ["a task is now possible", withTaskSupport("forbidden"), withTaskSupport("optional"), "additive changed taskSupport"],
  ["metadata", createTool({ _meta: { v: 1 } }), createTool({ _meta: { v: 2 } }), "additive changed _meta"],
  ["an unknown field", createTool({ scopes: ["a"] }), createTool({ scopes: ["b"] }), "breaking changed scopes"],
])("drift: %s", (_name, before, after, expected) => {
  const changes = compareDefinitions(before, after);
  expect(changes.map((change) => [change.class, change.kind, ...change.path.slice(-1)].join(" ")).join(", ")).toBe(expected);
  expect(changes.every(isDrift)).toBe(true);
  expect(isSameTool(before, after)).toBe(false);
});

// biome-ignore format: one row a line
test.each([
  ["the order of keys", createTool({ title: "a", description: "b" }), createTool({ description: "b", title: "a" })],
  ["the order of properties", withInputSchema(createObjectSchema({ a: stringSchema, b: numberSchema })), withInputSchema(createObjectSchema({ b: numberSchema, a: stringSchema }))],
  ["the order of required", withArgument(stringSchema, { required: ["a", "b"] }), withArgument(stringSchema, { required: ["b", "a"] })],
  ["the order of an enum", withArgument({ enum: [1, { x: 1, y: 2 }] }), withArgument({ enum: [{ y: 2, x: 1 }, 1] })],
  ["the order of types", withArgument({ type: ["string", "null"] }), withArgument({ type: ["null", "string"] })],
  ["the order of a union", withArgument({ oneOf: [createObjectSchema({ x: stringSchema }), createObjectSchema({ x: numberSchema })] }), withArgument({ oneOf: [createObjectSchema({ x: numberSchema }), createObjectSchema({ x: stringSchema })] })],
  ["the order in a property named enum", withInputSchema(createObjectSchema({ enum: { enum: [1, 2] } })), withInputSchema(createObjectSchema({ enum: { enum: [2, 1] } }))],
  ["an empty required", withArgument(stringSchema), withArgument(stringSchema, { required: [] })],
  ["another draft", withArgument({ minimum: 0, exclusiveMinimum: true }), withArgument({ exclusiveMinimum: 0 }, { $schema: "x" })],
  ["a renamed definition", withDefinition(stringSchema), withArgument({ $ref: "#/definitions/B" }, { definitions: { B: stringSchema } })],
  ["an inlined definition", withDefinition(stringSchema, { allOf: [{ $ref: "#/$defs/A" }] }), withArgument(stringSchema)],
  ["two forms of nullable", withArgument({ type: ["string", "null"] }), withArgument({ anyOf: [stringSchema, nullSchema] })],
  ["the bounds of a safe integer", withArgument({ type: "integer" }), withArgument({ type: "integer", maximum: 2 ** 53 - 1 })],
  ["hints that repeat the default", createTool(), withAnnotations({ readOnlyHint: false, openWorldHint: true })],
  ["the default task support", createTool(), withTaskSupport("forbidden")],
])("no drift: %s", (_name, before, after) => {
  expect([...compareDefinitions(before, after), ...compareDefinitions(after, before)]).toEqual([]);
  expect(isSameTool(before, after)).toBe(true);
});

test("removed and malformed tools are drift, and added tools are not", () => {
  const [kept, removed, broken, added] = ["kept", "removed", "broken", "added"].map((name) => createTool({ name }));
  const upstream = { ...readTools([added, { name: "broken" }, kept]), instructions: "new" };
  const changes = compareCatalogs({ tools: [kept, removed, broken], instructions: "old" }, upstream);
  expect(changes).toEqual([
    { path: ["instructions"], kind: "changed", class: "prompt", before: "old", after: "new" },
    { tool: "removed", path: [], kind: "removed", class: "breaking", before: removed },
    { tool: "broken", path: [], kind: "malformed", class: "breaking", after: "it has no input schema" },
    { tool: "added", path: [], kind: "added", class: "additive", after: added },
  ]);
  expect(changes.map(isDrift)).toEqual([true, true, true, false]);
});

test("a definition with 2^2000 uses is compared once", () => {
  const createReferenceChain = (leaf) => {
    const $defs = { D2000: leaf };
    for (let index = 0; index < 2000; index++)
      $defs[`D${index}`] = createObjectSchema({
        x: { $ref: `#/$defs/D${index + 1}` },
        y: { $ref: `#/$defs/D${index + 1}` },
      });
    return withArgument({ $ref: "#/$defs/D0" }, { $defs });
  };
  expect(
    compareDefinitions(
      createReferenceChain(createObjectSchema({ z: stringSchema })),
      createReferenceChain(createObjectSchema({ z: numberSchema })),
    ),
  ).toHaveLength(1);
});

test("a value that Ajv accepted before and rejects now always causes a breaking change", async () => {
  const smallInteger = fc.integer({ min: 0, max: 3 });
  const values = [null, true, 0, 1, 2, 3, 1.5, "", "a", "ab", [], [1], [1, 1], ["a", 2], {}, { k: 1 }, { k: "a" }];
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        {},
        stringSchema,
        numberSchema,
        { type: "integer" },
        { type: ["string", "null"] },
        { uniqueItems: true },
      ),
      fc.subarray(values.slice(0, 9), { minLength: 1, maxLength: 2 }).map((enumValues) => ({ enum: enumValues })),
      fc.dictionary(fc.constantFrom("minimum", "exclusiveMinimum", "maximum", "minLength", "maxItems"), smallInteger, {
        maxKeys: 2,
        noNullPrototype: true,
      }),
      fc.dictionary(fc.constantFrom("not", "items", "contains"), tie("schema"), { maxKeys: 1, noNullPrototype: true }),
      fc
        .tuple(
          fc.constantFrom("anyOf", "oneOf", "allOf", "prefixItems"),
          fc.array(tie("schema"), { minLength: 1, maxLength: 2 }),
        )
        .map(([keyword, list]) => ({ [keyword]: list })),
    ),
  }));
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  const candidates = (await fc.sample(schema, { seed: 3, numRuns: 150 })).map((candidate: any) => {
    const validate = ajv.compile(candidate);
    return { candidate, results: values.map((value) => validate(value)) };
  });
  for (const before of candidates) {
    for (const after of candidates) {
      if (!before.results.some((valid, index) => valid && !after.results[index])) continue;
      const classes = compareDefinitions(withArgument(before.candidate), withArgument(after.candidate)).map(
        (change) => change.class,
      );
      if (!classes.includes("breaking")) expect.fail(JSON.stringify([before.candidate, after.candidate]));
    }
  }
});
