import * as fc from "fast-check";
import { expect } from "vitest";
import { formatSource } from "../../src/codegen/format-source.ts";
import { generateToolFile } from "../../src/codegen/tool-file.ts";
import { mergeSource } from "../../src/merge/merge-source.ts";
import { resolveConflicts } from "../support/conflicts.ts";
import { createProject } from "../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../support/servers.ts";
import {
  ARGUMENT_EDITS,
  FILE_EDITS,
  FORMATTERS,
  getCanonicalCode,
  inlineInputSchema,
  listArgumentNames,
  removeUnused,
} from "./user-edits.ts";

const LAYOUT = { aiMajor: 7, extension: ".js", isCommonJs: false, runtimePath: "../_runtime" } as const;
export const generateSource = (definition, policy = {}) =>
  formatSource(generateToolFile("s", { definition, export: "it", key: "it", file: "it" }, LAYOUT, policy).source);

// Each form of a round's base, derived from the currently generated text.
export const BASE_FORMS = {
  current: (text) => text,
  inline: (text) => formatSource(inlineInputSchema(text)),
  packageRuntime: (text) => text.replace(/"\.\.\/_runtime\/([\w-]+)\.js"/g, '"mcpin/runtime/$1"'),
};

const createAddition = (schema) => (tool, _name, index) => {
  tool.inputSchema.properties = { ...tool.inputSchema.properties, [`added_${index}`]: schema };
};
const createSchemaChange = (change) => (tool, name) =>
  Object.assign(tool.inputSchema.properties[name], change(tool.inputSchema.properties[name]));
const createChangeByType = (changes) =>
  createSchemaChange((schema) => (schema.enum || schema.const ? {} : changes[schema.type]));

// Each upstream change, with the edits of the same argument that it may conflict with.
const VALUE_EDITS = ["reword", "narrow", "refine"];
export const ARGUMENT_CHANGES = {
  reword: [createSchemaChange(() => ({ description: "Upstream text.\nOn `two` lines." })), ["reword"]],
  bound: [
    createChangeByType({ string: { maxLength: 77 }, integer: { maximum: 7777 }, array: { maxItems: 77 } }),
    ["narrow"],
  ],
  floor: [createChangeByType({ string: { minLength: 2 }, number: { minimum: -7 }, array: { minItems: 2 } }), []],
  unique: [createChangeByType({ array: { uniqueItems: true } }), ["narrow", "refine"]],
  nullable: [createChangeByType({ string: { type: ["string", "null"] }, boolean: { type: ["boolean", "null"] } }), []],
  choice: [
    createSchemaChange(({ enum: values, type }) =>
      type === "string" && values ? { enum: ["upstream", ...values] } : {},
    ),
    [],
  ],
  example: [createSchemaChange(() => ({ examples: ["upstream"] })), []],
  nested: [
    createSchemaChange(
      ({ properties }) => properties && { properties: { upstream: { type: "boolean" }, ...properties } },
    ),
    [],
  ],
  retype: [(tool, name) => Object.assign(tool.inputSchema.properties, { [name]: { type: "boolean" } }), VALUE_EDITS],
  require: [
    ({ inputSchema: schema }, name) => {
      const { required = [] } = schema;
      schema.required = required.includes(name) ? required.filter((other) => other !== name) : [...required, name];
    },
    ["delete"],
  ],
  remove: [
    ({ inputSchema: schema }, name) => {
      delete schema.properties[name];
      schema.required = (schema.required ?? []).filter((other) => other !== name);
    },
    // An argument that is added at the same time may be the deleted one under a new name.
    [...VALUE_EDITS, "delete"],
  ],
};
export const TOOL_CHANGES = {
  describe: (tool) => Object.assign(tool, { description: `${tool.description ?? ""} It's "new".` }),
  add: createAddition({ type: "string", description: "A new argument" }),
  addLiteral: createAddition({ type: "array", items: { type: "string" }, uniqueItems: true }),
  addDefinition(tool, name, index) {
    tool.inputSchema.$defs = {
      ...tool.inputSchema.$defs,
      Added: { type: "object", properties: { x: { type: "number" } } },
    };
    createAddition({ $ref: "#/$defs/Added" })(tool, name, index);
  },
  output(tool) {
    tool.outputSchema = tool.outputSchema ? undefined : { type: "object", properties: { ok: { type: "boolean" } } };
  },
  task: (tool) => Object.assign(tool, { execution: { taskSupport: "required" } }),
};

