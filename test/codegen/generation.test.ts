import { expect, test } from "vitest";
import { runAgent } from "../support/agent.ts";
import { loadPinned } from "../support/pinned-project.ts";
import { findMissingFacts } from "../support/schema-oracle.ts";
import { createToolDefinition } from "../support/servers.ts";
import { vendorScripted } from "../support/vendored.ts";

const createToolWithSchema = (name, inputSchema) => ({ name, inputSchema: { type: "object", ...inputSchema } });
const isAccepted = async (tool, input) => (await tool.inputSchema.validate(input)).success;
const parseEcho = ({ value }) => JSON.parse(value);

// Tests that need no dedicated catalog add their tools to this one, which is vendored and compiled once.
const sharedTools = [];
const loadSharedTools = () => loadPinned({ tools: sharedTools });

const texts = ["C:\\Users\\me", "^a\\.b$", "\\`", "\\${x}", "${process.exit(1)}", "*/ throw 1; /*", "a\u2028b"].flatMap(
  (text) => [text, `one\n${text}\ntwo`],
);
const describedTools = texts.map((description, index) =>
  createToolDefinition(`t${index}`, { a: { type: "string", description } }, { description }),
);
sharedTools.push(...describedTools);

test("a description reaches the model unchanged, and is never evaluated as code", async () => {
  const { project, tools } = await loadSharedTools();
  const { shown } = await runAgent(tools);
  for (const { name, description, inputSchema } of describedTools)
    expect(shown[name]).toMatchObject({ description, inputSchema });
  expect(project.read("mcps/s/t12.ts")).toContain("a\\u2028b");
});

test("conflicting and reserved names get a unique file, export and key in any order, and calls use the upstream name", async () => {
  const longName = "a".repeat(70);
  const names = [
    "get-user",
    "get.user",
    "get_user",
    "Get",
    "get",
    "index",
    "client",
    "delete",
    "2fa",
    "con",
    "../x",
    "搜索",
    "a.b",
    `${longName}1`,
    `${longName}2`,
    "tool",
  ];
  const { project, tools } = await vendorScripted({ tools: names.map((name) => createToolDefinition(name)) });
  expect(await project.typecheck()).toBe("");
  const keys = Object.keys(tools);
  expect(keys).toEqual(
    expect.arrayContaining(["get-user", "get_user", "Get", "get", "index", "client", "delete", "con", "_2fa", "a_b"]),
  );
  const { outputs } = await runAgent(
    tools,
    keys.map((key) => [key, {}]),
  );
  expect(outputs.map((output) => parseEcho(output).tool).sort()).toEqual(names.toSorted());
  expect(Object.keys(project.snapshot("mcps/s")).filter((file) => file.endsWith(".ts"))).toHaveLength(names.length + 2);
  expect(project.exists("mcps/s/con.ts")).toBe(false);

  const reversed = await vendorScripted({ tools: names.toReversed().map((name) => createToolDefinition(name)) });
  expect(reversed.project.read("mcps/s/index.ts")).toBe(project.read("mcps/s/index.ts"));
});

const node = {
  type: "object",
  properties: { name: { type: "string" }, children: { type: "array", items: { $ref: "#/$defs/Node" } } },
  required: ["name"],
};
const describedSchema = {
  $defs: { Id: { type: "integer", description: "An id" } },
  properties: { id: { $ref: "#/$defs/Id", description: "Whose" } },
  required: ["id"],
};
sharedTools.push(
  createToolWithSchema("defs", describedSchema),
  createToolWithSchema("sibling", {
    properties: { from: { type: "string", minLength: 2 }, to: { $ref: "#/properties/from" } },
    required: ["to"],
  }),
  createToolWithSchema("root", { properties: { size: { type: "number" }, next: { $ref: "#" } } }),
  createToolWithSchema("tree", {
    $defs: { Node: node },
    properties: { top: { $ref: "#/$defs/Node" } },
    required: ["top"],
  }),
  createToolWithSchema("bare", { $defs: { Node: node }, $ref: "#/$defs/Node" }),
);

