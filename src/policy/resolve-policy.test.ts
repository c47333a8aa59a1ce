import { expect, test } from "vitest";
import { rejectDuplicatePolicyKeys } from "../config/policy/duplicate-keys.ts";
import { readPolicy, readRequirePinned } from "../config/policy/read-policy.ts";
import { findConstraintIssue, findRejectedArgument } from "../runtime/policy/argument-rules.ts";
import { createPolicySource, createSourceFilter, resolvePolicy } from "./resolve-policy.ts";
import { getVisibleDefinition } from "./visible-definition.ts";

const string = { type: "string" };
const properties = {
  title: { ...string, maxLength: 100, pattern: "^\\S" },
  Title: string,
  labels: { type: "array", items: string },
  state: { enum: ["open", "closed", "locked"] },
  count: { type: "integer" },
};
const TOOLS = [
  { name: "create_issue", inputSchema: { type: "object", properties, required: ["title"] } },
  { name: "get_issue", inputSchema: { type: "object", anyOf: [{ required: ["id"] }, { required: ["id", "page"] }] } },
];
const resolveEntry = (entry) => resolvePolicy([{ policy: readPolicy(entry, "FILE"), label: "FILE" }], TOOLS).tools;
const override = (fields) => ({ toolOverrides: { create_issue: fields } });
const constrain = (constraints) => override({ constraints });

test.each([
  [{ requireAproval: "all" }, '"requireAproval" is not a field. Did you mean "requireApproval"?'],
  [{ tool_overrides: {} }, 'Did you mean "toolOverrides"?'],
  [{ requireApproval: "destructiv" }, 'Did you mean "destructive"?'],
  [{ requireApproval: true }, '"requireApproval" is invalid'],
  [{ requireApproval: null }, '"requireApproval" is invalid'],
  [{ onPrivilegeDrift: "warn" }, '"onPrivilegeDrift" is invalid'],
  [{ maxResultCharacters: 0 }, "must be at least 1"],
  [{ toolPrefix: "a b" }, '"toolPrefix" is invalid'],
  [{ hide: ["title"] }, 'It belongs under a tool\'s name in "toolOverrides"'],
  [{ requirePinned: true }, "It belongs at the top level"],
  [{ toolOverrides: [] }, '"toolOverrides" must be an object'],
  [{ toolOverrides: { create_isue: {} } }, '"toolOverrides.create_isue" matches no tool. Did you mean "create_issue"'],
  [{ toolOverrides: { "delete_*": {} } }, "matches no tool"],
  [{ toolOverrides: { "*": { bind: { lables: [] } } } }, 'Did you mean "labels"?'],
  [{ toolOverrides: { "create_*": { name: "open" } } }, "cannot be set by a glob"],
  [{ toolOverrides: { get_issue: { hide: ["id"] } } }, 'hides "id", which the tool "get_issue" requires'],
  [override({ hdie: [] }), '"toolOverrides.create_issue.hdie" is not a field of an override. Did you mean "hide"'],
  [override({ hide: "labels" }), "must be of type array"],
  [override({ hide: ["title"] }), 'Set its value with "bind"'],
  [override({ hide: ["stat"] }), 'Did you mean "state"'],
  [override({ name: "get_issue" }), "the same name"],
  [constrain({ titel: {} }), 'Did you mean "title"'],
  [constrain({ title: { maxLenght: 1 } }), 'Did you mean "maxLength"'],
  [constrain({ labels: { items: { patern: "a" } } }), '"toolOverrides.create_issue.constraints.labels.items.patern"'],
  [constrain({ title: { maxLength: "short" } }), "must be of type integer"],
  [constrain({ title: { format: "email" } }), 'Use "pattern"'],
  [constrain({ title: { pattern: "(" } }), "regular expression"],
  [constrain({ title: { pattern: "(a)\\1" } }), "without backreferences"],
  [constrain({ title: { $ref: "#" } }), "is not a JSON Schema keyword that mcpin enforces"],
  [constrain({ labels: { pattern: "^a" } }), 'put the keywords under "items"'],
])("%j is rejected", (entry, expectedText) => {
  expect(() => resolveEntry(entry)).toThrow(/^FILE: "/);
  expect(() => resolveEntry(entry)).toThrow(expectedText);
});

test.each([{ requirePined: true }, { requirePinned: "yes" }, { requireApproval: "all" }])(
  "%j is rejected at the top level",
  (config) => {
    expect(() => readRequirePinned(config, "FILE")).toThrow(/^FILE: "require/);
  },
);

test("a policy key that appears twice is rejected, and other keys are left to the parser", () => {
  const text = '{"a": {"env": {}, "env": {}, "toolOverrides": {"*": {"hide": []},\n"b": {"hide": []}}}}';
  expect(() => rejectDuplicatePolicyKeys(text, "FILE")).not.toThrow();
  expect(() => rejectDuplicatePolicyKeys(text.replace('"b"', '"*"'), "FILE")).toThrow(
    'FILE:2: "a.toolOverrides.*" appears twice',
  );
});

test("other clients' keys are not mistaken for a policy", () => {
  const keys = [
    "tools",
    "autoApprove",
    "alwaysAllow",
    "trust",
    "required",
    "timeout",
    "tool_timeout_sec",
    "description",
  ];
  expect(readPolicy(Object.fromEntries(keys.map((key) => [key, []])), "FILE")).toEqual({});
});

test("a constraint is shown beside the pinned rules, and never loosens them", () => {
  const [tool] = resolveEntry(
    constrain({ title: { maxLength: 200, pattern: "!$" }, state: { enum: ["open", "other"] } }),
  );
  expect(getVisibleDefinition(tool).inputSchema.properties).toMatchObject({
    title: { maxLength: 100, pattern: "^\\S", allOf: [{ pattern: "!$" }] },
    state: { enum: ["open"] },
  });
  expect(findRejectedArgument({ Title: "declared" }, tool.rules)).toBeUndefined();
  expect(findRejectedArgument({ TITLE: "undeclared" }, tool.rules)).toContain("TITLE");
});

test("the strings of YAML frontmatter are read as the numbers and booleans that they spell", () => {
  const [tool] = resolveEntry(
    override({ requireApproval: "true", constraints: { count: { maximum: "9", not: { const: "0" } } } }),
  );
  expect(tool.requireApproval).toBe(true);
  expect([0, 1, 10].map((count) => findConstraintIssue({ count }, tool.rules) === undefined)).toEqual([
    false,
    true,
    false,
  ]);
});

test("a value that exceeds the step limit of a pattern is rejected, not left to the server", () => {
  const [tool] = resolveEntry(constrain({ title: { pattern: "a[ab]{900}c" } }));
  const title = Array.from({ length: 3000 }, (_, index) =>
    (index * index).toString(2).replaceAll("0", "a").replaceAll("1", "b"),
  ).join("");
  expect(findConstraintIssue({ title }, tool.rules)).toContain("too long to check");
});

test("a filter and an override for each of 20,000 tools are resolved in linear time", () => {
  const tools = Array.from({ length: 20_000 }, (_, index) => ({ ...TOOLS[0], name: `tool${index}` }));
  const names = tools.map(({ name }) => name);
  const toolOverrides = Object.fromEntries(names.map((name) => [name, { name: `new_${name}` }]));
  const entry = { includeTools: names, excludeTools: names.slice(1), toolOverrides };
  const sources = [createPolicySource({ name: "s", entry })];
  expect(resolvePolicy(sources, tools).tools.at(-1).name).toBe("new_tool19999");
  expect(names.filter(createSourceFilter(sources))).toEqual(["tool0"]);
});