// A change from one of these to another never conflicts with an edit.
const POLICIES = [
  {},
  { privilege: "read-only" },
  { maxResultCharacters: 100 },
  { privilege: "non-destructive", rules: { reject: ["undeclared"] } },
];

export const createSubsetArbitrary = (table, maxLength) => fc.subarray(Object.keys(table), { maxLength });
// The indexes are few, so that both sides often pick the same or adjacent arguments.
export const createTargetedArbitrary = (table) =>
  fc.uniqueArray(fc.tuple(fc.constantFrom(...Object.keys(table)), fc.nat(3)), {
    maxLength: 4,
    selector: ([kind]) => kind,
  });

/** Merges random edits with random changes of the given tools, checks each result, and compiles them all. */
export async function runMergeRounds(tools, { rounds, seed, formatters = Object.keys(FORMATTERS) }) {
  const project = createProject();
  // This tool makes `add` copy every runtime module that a round may import.
  const allFeaturesTool = createToolDefinition(
    "all",
    { list: { type: "array", uniqueItems: true } },
    { execution: { taskSupport: "required" } },
  );
  const { entry } = createScriptedServer(project, { tools: [allFeaturesTool] });
  project.write("mcpin.json", { mcpServers: { s: { ...entry, maxResultCharacters: 100 } } });
  await project.runExpectingSuccess(["add", "s"]);
  project.write("mcps/audit.ts", "export const audit = (input: unknown): void => void input;");

  const round = fc.record({
    tool: fc.noBias(fc.constantFrom(...tools)),
    offset: fc.nat(50),
    argumentEdits: createTargetedArbitrary(ARGUMENT_EDITS),
    fileEdits: createSubsetArbitrary(FILE_EDITS, 3),
    argumentChanges: createTargetedArbitrary(ARGUMENT_CHANGES),
    toolChanges: createSubsetArbitrary(TOOL_CHANGES, 3),
    formatter: fc.constantFrom(...formatters),
    baseForm: fc.constantFrom(...Object.keys(BASE_FORMS)),
    policies: fc.tuple(fc.constantFrom(...POLICIES), fc.constantFrom(...POLICIES)),
  });
  const counts = { merged: 0, conflicts: 0 };
  const failures = [];
  for (const [index, plan] of (await fc.sample(round, { numRuns: rounds, seed, unbiased: true })).entries()) {
    try {
      const { results, compiles } = await runRound(plan);
      counts[results.length === 1 ? "merged" : "conflicts"]++;
      const names = results.length === 1 ? ["merged"] : ["local", "upstream"];
      if (compiles)
        for (const [side, text] of results.entries()) project.write(`mcps/s/${names[side]}${index}.ts`, text);
    } catch (error) {
      failures.push(
        Object.assign(error, {
          message: `Round ${index}, ${JSON.stringify({ ...plan, tool: plan.tool.name })}: ${error.message}`,
        }),
      );
    }
  }
  if (failures.length > 0) throw new AggregateError(failures.slice(0, 4), `${failures.length} rounds failed`);

  const { stdout, stderr } = await project.runCompiler(["--noEmit"]);
  // An import that one side of a conflict needs may be unused on the other.
  const errors = (stdout + stderr)
    .split("\n")
    .filter((line) => line && !/\/(?:local|upstream)\d+\.ts.*TS(?:6133|6192)/.test(line));
  expect(errors.slice(0, 10)).toEqual([]);
  return counts;
}

