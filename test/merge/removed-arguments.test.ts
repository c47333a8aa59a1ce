import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mergeSource } from "../../src/merge/merge-source.ts";
import { isValidSource } from "../../src/merge/syntax-tree.ts";
import { runAgent } from "../support/agent.ts";
import { resolveConflicts } from "../support/conflicts.ts";
import { createPinnedProject } from "../support/pinned-project.ts";
import { BASE_FORMS, generateSource } from "./merge-rounds.ts";
import {
  ARGUMENT_EDITS,
  appendSchemaMethod,
  FILE_EDITS,
  FORMATTERS,
  getCanonicalCode,
  listArgumentNames,
} from "./user-edits.ts";

const FILE = "mcps/s/find.ts";
const MARKER = "<<<<<<< yours";
const query = { type: "string", description: "What to find" };
const force = { type: "boolean" };
const limit = { type: "integer", description: "How many" };
const createObject = (properties, keywords = {}) => ({ type: "object", properties, ...keywords });
const createTool = (properties, keywords = {}) => ({ name: "find", inputSchema: createObject(properties, keywords) });
const BASE_TOOL = createTool({ query, force });

const deleteForce = (text) => ARGUMENT_EDITS.delete(text, "force");
const omitForce = (text) => appendSchemaMethod(text, ".omit({ force: true })");
const renameQuery = (text) =>
  ARGUMENT_EDITS.rename(text, "query").replace(
    '"find", input,',
    '"find", { query: input.queryLocal, force: input.force },',
  );

describe("update", () => {
  async function editAndUpdate(edit, upstreamTool) {
    const { project, server } = await createPinnedProject({ tools: [BASE_TOOL] });
    const local = edit(project.read(FILE));
    project.write(FILE, local);
    server.rewrite({ tools: [upstreamTool] });
    return { project, local, ...(await project.mcpin(["update"])) };
  }

  test.each([
    ["nests a deleted argument", deleteForce, createTool({ params: createObject({ query, force }) })],
    ["requires a deleted argument", deleteForce, createTool({ query, force }, { required: ["force"] })],
    ["removes an omitted argument", omitForce, createTool({ query })],
  ])("reports a conflict when upstream %s, and both sides compile", async (_title, edit, upstreamTool) => {
    const { project, local, code, stdout } = await editAndUpdate(edit, upstreamTool);
    expect([code, stdout]).toEqual([6, expect.stringMatching(/conflict +mcps\/s\/find.ts/)]);
    const merged = project.read(FILE);
    expect(resolveConflicts(merged, "local")).toBe(local);
    project.write("mcps/s/local.ts", local);
    project.write(FILE, resolveConflicts(merged, "upstream"));
    expect(await project.typecheck()).toBe("");
  });

  test("applies upstream's new limit to an argument that the user renamed", async () => {
    const { project, code } = await editAndUpdate(
      renameQuery,
      createTool({ query: { ...query, maxLength: 3 }, force }),
    );
    expect(code).toBe(0);
    const { outputs } = await runAgent((await project.load("mcps/s")).mcpSTools, [
      ["find", { queryLocal: "abc" }],
      ["find", { queryLocal: "abcd" }],
    ]);
    expect(outputs).toMatchObject([{ value: expect.stringContaining('"query":"abc"') }, { type: "error-text" }]);
  });
});

async function mergeTools(baseTool, edit, upstreamTool) {
  const [base, upstream] = await Promise.all([baseTool, upstreamTool].map(generateSource));
  const local = edit(base);
  expect(local).not.toBe(base);
  return { local, upstream, merged: await mergeSource({ base, local, upstream }) };
}

const addMethod = (method) => (text) => appendSchemaMethod(text, method);
const deleteNestedForce = (text) => text.replace(/force: (?:z\.boolean\(\)\.optional\(\)|\{ type: "boolean" \}),?/, "");
const omitAtCall = (text) => text.replace("toolSchema(itInputSchema", "$&.omit({ force: true })");
const pickQuery = addMethod(".pick({ query: true })");
const extendQuery = addMethod(".extend({ query: z.string().max(5) })");
const options = createObject({ force, limit });
const reference = { $ref: "#/$defs/Options" };
const withDefinition = (properties, Options) => createTool(properties, { $defs: { Options } });
const LITERAL = { unevaluatedProperties: false, anyOf: [{ minProperties: 1 }, { maxProperties: 0 }] };

