// The same call gets the same decision from every entry point. A policy key adds a scenario, and a rule adds a row.
import { expect, test } from "vitest";
import { loadEntry } from "../support/package.ts";
import { createToolDefinition } from "../support/servers.ts";
import { createFixture, ENTRY_POINTS } from "./entry-points.ts";

const mcpin = loadEntry("mcpin");
const string = { type: "string" };
const createTool = (name, schema, more = {}) => ({ name, inputSchema: { type: "object", ...schema }, ...more });
const uiOnly = { _meta: { ui: { visibility: ["app"] } } };

const TOOLS = [
  createTool("search", { properties: { query: string, limit: { type: "integer", default: 5 } }, required: ["query"] }),
  createTool("nested", { properties: { filter: { type: "object", properties: { tag: string } } } }),
  createTool("no_properties", {}),
  createTool("open", { properties: { id: string }, additionalProperties: true }),
  createTool("labels", { properties: { id: string }, additionalProperties: string }),
  createTool("fail", {}),
  createTool("rpc_error", {}),
  createTool("typed", {}, { outputSchema: { type: "object", properties: { id: string }, required: ["id"] } }),
];
const createReplyArguments = (structuredContent) => ({
  result: { content: [{ type: "text", text: "{}" }], structuredContent },
});

/** The tool is called once and succeeds. The server's echo must contain exactly `echoedArguments`. */
const acceptedWith = (echoedArguments?) => ({ code: undefined, isSent: true, echoedArguments });
/** The tool is called once, and the call is reported as an error. */
const failed = { code: "tool_error", isSent: true };
/** Nothing reaches the server. */
const rejected = { code: "usage", isSent: false };
const drifted = { code: "drift", isSent: false, text: /is pinned as/ };
/** The entry point asks for approval, or has nobody to ask, and the call is not approved. */
const denied = { code: "denied", isSent: false, isDenied: true };

const readOnly = { annotations: { readOnlyHint: true } };
const additive = { annotations: { destructiveHint: false } };
const repository = { owner: string, repo: string };
const POLICY_TOOLS = [
  createTool("create_issue", {
    properties: { ...repository, title: { ...string, maxLength: 256 }, assignees: { type: "array", items: string } },
    required: ["owner", "repo", "title"],
  }),
  createTool("get_issue", { properties: { ...repository, number: { type: "integer" }, page: { type: "integer" } } }),
  createTool("get_me", {}),
];
const PRIVILEGED_TOOLS = [
  ...["kept", "reworded", "weakened", "unannotated", "removed"].map((name) => createTool(name, {}, readOnly)),
  ...["strengthened", "destructive"].map((name) => createTool(name, {}, additive)),
];
const DRIFTED_TOOLS = [
  createTool("kept", {}, readOnly),
  createTool("reworded", { properties: { added: string } }, { ...readOnly, description: 5 }),
  createTool("weakened", {}, additive),
  createTool("unannotated", {}),
  createTool("strengthened", {}, readOnly),
  createTool("destructive", {}, { annotations: { destructiveHint: true } }),
];
const APPROVAL_TOOLS = [
  createTool("read", {}, readOnly),
  createTool("append", {}, additive),
  createTool("unannotated", { properties: { id: string } }),
  createTool("exempt", {}),
  createTool("export", {}, readOnly),
];
const listNames = (tools) => tools.map(({ name }) => name);

// [title, tool, arguments, expected decision]
const SCHEMA_ROWS: any[] = [
  ["valid arguments, with no default added", "search", { query: "q" }, acceptedWith({ query: "q" })],
  ["an undeclared root argument", "search", { query: "q", admin: true }, rejected],
  ["a wrong type", "search", { query: "q", limit: "5" }, rejected],
  ["a missing argument", "search", { limit: 1 }, rejected],
  ["an undeclared nested key", "nested", { filter: { other: 1 } }, acceptedWith({ filter: { other: 1 } })],
  ["a schema without properties", "no_properties", { any: 1 }, acceptedWith({ any: 1 })],
  ["additionalProperties: true", "open", { id: "1", any: 1 }, acceptedWith({ id: "1", any: 1 })],
  ["a valid additional property", "labels", { team: "a" }, acceptedWith({ team: "a" })],
  ["an invalid additional property", "labels", { team: 1 }, rejected],
  ["a misspelled name", "serach", { query: "q" }, rejected],
  ["a name in another case", "Search", { query: "q" }, rejected],
  ["isError", "fail", {}, failed],
  ["a JSON-RPC error", "rpc_error", {}, failed],
  ["valid structured output", "typed", createReplyArguments({ id: "1" }), acceptedWith()],
  ["invalid structured output", "typed", createReplyArguments({ id: 1 }), failed],
  ["missing structured output", "typed", createReplyArguments(undefined), failed],
];

