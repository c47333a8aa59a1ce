import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { findAllDeclarations, findDeclaration } from "../../src/config/find-server.ts";
import { createConfigProject } from "../support/config.ts";
import { createToolDefinition } from "../support/servers.ts";

const tools = ["report", "wipe"].map((name) => createToolDefinition(name));

test("a key that restricts a server filters its tools, disables it or rejects it by name", async () => {
  const { project, server, runExpectingUsageError } = createConfigProject({ tools });
  const mcpServers = { s: server.entry };
  project.write(".claude/settings.local.json", { disabledMcpjsonServers: ["s"] });
  const rows = [
    ["../home/.copilot/mcp-config.json", { mcpServers: { s: { ...server.entry, tools: ["report"] } } }, "tool filters"],
    ["opencode.json", { mcp: { s: { command: server.command } }, tools: { s_wipe: false } }, "tool filters"],
    [".gemini/settings.json", { mcpServers, mcp: { excluded: ["s"] } }, 'by "mcp.excluded"'],
    [".mcp.json", { mcpServers }, 'settings.local.json, by "disabledMcpjsonServers"'],
    [".vscode/mcp.json", { servers: { s: { ...server.entry, sandboxEnabled: true } } }, '"sandboxEnabled"'],
  ] as const;
  for (const [file, config, expected] of rows)
    expect(await runExpectingUsageError(["-c", project.write(file, config), "call", "s", "wipe"])).toContain(expected);
  expect(server.events("call")).toEqual([]);
});

const s = { command: "server" };
const CODEX_ENTRY = '[mcp_servers.s]\ncommand = "server"\n';
const OPENCODE_USER_FILE = "../home/.config/opencode/opencode.json";

// The first file declares the server. A string is a part of the expected error.
const RESTRICTION_CASES: [Record<string, unknown>, string | object][] = [
  [{ "a.json": { s: { ...s, tools: ["*"] } } }, { includeTools: undefined }],
  [
    { "opencode.json": { mcp: { s }, tools: { s_a: "false" }, permission: { s_b: "Deny" } } },
    { excludeTools: ["a", "b"] },
  ],
  [{ ".gemini/settings.json": { mcpServers: { s }, mcp: { allowed: "t" } } }, "mcp.allowed"],
  [{ "a.json": { s: { ...s, tools: [] } } }, { includeTools: [] }],
  [{ "a.json": { s: { ...s, excludeTools: ["a"], disabledTools: ["b"] } } }, { excludeTools: ["a", "b"] }],
  [{ "a.json": { s: { ...s, includeTools: ["a"], tools: ["b"] } } }, "both select tools"],
  [{ "opencode.json": { mcp: { s }, tools: { "s*": false, s_get: true } } }, { includeTools: ["get"] }],
  [{ "opencode.json": { mcp: { s }, permission: { "*_wipe": "deny" } } }, { excludeTools: ["*_wipe", "wipe"] }],
  [{ "opencode.json": { mcp: { s }, permission: { "s_*": "ask", bash: "deny" } } }, { requireApproval: "all" }],
  [{ "opencode.json": { mcp: { s } }, [OPENCODE_USER_FILE]: { tools: { s_a: false } } }, { excludeTools: ["a"] }],
  [{ ".gemini/settings.json": { mcpServers: { s }, mcp: { allowed: ["t"] } } }, "mcp.allowed"],
  [{ ".gemini/settings.json": { mcpServers: { s }, tools: { exclude: ["s__a"] } } }, { excludeTools: ["a"] }],
  [{ ".gemini/settings.json": { mcpServers: { s: { ...s, timeout: 5000 } } } }, { timeoutSeconds: 5 }],
  [
    { "../home/.gemini/settings.json": { mcpServers: { s } }, ".gemini/settings.json": { mcp: { excluded: ["s"] } } },
    "mcp.excluded",
  ],
  [
    { ".mcp.json": { s }, ".claude/settings.json": { permissions: { deny: ["mcp__s__a", "mcp__st"] } } },
    { excludeTools: ["a"] },
  ],
  [
    { ".mcp.json": { s }, "../home/.claude/settings.json": { deniedMcpServers: [{ serverName: "s" }] } },
    "deniedMcpServers",
  ],
  [{ ".mcp.json": { s }, ".claude/settings.json": '{ "disabledMcpjsonServers": ["s" }' }, "settings.json:1"],
  [
    { "a.toml": `${CODEX_ENTRY}tools.a.enabled = false\ndefault_tools_approval_mode = "prompt"` },
    { excludeTools: ["a"], requireApproval: "all" },
  ],
  [{ "a.toml": `${CODEX_ENTRY}env_vars = [{ name = "X", source = "remote" }]` }, "env_vars[0].source"],
  [{ "a.toml": `${CODEX_ENTRY}environment_id = "remote"` }, "environment_id"],
  [
    { "mcpin.json": "{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}" },
    ":2 contains git merge conflict markers. Run `mcpin update`",
  ],
  [{ "a.toml": `${CODEX_ENTRY}<<<<<<< HEAD\n=======\n>>>>>>> b\n` }, ":3 contains git merge conflict markers"],
  [
    {
      "SKILL.md":
        "---\nmcp-servers:\n<<<<<<< HEAD\n  s: { command: a }\n=======\n  s: { command: b }\n>>>>>>> b\n---\n",
    },
    "conflict markers",
  ],
];