test("references of every kind are typed and validated, and all the shared tools compile", async () => {
  const { project, tools } = await loadSharedTools();
  project.write(
    "use.ts",
    `import type { InferToolInput as In } from "ai";
     import type { mcpSTools } from "./mcps/s/index.js";
     type Tools = typeof mcpSTools;
     export const good: In<Tools["tree"]> = { top: { name: "a", children: [{ name: "b" }] } };
     // @ts-expect-error
     export const a: In<Tools["defs"]> = { id: "1" };
     // @ts-expect-error
     export const b: In<Tools["sibling"]> = { to: 1 };
     // @ts-expect-error
     export const c: In<Tools["root"]> = { next: { next: { size: "1" } } };
     // @ts-expect-error
     export const d: In<Tools["tree"]> = { top: { name: "a", children: [{ name: 1 }] } };`,
  );
  expect(await project.typecheck()).toBe("");
  const cases = {
    defs: [{ id: 1 }, { id: 1.5 }],
    sibling: [{ to: "ab" }, { to: "a" }],
    root: [{ next: { next: { size: 1 } } }, { next: { next: { size: "1" } } }],
    tree: [{ top: { name: "a", children: [{ name: "b" }] } }, { top: { name: "a", children: [{}] } }],
    bare: [
      { name: "a", children: [{ name: "b" }] },
      { name: "a", children: [{}] },
    ],
  };
  for (const [name, [valid, invalid]] of Object.entries(cases))
    expect([await isAccepted(tools[name], valid), await isAccepted(tools[name], invalid)], name).toEqual([true, false]);
  const { shown } = await runAgent(tools);
  expect(findMissingFacts(describedSchema, shown.defs.inputSchema)).toEqual([]);
  expect(shown.bare.inputSchema).toMatchObject({ type: "object", required: ["name"] });
});

const page = createToolDefinition("page", {
  archived: { type: "boolean", default: true },
  order: { type: "string", enum: ["asc", "desc"], default: null },
  link: { type: "string", format: "uri" },
  free: { type: "object" },
  nested: { type: "object", properties: { a: { type: "integer" } } },
});
sharedTools.push(page);

test("arguments are sent unchanged: no default is applied, no format enforced and nothing stripped", async () => {
  const { tools } = await loadSharedTools();
  const input = { link: "not a uri", free: { any: { constructor: 1 } }, nested: { a: 1, b: 2 } };
  const { shown, outputs } = await runAgent(tools, [["page", input]]);
  expect(parseEcho(outputs[0]).arguments).toEqual(input);
  expect(shown.page.inputSchema).toEqual({
    type: "object",
    additionalProperties: false,
    properties: {
      ...page.inputSchema.properties,
      free: { type: "object", properties: {}, additionalProperties: true },
    },
  });
});

test("an edit to the Zod schema changes both the model's schema and validation", async () => {
  const { project } = await vendorScripted({
    tools: [createToolDefinition("find", { query: { type: "string" }, admin: { type: "boolean" } })],
  });
  project.edit("mcps/s/find.ts", "admin: z.boolean().optional(),", "");
  project.edit("mcps/s/find.ts", "z.string()", "z.string().max(3).transform((text) => text.toUpperCase())");
  const { shown, outputs } = await runAgent((await project.load("mcps/s")).mcpSTools, [
    ["find", { query: "a" }],
    ["find", { admin: true }],
    ["find", { query: "long" }],
  ]);
  expect(shown.find.inputSchema.properties).toEqual({ query: { type: "string", maxLength: 3 } });
  expect(parseEcho(outputs[0]).arguments).toEqual({ query: "A" });
  expect(outputs.map(({ type }) => type)).toEqual(["text", "error-text", "error-text"]);
});

const byId = { properties: { id: { type: "integer", description: "The id" } }, required: ["id"] };
const byName = { properties: { name: { type: "string" } }, required: ["name"] };
sharedTools.push(
  createToolDefinition("loose", { list: { type: "array" }, unique: { type: "array", uniqueItems: true } }),
  createToolWithSchema("empty", {}),
  createToolWithSchema("either", { anyOf: [byId, byName] }),
  createToolWithSchema("both", { allOf: [byId, byName] }),
  createToolWithSchema("one", { properties: { a: {}, b: {} }, oneOf: [{ required: ["a"] }, { required: ["b"] }] }),
);

test("the model's schema is compatible with providers, and validation enforces the original schema", async () => {
  const { tools } = await loadSharedTools();
  const { shown } = await runAgent(tools);
  expect(shown.loose.inputSchema.properties).toEqual({
    list: { type: "array", items: {} },
    unique: { type: "array", items: {}, uniqueItems: true },
  });
  expect(shown.empty.inputSchema).toMatchObject({ type: "object", properties: {} });
  for (const name of ["either", "both", "one"]) {
    expect(Object.keys(shown[name].inputSchema).filter((key) => /Of$/.test(key))).toEqual([]);
    expect(shown[name].inputSchema).toMatchObject({ type: "object", description: expect.stringContaining("required") });
  }
  expect(shown.either.inputSchema.properties).toEqual({ ...byId.properties, ...byName.properties });
  const validateInputs = (name, inputs) => Promise.all(inputs.map((input) => isAccepted(tools[name], input)));
  expect(await validateInputs("either", [{ id: 1 }, { name: "a" }, {}])).toEqual([true, true, false]);
  expect(await validateInputs("both", [{ id: 1, name: "a" }, { id: 1 }])).toEqual([true, false]);
  expect(await validateInputs("one", [{ a: 1 }, { a: 1, b: 1 }, { a: 1, c: 1 }])).toEqual([true, false, false]);
  expect(
    await validateInputs("loose", [
      { unique: [{}, []] },
      {
        unique: [
          { a: 1, b: 2 },
          { b: 2, a: 1 },
        ],
      },
    ]),
  ).toEqual([true, false]);
});