// `policy` goes into the server's mcpin.json entry. `upstreamTools` replaces `tools` after pinning.
const SCENARIOS: any[] = [
  {
    title: "a pinned server",
    tools: [...TOOLS, createToolDefinition("declined")],
    addFlags: ["--tools", TOOLS.map(({ name }) => name).join(",")],
    upstreamTools: [createToolDefinition("search", { admin: {} }), ...TOOLS.slice(1), createToolDefinition("added")],
    expectedNames: TOOLS.map(({ name }) => name),
    rows: [...SCHEMA_ROWS, ["a declined tool", "declined", {}, rejected], ["a new tool", "added", {}, rejected]],
  },
  {
    title: "an unpinned server",
    tools: [...TOOLS, createToolDefinition("refresh_view", {}, uiOnly)],
    expectedNames: TOOLS.map(({ name }) => name),
    rows: [...SCHEMA_ROWS, ["a UI-only tool", "refresh_view", {}, rejected]],
  },
  {
    title: "includeTools and excludeTools",
    tools: ["get_user", "get_secret", "delete_user"].map((name) => createToolDefinition(name)),
    policy: { includeTools: ["get_*"], excludeTools: ["*_secret"] },
    addFlags: [],
    expectedNames: ["get_user"],
    rows: [
      ["an included tool", "get_user", {}, acceptedWith({})],
      ["an excluded tool", "get_secret", {}, rejected],
      ["a tool that is not included", "delete_user", {}, rejected],
    ],
  },
  {
    title: "toolOverrides and toolPrefix",
    tools: POLICY_TOOLS,
    addFlags: [],
    env: { POLICY_REPOSITORY: "platform", POLICY_PAGE: "3" },
    policy: {
      toolPrefix: "gh_",
      toolOverrides: {
        "*": { bind: { owner: "acme", repo: "${POLICY_REPOSITORY}" } },
        create_issue: {
          name: "open_ticket",
          description: "Open a ticket.",
          hide: ["assignees"],
          constraints: { title: { maxLength: 5 } },
        },
        "get_i*": { bind: { page: "${POLICY_PAGE}" }, constraints: { number: { minimum: 1, not: { const: 13 } } } },
      },
    },
    upstreamNames: { gh_open_ticket: "create_issue", gh_get_issue: "get_issue", gh_get_me: "get_me" },
    expectedNames: ["gh_open_ticket", "gh_get_issue", "gh_get_me"],
    expectedTool: {
      name: "gh_open_ticket",
      description: "Open a ticket.",
      properties: { title: { ...string, maxLength: 5 } },
    },
    rows: [
      [
        "bound values",
        "gh_open_ticket",
        { title: "Bug" },
        acceptedWith({ owner: "acme", repo: "platform", title: "Bug" }),
      ],
      [
        "a bound integer",
        "gh_get_issue",
        { number: 1 },
        acceptedWith({ owner: "acme", repo: "platform", number: 1, page: 3 }),
      ],
      ["a tool without the bound arguments", "gh_get_me", {}, acceptedWith({})],
      ["a supplied bound argument", "gh_open_ticket", { title: "Bug", owner: "acme" }, rejected],
      ["a bound argument in an open schema", "gh_get_me", { owner: "other" }, rejected],
      ["a hidden argument", "gh_open_ticket", { title: "Bug", assignees: [] }, rejected],
      ["a violated constraint", "gh_open_ticket", { title: "Too long" }, rejected],
      ["a violated `not`", "gh_get_issue", { number: 13 }, rejected],
      ["upstream's name", "create_issue", { title: "Bug" }, rejected],
      ["upstream's name with the prefix", "gh_create_issue", { title: "Bug" }, rejected],
      ["the new name without the prefix", "open_ticket", { title: "Bug" }, rejected],
    ],
  },
  {
    title: "overrides of an unpinned server",
    tools: POLICY_TOOLS,
    policy: { toolOverrides: { get_issue: { name: "issue", bind: { owner: "acme" }, requireApproval: false } } },
    upstreamNames: { issue: "get_issue" },
    expectedNames: ["create_issue", "issue", "get_me"],
    rows: [
      ["a bound value", "issue", {}, acceptedWith({ owner: "acme" })],
      ["a supplied bound argument", "issue", { owner: "other" }, rejected],
    ],
  },
  {
    title: 'requireApproval: "destructive"',
    tools: APPROVAL_TOOLS,
    addFlags: [],
    policy: {
      requireApproval: "destructive",
      toolOverrides: { exempt: { requireApproval: false }, export: { requireApproval: true } },
    },
    expectedNames: listNames(APPROVAL_TOOLS),
    rows: [
      ["a read-only tool", "read", {}, acceptedWith({})],
      ["a non-destructive tool", "append", {}, acceptedWith({})],
      ["a tool without annotations", "unannotated", {}, denied],
      ["an exempt tool", "exempt", {}, acceptedWith({})],
      ["a read-only tool with its own rule", "export", {}, denied],
    ],
  },
  {
    title: 'requireApproval: "all", onPrivilegeDrift: "allow" and maxResultCharacters',
    tools: [...["read", "large"].map((name) => createTool(name, {}, readOnly))],
    addFlags: [],
    upstreamTools: [createTool("large", {})],
    policy: {
      requireApproval: "all",
      onPrivilegeDrift: "allow",
      maxResultCharacters: 20,
      toolOverrides: { large: { requireApproval: false } },
    },
    expectedNames: ["read", "large"],
    rows: [
      ["a read-only tool", "read", {}, denied],
      ["a result at the limit", "large", { bytes: 20 }, { ...acceptedWith(), text: /^x{20}\n?$/ }],
      ["a longer result", "large", { bytes: 21 }, { ...acceptedWith(), text: /^x{20}\n\[.*truncated to 20 of its 21/ }],
    ],
  },
  {
    title: "the privilege check",
    tools: PRIVILEGED_TOOLS,
    addFlags: [],
    upstreamTools: DRIFTED_TOOLS,
    expectedNames: listNames(PRIVILEGED_TOOLS),
    rows: [
      ["an unchanged tool", "kept", {}, acceptedWith({})],
      ["other drift", "reworded", {}, acceptedWith({})],
      ["a tool that became read-only", "strengthened", {}, acceptedWith({})],
      ["a tool that is no longer read-only", "weakened", {}, drifted],
      ["dropped annotations", "unannotated", {}, drifted],
      ["a tool that became destructive", "destructive", {}, drifted],
      ["a tool that is no longer listed", "removed", {}, drifted],
    ],
  },
];

test.each(SCENARIOS)("every entry point makes the same decisions for $title", async (scenario) => {
  const fixture = await createFixture(scenario);
  for (const [entryPoint, openEntryPoint] of Object.entries<any>(ENTRY_POINTS)) {
    // Vendored code exists only for a pinned server.
    if (entryPoint.startsWith("vendored") && !scenario.addFlags) continue;
    const { names, call, describeTool } = await openEntryPoint(fixture);
    if (scenario.expectedTool) {
      const { name, ...expected } = scenario.expectedTool;
      const { description, inputSchema } = await describeTool(name);
      expect.soft({ description, properties: inputSchema.properties }, entryPoint).toEqual(expected);
    }
    expect.soft(names.toSorted(), entryPoint).toEqual(scenario.expectedNames.toSorted());
    for (const [title, tool, args, expected] of scenario.rows) {
      const previousCallCount = fixture.server.events("call").length;
      const outcome: any = await call(tool, args);
      const label = `${entryPoint}: ${title}: ${outcome.text}`;
      const receivedCalls = fixture.server.events("call").slice(previousCallCount);
      expect
        .soft(
          receivedCalls.map((event) => event.tool),
          label,
        )
        .toEqual(expected.isSent ? [scenario.upstreamNames?.[tool] ?? tool] : []);
      expect.soft(outcome.isDenied ?? outcome.code === "denied", label).toBe(expected.isDenied === true);
      if (expected.text) expect.soft(outcome.text, label).toMatch(expected.text);
      expect.soft(outcome.isError, label).toBe(expected.code !== undefined);
      if ("code" in outcome) expect.soft(outcome.code, label).toBe(expected.code);
      if (expected.echoedArguments && !outcome.isError)
        expect.soft(JSON.parse(outcome.text).arguments, label).toEqual(expected.echoedArguments);
    }
  }
});

test("a UI-only tool in a lock is not listed, searched, described, put in a skill or callable", async () => {
  const tools = [createToolDefinition("find"), createToolDefinition("refresh_view")];
  const upstreamTools = [tools[0], { ...tools[1], ...uiOnly }];
  const fixture = await createFixture({ tools, addFlags: ["--lock-only"], upstreamTools });
  const { project, server } = fixture;
  const lock = JSON.parse(project.read("mcps/notes/tools.lock.json"));
  Object.assign(lock.tools[1].definition, uiOnly);
  project.write("mcps/notes/tools.lock.json", lock);

  for (const openEntryPoint of [ENTRY_POINTS.cli, ENTRY_POINTS.library, ENTRY_POINTS.voice]) {
    const { names, call } = await openEntryPoint(fixture);
    expect(names).toEqual(["find"]);
    expect((await call("refresh_view", {})).isError).toBe(true);
  }
  expect((await project.runExpectingSuccess(["search", "refresh", "view"])).stdout).toBe("");
  expect(await project.mcpin(["describe", "notes", "refresh_view"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("_meta.ui.visibility"),
  });
  await project.runExpectingSuccess(["skill", "notes"]);
  expect(project.read(".claude/skills/notes/SKILL.md")).not.toContain("refresh_view");
  expect(server.events("call")).toEqual([]);

  await using library = await mcpin.connect("notes", { cwd: project.root, env: project.env });
  expect((await library.listLive()).tools).toEqual(upstreamTools);
});

test("a pinned server is listed without its variables, and a call reports the unset one", async () => {
  const fixture = await createFixture({ tools: [createToolDefinition("find")], addFlags: ["--lock-only"] });
  const config = JSON.parse(fixture.project.read("mcpin.json"));
  config.mcpServers.notes.env = { TOKEN: "${UNSET_TOKEN}" };
  fixture.project.write("mcpin.json", config);
  for (const openEntryPoint of [ENTRY_POINTS.cli, ENTRY_POINTS.library]) {
    const { names, call } = await openEntryPoint(fixture);
    expect(names).toEqual(["find"]);
    expect((await call("find", {})).code).toBe("usage");
  }
  expect(fixture.server.events("start")).toHaveLength(1);
});

test("requirePinned rejects an unpinned server on every entry point, and starts nothing", async () => {
  const fixture = await createFixture({ tools: [createToolDefinition("find")], settings: { requirePinned: true } });
  const { project, server } = fixture;
  const expected = { code: 2, stderr: expect.stringContaining('sets "requirePinned"') };
  expect(await project.mcpin(["call", "notes", "find"])).toMatchObject(expected);
  for (const openEntryPoint of [ENTRY_POINTS.library, ENTRY_POINTS.voice])
    await expect(openEntryPoint(fixture)).rejects.toMatchObject({ reason: "unpinned_server" });
  expect(server.events("start")).toEqual([]);

  await project.runExpectingSuccess(["add", "notes", "-y", "--lock-only"]);
  for (const openEntryPoint of [ENTRY_POINTS.cli, ENTRY_POINTS.library, ENTRY_POINTS.voice])
    expect((await (await openEntryPoint(fixture)).call("find", {})).isError).toBe(false);
  await expect(mcpin.connect("notes", { cwd: project.root, env: project.env, lock: false })).rejects.toMatchObject({
    code: "usage",
  });
});
