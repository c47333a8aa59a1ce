import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { runAgent } from "../support/agent.ts";
import { vendorSchemas } from "../support/generated-schemas.ts";
import { compileWithAjv, createSeededRandom, sampleValue } from "../support/schema-oracle.ts";
import { createToolDefinition } from "../support/servers.ts";
import { vendorScripted } from "../support/vendored.ts";

const seed = Number(process.env.SEED ?? 1);
const createPartialRecord = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const mergeRecords = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
const withLowProbability = (part) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant({}) }, { weight: 1, arbitrary: part });
const pickOneKey = (fields) =>
  fc.oneof(...Object.entries<any>(fields).map(([key, value]) => value.map((item) => ({ [key]: item }))));

const count = fc.nat(3);
const bound = fc.constantFrom(-1, 0, 1, 1.5, 4, 7);
const key = fc.constantFrom("a", "b", "a-b", "extra_key", "2");
const value = fc.constantFrom(null, true, 0, 7, 1.5, "", "a", "ab", [], { a: 1 });
const typeName = fc.constantFrom("string", "number", "integer", "boolean", "null", "array", "object");
const reference = fc.constantFrom({ $ref: "#/$defs/A" }, { $ref: "#/$defs/B" });

const { schema } = fc.letrec((tie) => {
  const subschema = fc.oneof(
    { depthIdentifier: "schema", maxDepth: 3 },
    typeName.map((type) => ({ type })),
    tie("schema"),
    tie("schema"),
  );
  // References occur only in a property or an item, so that no cycle applies to the same value.
  const member = fc.oneof(
    subschema,
    subschema,
    subschema,
    fc.boolean(),
    mergeRecords(reference, withLowProbability(fc.constant({ description: "d" }))),
  );
  const list = fc.array(subschema, { minLength: 1, maxLength: 3 });
  const keywords = {
    string: createPartialRecord({
      minLength: count,
      maxLength: count,
      pattern: fc.constantFrom("^a", "^\\d+$", "a/b|.{2}"),
      format: fc.constant("uri"),
    }),
    number: mergeRecords(
      createPartialRecord({ minimum: bound, exclusiveMaximum: bound }),
      withLowProbability(pickOneKey({ exclusiveMinimum: bound, maximum: bound, multipleOf: fc.constantFrom(2, 0.5) })),
    ),
    array: mergeRecords(
      createPartialRecord({ items: member, minItems: count, maxItems: count }),
      withLowProbability(pickOneKey({ uniqueItems: fc.boolean(), prefixItems: list, contains: member })),
    ),
    object: mergeRecords(
      createPartialRecord({
        properties: fc.dictionary(key, member, { maxKeys: 3, noNullPrototype: true }),
        required: fc.uniqueArray(key, { maxLength: 2 }),
        additionalProperties: member,
      }),
      withLowProbability(
        pickOneKey({
          patternProperties: member.map((item) => ({ "^a": item })),
          minProperties: count,
          propertyNames: fc.constant({ maxLength: 1 }),
          dependentRequired: fc.constant({ a: ["b"] }),
        }),
      ),
    ),
  };
  const withType = (type, typeKeywords) =>
    mergeRecords(fc.constantFrom({ type }, { type }, { type }, { type: [type, "null"] }, {}), typeKeywords);
  const combinator = pickOneKey({
    anyOf: list,
    oneOf: list,
    allOf: list,
    not: subschema,
    enum: fc.uniqueArray(value, { minLength: 1, maxLength: 3 }),
    const: value,
  });
  const base = fc.oneof(
    ...Object.entries(keywords).map(([type, typeKeywords]) => withType(type, typeKeywords)),
    withType("object", keywords.object),
    withType("integer", keywords.number),
    mergeRecords(
      fc.uniqueArray(typeName, { minLength: 2, maxLength: 3 }).map((type) => ({ type })),
      keywords.string,
      withLowProbability(keywords.number),
    ),
    combinator,
  );
  return {
    schema: mergeRecords(
      base,
      withLowProbability(combinator),
      withLowProbability(fc.record({ if: subschema, else: subschema })),
      withLowProbability(pickOneKey({ default: value, title: fc.constant("t") })),
    ),
  };
});