test.each(RESTRICTION_CASES)("%j is read as %j", (files, expected) => {
  const { project } = createConfigProject();
  const [config] = Object.entries(files).map(([file, content]) => project.write(file, content));
  const readEntry = () => findDeclaration("s", { cwd: project.root, env: project.env, config }).entry;
  if (typeof expected === "string") expect(readEntry).toThrow(expected);
  else expect(readEntry()).toMatchObject(expected);
});

test("~/.claude.json has a scope for each project, which overrides the user scope, and both start in the project", async () => {
  const { project, entry, whoami } = createConfigProject();
  project.write("src/a.txt", "");
  project.write(".mcp.json", { mcpServers: { off: entry("off") } });
  const config = project.write("../home/.claude.json", {
    mcpServers: { s: entry("user"), global: entry("global"), paused: entry("paused") },
    projects: {
      [project.root]: {
        mcpServers: { s: entry("local") },
        disabledMcpServers: ["paused"],
        disabledMcpjsonServers: ["off"],
      },
      [project.path("other")]: { mcpServers: { other: entry("other") } },
    },
  });
  for (const [name, who] of [
    ["s", "local"],
    ["global", "global"],
  ]) {
    const { env, cwd } = await whoami(["-c", config, name], { cwd: project.path("src") });
    expect([env.WHO, cwd]).toEqual([who, project.root]);
  }
  const search = { cwd: project.root, env: project.env };
  expect(findAllDeclarations({ ...search, config }).declarations.map(({ name }) => name)).toEqual(["s", "global"]);
  expect(findAllDeclarations(search)).toEqual({ declarations: [], problems: [] });
});

test("plugin roots, file references, ~ and null variables have their clients' meanings", async () => {
  const { project, server, entry, whoami } = createConfigProject();
  project.write("plugin/.claude-plugin/plugin.json", {});
  project.write("../home/key.txt", "from-home\n");
  project.write("secrets/key.txt", "from-project\n");
  const environment = { WHO: "{file:~/key.txt} {file:./secrets/key.txt}" };
  const rows = [
    ["plugin/.mcp.json", { s: entry("${CLAUDE_PLUGIN_ROOT}") }, project.path("plugin")],
    ["opencode.json", { mcp: { s: { command: server.command, environment } } }, "from-home from-project"],
    ["../home/.codeium/windsurf/mcp_config.json", { mcpServers: { s: entry("${file:~/key.txt}") } }, "from-home"],
    [".vscode/mcp.json", { servers: { s: { ...server.entry, env: { WHO: null } } } }, undefined],
  ] as const;
  for (const [file, config, expected] of rows)
    expect((await whoami(["-c", project.write(file, config), "s"])).env.WHO).toBe(expected);

  await project.runExpectingSuccess(["add", "-c", "opencode.json", "s", "--lock-only"]);
  expect(project.readJson("mcpin.json").mcpServers.s.env.WHO).toBe("${MCP_FILE_KEY_TXT} ${MCP_FILE_KEY_TXT_2}");
});

test.skipIf(process.platform === "win32")("a command that starts with ~/ is in the home directory", async () => {
  const { project, server, whoami } = createConfigProject();
  symlinkSync(server.entry.command, project.path("../home/server"));
  project.write("claude_desktop_config.json", {
    mcpServers: { s: { ...server.entry, command: "~/server", cwd: "~" } },
  });
  expect((await whoami(["-c", "claude_desktop_config.json", "s"])).cwd).toBe(project.home);
});

test("Codex's OAuth client and its table form of env_vars are read", async () => {
  const { project, server, whoami } = createConfigProject();
  const config = project.write(
    ".codex/config.toml",
    `[mcp_servers.s]
command = ${JSON.stringify(server.entry.command)}
args = ${JSON.stringify(server.entry.args)}
env_vars = [{ name = "WHO" }]
[mcp_servers.web]
url = "https://a.test/mcp"
oauth = { client_id = "app", callback_port = 8123 }`,
  );
  expect((await whoami(["-c", config, "s"], { env: { WHO: "x" } })).env.WHO).toBe("x");
  const { entry } = findDeclaration("web", { cwd: project.root, env: project.env, config });
  expect(entry).toMatchObject({ oauth: { clientId: "app", callbackPort: 8123 } });
});

test("a skill that lists server names declares none", async () => {
  const { project, entry, whoami } = createConfigProject();
  project.write("../home/.claude/skills/declares/SKILL.md", "");
  project.write("../home/.claude/skills/declares/mcp.json", { a: entry("a") });
  project.write(".claude/skills/list/SKILL.md", "---\nmcp-servers: [a, b]\n---\n");
  project.write(".claude/skills/text/SKILL.md", "---\nmcp-servers: a, b\n---\n");
  expect((await whoami("a")).env.WHO).toBe("a");
});
