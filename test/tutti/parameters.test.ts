import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { createScriptedServer } from "../support/servers.ts";
import { createVoice, formatCommandLine, startRun } from "../support/tutti.ts";

const text = { type: "string" };
const createObjectSchema = (properties, more = {}) => ({ type: "object", properties, ...more });
const formatConstraintNote = (rule) => `It must also match this JSON Schema: ${JSON.stringify(rule)}`;
const closed = createObjectSchema({ a: text }, { required: ["a"], additionalProperties: false });

// A property's schema, and what the model sees of it without the hook, if that differs.
const CASES = {
  string: [
    { ...text, description: "d", minLength: 0, maxLength: 9, pattern: "^a/[b\\_]$", format: "uri", default: "" },
  ],
  number: [{ type: "number", minimum: 0, maximum: 1.5, multipleOf: 0.5 }],
  nested: [{ type: "array", minItems: 1, maxItems: 2, items: closed }],
  record: [createObjectSchema({}, { additionalProperties: { type: "boolean" } })],
  union: [{ anyOf: [text, closed] }],
  values: [
    { enum: ["a", 1, true] },
    {
      anyOf: [
        { ...text, enum: ["a"] },
        { type: "number", enum: [1] },
        { type: "boolean", enum: [true] },
      ],
    },
  ],
  optional: [
    { anyOf: [text, { type: "null" }], default: null },
    { ...text, nullable: true, default: null },
  ],
  nothing: [{ type: "null" }, { ...text, enum: [null], nullable: true }],
  count: [
    { type: "integer", exclusiveMinimum: 0, exclusiveMaximum: 9.5 },
    { type: "integer", minimum: 1, maximum: 9 },
  ],
  ratio: [
    { type: "number", exclusiveMinimum: 0 },
    { type: "number", minimum: 0, description: formatConstraintNote({ exclusiveMinimum: 0 }) },
  ],
  tuple: [
    { type: "array", items: [text] },
    { type: "array", items: {}, description: formatConstraintNote({ prefixItems: [text], items: {} }) },
  ],
  unique: [
    { type: "array", items: text, uniqueItems: true, description: "d" },
    { type: "array", items: text, description: `d\n\n${formatConstraintNote({ uniqueItems: true })}` },
  ],
  both: [{ allOf: [closed, { $ref: "#/$defs/leaf" }] }, { allOf: [{ anyOf: [closed] }, { anyOf: [closed] }] }],
  reused: [
    { $ref: "#/$defs/leaf", description: "d" },
    { ...closed, description: "d" },
  ],
  twice: [
    { $ref: "#/$defs/described", description: "outer" },
    { anyOf: [{ ...text, description: "inner" }], description: "outer" },
  ],
  tree: [{ $ref: "#/$defs/tree" }, createObjectSchema({ child: { $ref: "#/properties/tree" } })],
};

async function serializeSchema(inputSchema) {
  const project = createProject();
  const server = createScriptedServer(project, { tools: [{ name: "t", inputSchema }] });
  const { shown, call } = await startRun([
    createVoice({ server: formatCommandLine(server.command), cwd: project.root }),
  ]);
  return { schema: shown.t.input_schema, call };
}

test("Tutti's serializer gives the nested schema, in a form that providers accept", async () => {
  const selectColumn = (pick) => Object.fromEntries(Object.entries(CASES).map(([name, row]) => [name, pick(row)]));
  const $defs = {
    leaf: closed,
    described: { ...text, description: "inner" },
    tree: createObjectSchema({ child: { $ref: "#/$defs/tree" } }),
  };
  const { schema, call } = await serializeSchema(
    createObjectSchema(
      selectColumn((row) => row[0]),
      { $defs },
    ),
  );
  expect(schema).toEqual(
    createObjectSchema(
      selectColumn((row) => row.at(-1)),
      { additionalProperties: false },
    ),
  );
  expect(new Ajv2020().validateSchema(schema)).toBe(true);

  const input = { ratio: 0.1, optional: null, string: "a/b" };
  expect(JSON.parse((await call("t", input)).content).arguments).toEqual(input);
  for (const invalidInput of [
    { undeclared: 1 },
    { ratio: 0 },
    { unique: ["a", "a"] },
    { tuple: [1] },
    { tree: { child: { child: 1 } } },
  ])
    expect(await call("t", invalidInput)).toMatchObject({ is_error: true });
});

test("references are never expanded exponentially", async () => {
  const createReference = (depth) => ({ $ref: `#/$defs/d${depth}` });
  const levels = Array.from({ length: 60 }, (_, i) => [
    `d${i}`,
    createObjectSchema({ a: createReference(i + 1), b: createReference(i + 1) }),
  ]);
  const { schema } = await serializeSchema(
    createObjectSchema({ root: createReference(0) }, { $defs: { ...Object.fromEntries(levels), d60: text } }),
  );
  expect(JSON.stringify(schema).length).toBeLessThan(300_000);
  expect(Array.from({ length: 60 }).reduce((node: any) => node.properties.a, schema.properties.root)).toEqual(text);
});