test("any schema compiles, agrees with Ajv, changes no value, and is shown as an equivalent schema", async () => {
  const schemas = await fc.sample(mergeRecords(schema, fc.record({ $defs: fc.record({ A: schema, B: schema }) })), {
    seed,
    numRuns: 150,
  });
  const inputSchemas = await vendorSchemas(schemas);
  const random = createSeededRandom(seed);
  const metaschema = new Ajv2020();
  let acceptedCount = 0;
  for (const [index, original] of schemas.entries()) {
    const shown = await inputSchemas[index].jsonSchema;
    const failureContext = `${JSON.stringify(original)}\nshown as ${JSON.stringify(shown)}`;
    expect(metaschema.validateSchema(shown), failureContext).toBe(true);
    const [validateOriginal, validateShown] = [original, shown].map(compileWithAjv);
    for (let round = 0; round < 30; round++) {
      const input = { value: sampleValue(original, random, [0, 0.1, 0.4][round % 3], original, 1) };
      const result = await inputSchemas[index].validate(structuredClone(input));
      const expected = validateOriginal(input.value);
      expect([result.success, validateShown(input)], `${JSON.stringify(input)} against ${failureContext}`).toEqual([
        expected,
        expected,
      ]);
      if (expected) expect(result.value).toEqual(input);
      acceptedCount += Number(expected);
    }
  }
  expect(acceptedCount).toBeGreaterThan(schemas.length * 5);
});

const specialToken = fc.constantFrom(
  "\\",
  "`",
  "${",
  "}",
  "*/",
  '"',
  "'",
  "\n",
  "\r",
  "\t",
  " ",
  "\u2028",
  "\u202e",
  "\u0000",
  "\ud800",
  "\u{e0041}",
  "<<<<<<< ",
  "../",
  "__proto__",
  "A",
  "a",
  "-",
  ".",
  "1",
);
const text = fc.string({
  unit: fc.oneof(specialToken, specialToken, fc.string({ unit: "binary", minLength: 1, maxLength: 1 })),
  minLength: 1,
  maxLength: 12,
});

test("any name gets its own file, export and safe key, and any text reaches the model unchanged", async () => {
  const names = [
    ...new Set(
      await fc.sample(fc.oneof(text, fc.stringMatching(/^[aAb1_.-]{1,3}$/), fc.stringMatching(/^a{62,66}[b.]$/)), {
        seed,
        numRuns: 150,
      }),
    ),
  ];
  const texts = await fc.sample(text, { seed, numRuns: names.length });
  const createDefinition = (name, sample) =>
    createToolDefinition(
      name,
      { [sample]: { type: "string", description: sample, enum: [sample], default: sample } },
      { description: sample },
    );
  const definitions = names.map((name, index) => createDefinition(name, texts[index]));
  const { project, tools } = await vendorScripted({ tools: definitions });
  expect(await project.typecheck()).toBe("");
  const locked = project.readJson("mcps/s/tools.lock.json").tools;
  expect(new Set(locked.map(({ file }) => file.toLowerCase())).size).toBe(names.length);
  for (const source of Object.values(project.snapshot("mcps/s")))
    expect(source).not.toMatch(/[\u2028\u202e\u{e0041}\r\0]|^<{7}/mu);

  const { shown } = await runAgent(tools);
  for (const definition of definitions) {
    const { key: toolKey } = locked.find((tool) => tool.definition.name === definition.name);
    const safeKeyPattern = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;
    expect(toolKey).toMatch(safeKeyPattern);
    if (safeKeyPattern.test(definition.name) && definition.name !== "__proto__") expect(toolKey).toBe(definition.name);
    // Providers reject a lone surrogate, so the model receives U+FFFD. Validation uses the original text.
    const wellFormed = createDefinition(definition.name, definition.description.toWellFormed());
    expect(shown[toolKey]).toMatchObject({ description: wellFormed.description, inputSchema: wellFormed.inputSchema });
    if (definition.description !== "__proto__")
      expect(
        await tools[toolKey].inputSchema.validate({ [definition.description]: definition.description }),
      ).toMatchObject({ success: true });
    expect(JSON.parse((await tools[toolKey].execute({}, {})).content[0].text).tool).toBe(definition.name);
  }
});