const open = { type: "object", properties: { a: { type: "number" } } };
const containerSchemas = { open, record: { type: "object" }, list: { type: "array", items: open }, any: {} };
sharedTools.push(createToolWithSchema("t", { properties: containerSchemas, additionalProperties: true }));

test("a key named __proto__ is forwarded or rejected, and never stripped", async () => {
  const { tools } = await loadSharedTools();
  const protoObject = JSON.parse('{"a":1,"__proto__":{"b":2}}');
  for (const input of [protoObject, { open: protoObject }, { record: protoObject }, { list: [{}, protoObject] }])
    expect((await tools.t.inputSchema.validate(input)).error?.message).toContain('"__proto__"');
  for (const input of [{ any: protoObject }, { open: { extra: protoObject } }])
    expect(JSON.stringify((await tools.t.inputSchema.validate(input)).value)).toBe(JSON.stringify(input));
});

const dialects = [
  [
    { $schema: "http://json-schema.org/draft-04/schema#" },
    { type: "number", minimum: 0, exclusiveMinimum: true },
    1,
    0,
  ],
  [
    { $schema: "https://json-schema.org/draft/2019-09/schema", $recursiveAnchor: true },
    { type: "array", items: [{ $recursiveRef: "#" }], additionalItems: false },
    [{ v: [] }],
    [{ v: 1 }],
  ],
  [{}, { type: "string", nullable: true }, null, 1],
  [{}, { type: "string", pattern: "^[a\\_]\\-[\\w-.]{x}$" }, "_-.{x}", "b-.{x}"],
  [{}, { type: "string", pattern: "(?i)^(?P<word>a)\\Z" }, "A", 1],
  [{}, { type: "string", pattern: "^[[:alnum:]_]+$" }, "a_1", 1],
];
sharedTools.push(
  ...dialects.map(([root, v], index) => createToolWithSchema(`d${index}`, { ...root, properties: { v } })),
);

test("older drafts, OpenAPI's dialect and patterns of other regex dialects are supported", async () => {
  const { tools } = await loadSharedTools();
  for (const [index, [, , valid, invalid]] of dialects.entries()) {
    expect(
      [await isAccepted(tools[`d${index}`], { v: valid }), await isAccepted(tools[`d${index}`], { v: invalid })],
      `d${index}`,
    ).toEqual([true, false]);
  }
  const { shown } = await runAgent(tools);
  for (const index of [3, 4]) expect(shown[`d${index}`].inputSchema.properties.v).toEqual(dialects[index][1]);
});

test.each([undefined, "modern"])(
  "malformed tools are reported and skipped, and the others are callable (era: %s)",
  async (era) => {
    const createNestedSchema = (levels) =>
      levels === 0 ? { type: "string" } : { type: "array", items: createNestedSchema(levels - 1) };
    const createReferenceSchema = (index) => ({ properties: { next: { $ref: `#/$defs/${index}` } } });
    const referenceChain = Array.from({ length: 3000 }, (_, index) => createReferenceSchema((index + 1) % 3000));
    const malformed = [
      createToolWithSchema("long_chain", { ...createReferenceSchema(0), $defs: { ...referenceChain } }),
      { name: "no_schema" },
      { name: "not_object", inputSchema: { type: "string" } },
      createToolDefinition("dangling", { a: { $ref: "#/$defs/Gone" } }),
      createToolDefinition("remote", { a: { $ref: "http://127.0.0.1:9/schema" } }),
      createToolDefinition("circular", { a: { $ref: "#/properties/a" } }),
      createToolDefinition("too_deep", { a: createNestedSchema(130) }),
    ];
    const { added, tools, text } = await vendorScripted({
      era,
      tools: [
        ...malformed,
        null,
        createToolDefinition("count"),
        createToolDefinition("deep", { a: createNestedSchema(126) }),
      ],
    });
    expect(Object.keys(tools)).toEqual(["count", "deep"]);
    for (const { name } of malformed) expect(added.stderr).toContain(`"${name}" is left out`);
    expect(added.stderr).toContain("limit of 128 levels");
    expect(await text("count")).toBe("1");
  },
);

test("references that double at each level do not expand in the model's schema", async () => {
  const $defs = { D60: { type: "string" } };
  for (let level = 0; level < 60; level++) {
    const next = { $ref: `#/$defs/D${level + 1}` };
    $defs[`D${level}`] = { type: "object", properties: { left: next, right: next } };
  }
  const { tools } = await vendorScripted({
    tools: [createToolWithSchema("wide", { $defs, properties: { top: { $ref: "#/$defs/D0" } } })],
  });
  expect(JSON.stringify((await runAgent(tools)).shown.wide).length).toBeLessThan(100_000);
  expect(await isAccepted(tools.wide, { top: { left: { right: 1 } } })).toBe(false);
});
