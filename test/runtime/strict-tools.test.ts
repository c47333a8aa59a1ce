import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as ai6 from "../../src/runtime/ai6.ts";
import * as ai7 from "../../src/runtime/ai7.ts";
import { recursive, schemaLiteral } from "../../src/runtime/schema-literal.ts";
import { runAgent } from "../support/agent.ts";
import { expectStrictSchema } from "../support/strict-mode.ts";

const treeSchema = recursive("Tree", () =>
  z.looseObject({ label: z.string().optional(), children: z.array(treeSchema) }),
);
const issueSchema = z.strictObject({
  title: z.string().min(2),
  milestone: z.int().nullable(),
  state: z.enum(["open", "closed"]).meta({ default: "open" }).optional(),
  link: z.string().describe("A link.").meta({ format: "uri" }).optional(),
  labels: z.array(z.looseObject({ name: z.string(), color: z.string().optional() })).optional(),
  change: z
    .xor([
      z.looseObject({ kind: z.literal("set"), value: z.string().nullable() }),
      z.looseObject({ kind: z.literal("add"), value: z.string().optional() }),
    ])
    .optional(),
  tree: treeSchema.describe("A tree.").optional(),
});
const nullArguments = { title: "ab", milestone: null, state: null, link: null, labels: null, change: null, tree: null };
const requiredArguments = { title: "ab", milestone: null };
const metadata = { toolName: "t", annotations: { destructiveHint: true } };

describe.each([
  [6, ai6],
  [7, ai7],
])("strict mode with ai %i", (ai, { tool, toolSchema, bindArguments, toStrictTool, toStrictTools }) => {
  const createEchoTool = (schema) => tool({ inputSchema: toolSchema(schema), metadata, execute: (input) => input });

  test("sends a strict schema, and removes the nulls of optional arguments before validation", async () => {
    const calls = [
      [{}, {}],
      [{ labels: [{ name: "a", color: null }] }, { labels: [{ name: "a" }] }],
      [{ change: { kind: "set", value: null } }, { change: { kind: "set", value: null } }],
      [{ change: { kind: "add", value: null } }, { change: { kind: "add" } }],
      [
        { tree: { label: "a", children: [{ label: null, children: [] }] } },
        { tree: { label: "a", children: [{ children: [] }] } },
      ],
    ];
    const invalidInputs = [{ title: "a" }, { title: null }, { undeclared: null }];
    const { shown, outputs } = await runAgent(
      await toStrictTools({ issue: createEchoTool(issueSchema) }),
      [...calls.map(([input]) => input), ...invalidInputs].map((input) => ["issue", { ...nullArguments, ...input }]),
      { ai },
    );
    expect(shown.issue.strict).toBe(true);
    expectStrictSchema(shown.issue.inputSchema);
    expect(shown.issue.inputSchema.properties.link).toEqual({
      description: 'A link.\n{"format":"uri"}',
      anyOf: [{ type: "string" }, { type: "null" }],
    });
    expect(outputs).toEqual([
      ...calls.map(([, expected]) => ({ type: "json", value: { ...requiredArguments, ...expected } })),
      ...invalidInputs.map(() => ({ type: "error-text", value: expect.stringContaining("Invalid input for tool") })),
    ]);
  });

  test("composes with bindArguments in either order, and preserves metadata", async () => {
    const issueTool = createEchoTool(issueSchema);
    const tools = {
      bindFirst: await toStrictTool(bindArguments(issueTool, { title: "ab" })),
      bindLast: bindArguments(await toStrictTool(issueTool), { title: "ab" }),
    };
    const { title: _title, ...input } = nullArguments;
    const calls = Object.keys(tools).map((name) => [name, input]);
    const { shown, outputs } = await runAgent(tools, calls, { ai });
    for (const name of Object.keys(tools)) {
      expect(tools[name]).toMatchObject({ strict: true, metadata });
      expectStrictSchema(shown[name].inputSchema);
      expect(shown[name].inputSchema.properties).not.toHaveProperty("title");
    }
    expect(outputs.map(({ value }) => value)).toEqual([requiredArguments, requiredArguments]);
  });

  test("converts a tool without arguments", async () => {
    const { inputSchema } = await toStrictTool(createEchoTool(z.looseObject({})));
    expect(inputSchema.jsonSchema).toEqual({
      type: "object",
      properties: {},
      required: [],
      additionalProperties: false,
    });
  });

  test.each([
    ["a map at the root", z.record(z.string(), z.unknown())],
    ...Object.entries({
      "a map": z.record(z.string(), z.string()),
      "an object without properties": z.looseObject({}),
      "an untyped value": z.unknown(),
      "an untyped array": z.array(z.unknown()),
      "a tuple": z.tuple([z.string()]),
      allOf: schemaLiteral({ allOf: [{ type: "string" }, { minLength: 1 }] }),
      "1,001 enum values": z.enum(Array.from({ length: 1001 }, (_, index) => `v${index}`)),
      "11 levels": Array.from({ length: 11 }).reduce((child) => z.strictObject({ child }), z.string()),
    }).map(([title, value]) => [title, z.strictObject({ value })]),
  ])("returns a tool with %s unchanged", async (_title, schema) => {
    const original = createEchoTool(schema);
    expect(await toStrictTool(original)).toBe(original);
  });
});