// biome-ignore format: one row a line
test.each([
  ["renames a deleted argument", BASE_TOOL, deleteForce, createTool({ query, overwrite: force })],
  ["moves a deleted argument into an existing object", createTool({ force, options: createObject({ limit }) }), deleteForce, createTool({ options })],
  ["moves a deleted argument into a new definition", BASE_TOOL, deleteForce, withDefinition({ query, a: reference, b: reference }, options)],
  ["moves a deleted argument out of an object", createTool({ options }), deleteNestedForce, createTool({ force, options: createObject({ limit }) })],
  ["flattens a deleted object", createTool({ query, options }), (text) => ARGUMENT_EDITS.delete(text, "options"), createTool({ query, force, limit })],
  ["requires a deleted nested argument", createTool({ options }), deleteNestedForce, createTool({ options: { ...options, required: ["force"] } })],
  ["requires a deleted argument of a definition", withDefinition({ a: reference, b: reference }, options), deleteNestedForce, withDefinition({ a: reference, b: reference }, { ...options, required: ["force"] })],
  ["requires a deleted argument under a condition", BASE_TOOL, deleteForce, createTool({ query, force }, { dependentRequired: { query: ["force"] } })],
  ["requires a deleted argument of a literal", createTool({ force, query }, LITERAL), deleteNestedForce, createTool({ force, query }, { ...LITERAL, required: ["force"] })],
  ["requires a deleted argument beside one named inputSchema", createTool({ force, inputSchema: query }, LITERAL), deleteNestedForce, createTool({ force, inputSchema: query }, { ...LITERAL, required: ["force"] })],
  ["adds a union branch with a deleted argument", createTool({ options }), deleteNestedForce, createTool({ options: { anyOf: [options, createObject({ force, query })] } })],
  ["opens the object of an omitted argument", BASE_TOOL, omitAtCall, createTool({ query, force }, { additionalProperties: true })],
  ["removes an argument that is omitted from the exported schema", BASE_TOOL, omitAtCall, createTool({ query })],
  ["removes a picked argument", BASE_TOOL, pickQuery, createTool({ force })],
  ["adds a required argument that is not picked", BASE_TOOL, pickQuery, createTool({ query, force, limit }, { required: ["limit"] })],
  ["changes an argument that extend overrides", BASE_TOOL, extendQuery, createTool({ query: { ...query, minLength: 2 }, force })],
  ["removes an argument that extend overrides", BASE_TOOL, extendQuery, createTool({ force })],
  ["adds an argument that extend declares", BASE_TOOL, addMethod(".extend({ limit: z.string() })"), createTool({ query, force, limit })],
  ["removes an argument that a refinement reads", BASE_TOOL, addMethod(".refine((input) => !input.force)"), createTool({ query })],
  ["removes a renamed argument", BASE_TOOL, renameQuery, createTool({ force })],
  ["changes an argument that may have been renamed", BASE_TOOL, (text) => ARGUMENT_EDITS.rename(text, "query"), createTool({ query: { ...query, maxLength: 3 }, force })],
  ["changes one of two equal arguments that the user replaced by one", createTool({ a: force, b: force }), (text) => ARGUMENT_EDITS.delete(text, "a").replace("b: z.", "x: z."), createTool({ a: force, b: { ...force, description: "New" } })],
  ["nests a narrowed argument", BASE_TOOL, (text) => ARGUMENT_EDITS.narrow(text, "query"), createTool({ params: createObject({ query, force }) })],
])("there is a conflict when upstream %s", async (_title, baseTool, edit, upstreamTool) => {
  const { merged } = await mergeTools(baseTool, edit, upstreamTool);
  expect(merged).toContain(MARKER);
  for (const side of ["local", "upstream"] as const) expect(isValidSource(resolveConflicts(merged, side))).toBe(true);
});

// biome-ignore format: one row a line
test.each([
  ["changes a deleted argument", deleteForce, createTool({ query, force: { ...force, description: "New" } })],
  ["removes a deleted argument and adds one of another type", deleteForce, createTool({ query, limit })],
  ["adds an argument beside a deleted one", deleteForce, createTool({ query, force, dryRun: force })],
  ["changes an omitted argument", omitForce, createTool({ query, force: { ...force, description: "New" } })],
  ["renames an argument that is not picked", pickQuery, createTool({ query, overwrite: force })],
  ["changes an argument that extend does not override", extendQuery, createTool({ query, force }, { required: ["force"] })],
])("there is no conflict when upstream %s", async (_title, edit, upstreamTool) => {
  const { merged, upstream } = await mergeTools(BASE_TOOL, edit, upstreamTool);
  expect(getCanonicalCode(merged)).toBe(getCanonicalCode(edit(upstream)));
});

const PROPERTIES = { query, force, limit, tags: { type: "array", items: { type: "string" }, uniqueItems: true } };
const REMOVALS = {
  delete: ARGUMENT_EDITS.delete,
  rename: ARGUMENT_EDITS.rename,
  omit: (text, name) => appendSchemaMethod(text, `.omit({ ${name}: true })`),
};
const RESTRUCTURINGS = {
  nestAll: () => createTool({ params: createObject(PROPERTIES) }),
  nestOne: (name, others) => createTool({ ...others, options: createObject({ [name]: PROPERTIES[name] }) }),
  nestInArray: () => createTool({ items: { type: "array", items: createObject(PROPERTIES) } }),
  nestInDefinition: () => withDefinition({ params: reference }, createObject(PROPERTIES)),
  rename: (name, others) => createTool({ ...others, renamed: PROPERTIES[name] }),
  require: (name) => createTool(PROPERTIES, { required: [name] }),
};

test("nesting, renaming or requiring a deleted, renamed or omitted argument is always a conflict", async () => {
  const pickKey = (table) => fc.constantFrom(...Object.keys(table));
  const round = fc.record({
    name: pickKey(PROPERTIES),
    removal: pickKey(REMOVALS),
    restructuring: pickKey(RESTRUCTURINGS),
    baseForm: pickKey(BASE_FORMS),
    fileEdits: fc.subarray(Object.keys(FILE_EDITS), { maxLength: 2 }),
    formatter: fc.constantFrom("none", "crlf", "narrow"),
  });
  const generated = await generateSource(createTool(PROPERTIES));
  const property = fc.property(round, async ({ name, removal, restructuring, baseForm, fileEdits, formatter }) => {
    const { [name]: _removed, ...others } = PROPERTIES;
    const base = await BASE_FORMS[baseForm](generated);
    const edited = fileEdits.reduce((text, kind) => FILE_EDITS[kind](text), REMOVALS[removal](base, name));
    const local = await FORMATTERS[formatter](edited);
    const upstream = await generateSource(RESTRUCTURINGS[restructuring](name, others));
    const merged = await mergeSource({ base, local, upstream });
    expect(merged).toContain(MARKER);
    expect(listArgumentNames(resolveConflicts(merged, "local")), merged).toEqual(listArgumentNames(local));
    expect(isValidSource(resolveConflicts(merged, "upstream")), merged).toBe(true);
  });
  await fc.assert(property, { seed: 13, numRuns: 120 });
});
