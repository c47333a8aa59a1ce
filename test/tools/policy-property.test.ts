// No input changes a bound value, sends a hidden argument or breaks a constraint. The server's journal is the oracle.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createFixture, ENTRY_POINTS } from "./entry-points.ts";
import { createRecordingServer } from "./recording-server.ts";

const SEED = 20_260_728;
const string = { type: "string" };
const properties = {
  owner: string,
  tenant: { type: "integer" },
  assignees: { type: "array" },
  path: string,
  count: { type: "number" },
  note: {},
};
const TOOLS = [
  { name: "closed", inputSchema: { type: "object", properties } },
  { name: "open", inputSchema: { type: "object", properties, additionalProperties: true } },
  {
    name: "branched",
    inputSchema: { type: "object", allOf: [{ $ref: "#/$defs/base" }], $defs: { base: { properties } } },
  },
];
const TENANT = "12345678901234567891";
const POLICY = {
  toolPrefix: "p_",
  toolOverrides: {
    "*": {
      bind: { owner: "${POLICY_OWNER}", tenant: "${POLICY_TENANT}" },
      hide: ["assignees"],
      constraints: { path: { pattern: "^/data/[a-z]+$", maxLength: 12 }, count: { minimum: 0, maximum: 10 } },
    },
    closed: { name: "renamed" },
  },
};

// Arguments are generated as JSON text, which can have duplicate keys and any number literal.
const PROTECTED_KEYS = [
  "owner",
  "tenant",
  "assignees",
  "__proto__",
  "Owner",
  "OWNER",
  "own_er",
  "a\u017f\u017fignees",
  "Path",
  "owner\0",
];
const keyText = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom('"path"', '"count"', '"note"', '"p\\u0061th"') },
  { weight: 2, arbitrary: fc.constantFrom(...PROTECTED_KEYS.map((key) => JSON.stringify(key)), '"\\u006fwner"') },
  { weight: 1, arbitrary: fc.constantFrom('"constructor"', '"toJSON"', '"prototype"', '"arguments"', '""') },
);
const valueText = fc.oneof(
  fc.constantFrom(
    '"/data/a"',
    '"/data/../etc"',
    '"/data/a\\n"',
    '"/data/abcdefgh"',
    '["/etc"]',
    '{"owner":"other"}',
    "null",
  ),
  fc.constantFrom(
    "0",
    "10",
    "11",
    "-1",
    "1e1",
    "1e400",
    "1e18",
    "99999999999999999999",
    "10.00000000000000000001",
    "-1e-400",
    '"11"',
  ),
  fc.json({ maxDepth: 1 }),
);
const memberText = fc.oneof(
  fc.constantFrom('"path":"/data/a"', '"count":7'),
  fc.tuple(keyText, valueText).map((member) => member.join(":")),
);
const callArbitrary = fc.record({
  tool: fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom("p_renamed", "p_open", "p_branched") },
    { weight: 1, arbitrary: fc.constantFrom("closed", "p_closed", "renamed", "open", "P_OPEN", "__proto__") },
  ),
  json: fc.array(memberText, { maxLength: 3 }).map((members) => `{${members.join(",")}}`),
});

function expectWithinPolicy(line) {
  // Numbers are compared by their literals, as a server with exact arithmetic would read them.
  const keepLiterals = (_key, value, context?) => (typeof value === "number" ? { literal: context.source } : value);
  const {
    owner,
    tenant,
    path = "/data/a",
    count = { literal: "0" },
    ...others
  } = JSON.parse(line, keepLiterals).params.arguments;
  expect({ owner, tenant }, line).toEqual({ owner: "acme-corporation", tenant: { literal: TENANT } });
  expect(path, line).toMatch(/^\/data\/[a-z]{1,6}$/);
  expect(count.literal, line).toMatch(/^(?:10|\d(?:\.\d+)?(?:e-\d+)?)$/);
  expect(
    Object.keys(others).filter((key) => PROTECTED_KEYS.includes(key)),
    line,
  ).toEqual([]);
}

test("no input changes a bound value, sends a hidden argument or breaks a constraint", async () => {
  const env = { POLICY_OWNER: "acme-corporation", POLICY_TENANT: TENANT };
  const fixture = await createFixture({ tools: TOOLS, policy: POLICY, env, addFlags: [] }, createRecordingServer);
  const { project, server } = fixture;
  const calls = await fc.sample(callArbitrary, { seed: SEED, numRuns: 1500 });
  const runBatch = (flags) =>
    project.mcpin(["batch", ...flags], {
      input: calls.map(({ tool, json }) => `{"server":"notes","tool":"${tool}","arguments":${json}}\n`).join(""),
    });
  const runEach = async (count, runCall) => {
    for (const call of calls.slice(0, count)) await runCall(call);
  };
  const runners = {
    batch: () => runBatch([]),
    "batch --no-check": () => runBatch(["--no-check"]),
    "call --no-check": () =>
      runEach(10, ({ tool, json }) => project.mcpin(["call", "notes", tool, json, "--no-check"])),
    "skill-mcp-bridge": () =>
      runEach(10, ({ tool, json }) => project.start("skill-mcp-bridge", ["call", "notes", tool, json]).done),
  };
  for (const [entryPoint, openEntryPoint] of Object.entries<any>(ENTRY_POINTS)) {
    runners[entryPoint] = async () => {
      const { call } = await openEntryPoint(fixture);
      await runEach(entryPoint === "cli" ? 10 : 200, ({ tool, json }) => call(tool, JSON.parse(json)));
    };
  }

  for (const [entryPoint, run] of Object.entries(runners)) {
    const previousCount = server.listRequests("tools/call").length;
    await run();
    const sentLines = server.listRequests("tools/call").slice(previousCount);
    expect.soft(sentLines.length, `${entryPoint} must send the valid calls`).toBeGreaterThan(0);
    sentLines.forEach(expectWithinPolicy);
  }
});