async function runRound(plan) {
  const { tool, offset, argumentEdits, fileEdits, argumentChanges, toolChanges, formatter, baseForm, policies } = plan;
  const base = await BASE_FORMS[baseForm](await generateSource(tool, policies[0]));
  const names = listArgumentNames(base).filter((name) => typeof tool.inputSchema.properties?.[name] === "object");
  const resolveTargets = (steps) =>
    names.length === 0 ? [] : steps.map(([kind, index]) => [kind, names[(index + offset) % names.length]]);

  const upstreamTool = structuredClone(tool);
  const changes = resolveTargets(argumentChanges).filter(([kind, name]) => {
    if (!upstreamTool.inputSchema.properties[name]) return false;
    const before = JSON.stringify(upstreamTool);
    ARGUMENT_CHANGES[kind][0](upstreamTool, name);
    return JSON.stringify(upstreamTool) !== before;
  });
  for (const [index, kind] of toolChanges.entries())
    if (names.length > 0 || !kind.startsWith("add")) TOOL_CHANGES[kind](upstreamTool, undefined, index);
  const upstream = await generateSource(upstreamTool, policies[1]);

  const [deleted, renamed] = ["delete", "rename"].map(
    (removal) => resolveTargets(argumentEdits).find(([kind]) => kind === removal)?.[1],
  );
  const isApplicable = (kind, name) => (name === deleted ? kind === "delete" : name !== renamed || kind === "rename");
  const edits = [
    ...resolveTargets(argumentEdits).filter(
      ([kind, name]) => isApplicable(kind, name) && ARGUMENT_EDITS[kind](base, name) !== base,
    ),
    ...fileEdits.map((kind) => [kind]),
  ];
  const applyUserEdits = (text, steps) =>
    removeUnused(
      steps.reduce((edited, [kind, name]) => (ARGUMENT_EDITS[kind] ?? FILE_EDITS[kind])(edited, name), text),
    );
  const local = await FORMATTERS[formatter](applyUserEdits(base, edits));
  const mayConflict = ([kind, name]) =>
    kind === "describe"
      ? toolChanges.includes(kind)
      : changes.some(
          ([change, target]) => target === name && (kind === "rename" || ARGUMENT_CHANGES[change][1].includes(kind)),
        );

  const merged = await mergeSource({ base, local, upstream });
  const hasConflict = merged.includes("<<<<<<<");
  const results = hasConflict ? [resolveConflicts(merged, "local"), resolveConflicts(merged, "upstream")] : [merged];
  if (local.includes("\r\n")) expect(merged).not.toMatch(/[^\r]\n/);
  for (const marker of [
    "local description",
    "local tool",
    "555",
    "localValue",
    "local comment",
    "local note",
    "needsApproval",
  ])
    if (local.includes(marker)) expect(results[0], merged).toContain(marker);

  if (hasConflict) {
    expect(edits.some(mayConflict), `A conflict without a cause:\n${merged}`).toBe(true);
    // Upstream's side has all of its changes, and every edit except some of those on a conflicting argument.
    const conflictTargets = edits.filter(mayConflict).map(([kind, name]) => name ?? kind);
    const conflictingEdits = edits.filter(([kind, name]) => conflictTargets.includes(name ?? kind) && kind !== "bind");
    const outcomes = Array.from({ length: 2 ** conflictingEdits.length }, (_, bits) =>
      getCanonicalCode(
        applyUserEdits(
          upstream,
          edits.filter((edit) => !conflictingEdits.includes(edit) || (bits >> conflictingEdits.indexOf(edit)) & 1),
        ),
      ),
    );
    const actual = getCanonicalCode(removeUnused(results[1]));
    if (!outcomes.includes(actual)) expect(actual, merged).toBe(outcomes[0]);
  } else {
    expect(getCanonicalCode(merged), merged).toBe(getCanonicalCode(applyUserEdits(upstream, edits)));
    expect(await mergeSource({ base, local: merged, upstream }), "A second run changes nothing").toBe(merged);
  }
  // A bound argument that upstream dropped is a type error by design.
  const isUnbound = edits.some(([kind, name]) => kind === "bind" && !upstreamTool.inputSchema.properties[name]);
  return { results, compiles: !isUnbound };
}
