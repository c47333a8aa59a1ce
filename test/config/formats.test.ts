import { expect, test } from "vitest";
import { createConfigProject, renderSkillFile } from "../support/config.ts";

test("JSON may have a byte order mark, CRLF, comments, trailing commas and numbers", async () => {
  const { project, server, whoami } = createConfigProject();
  const quotedArgs = server.command.map((arg) => JSON.stringify(arg));
  const text = `\uFEFF{ // it's "servers" 1.0
    "mcpServers": { /* one */ "s": { "command": ${quotedArgs[0]},
      "args": [${quotedArgs.slice(1)}, 8080, 1.10, 9007199254740993, "1.10",], "env": { "PORT": 80, "ON": true, }, }, },
  }`;
  project.write("mcpin.json", text.replaceAll("\n", "\r\n"));
  const { argv, env } = await whoami("s");
  expect(argv.slice(3)).toEqual(["8080", "1.10", "9007199254740993", "1.10"]);
  expect(env).toMatchObject({ PORT: "80", ON: "true" });
});

test("a skill may have a byte order mark, CRLF, numbers, a colon in its description and other invalid YAML values", async () => {
  const { project, server, whoami } = createConfigProject();
  const text = `\uFEFF---
name: x
description: Use when: you must
argument-hint: [file] [mode]
when_to_use: "Quoted" at first
license: "over
  two lines"
notes: |
  \u3000Indented prose
mcp-servers:
  - name: s
    command: ${server.entry.command}
    args: [${server.entry.args}, 01234, 1.10, no, "\${CLAUDE_SKILL_DIR}"]
    env:
---`;
  project.write("x/SKILL.md", text.replaceAll("\n", "\r\n"));
  const { argv } = await whoami("s", { cwd: project.path("x") });
  expect(argv.slice(3)).toEqual(["01234", "1.10", "no", project.path("x")]);
});

test("a skill's mcp.json may be a top-level server map, with an array command and a filter", async () => {
  const { project, server } = createConfigProject();
  project.write("x/SKILL.md", "# No frontmatter");
  project.write("x/mcp.json", { s: { command: server.command, includeTools: ["who*"] } });
  expect((await project.runExpectingSuccess(["-c", "x/SKILL.md", "list", "s"])).stdout).toBe(
    "whoami The whoami tool\n",
  );
});

test("variables come from the environment, then from the .env beside the file, and unreferenced ones are not passed to the server", async () => {
  const { project, server, whoami } = createConfigProject();
  const env = { A: "${A}", B: "${env:B}", C: "${C:-d$}", D: "${EMPTY:-e}", E: "${$}{A}", F: "${toString:-f}" };
  const entry = { command: "${NODE}", args: [...server.entry.args, "${A}/${B}"], env };
  project.write(".claude/skills/x/SKILL.md", renderSkillFile({ s: entry }));
  project.write(".claude/skills/x/.env", 'export A="b c" # note\nB=file\nUNNAMED=1\n');
  const processInfo = await whoami("s", { env: { NODE: process.execPath, B: "${A}", EMPTY: "", OTHER: "1" } });
  expect(processInfo.env).toMatchObject({ A: "b c", B: "${A}", C: "d$", D: "e", E: "${A}", F: "f" });
  expect(processInfo.argv.at(-1)).toBe("b c/${A}");
  expect([processInfo.env.UNNAMED, processInfo.env.OTHER]).toEqual([undefined, undefined]);
});

test("proxy and certificate settings are passed to servers", async () => {
  const { project, server, whoami } = createConfigProject();
  project.write(".mcp.json", { mcpServers: { s: server.entry } });
  const { origin } = await server.listen();
  const env = {
    HTTPS_PROXY: origin,
    https_proxy: origin,
    NO_PROXY: "a.test",
    NODE_EXTRA_CA_CERTS: project.write("ca.pem", ""),
  };
  expect((await whoami("s", { env })).env).toMatchObject(env);
});

test("a skill's URL and headers expand", async () => {
  const { project, server } = createConfigProject({ requireHeaders: { authorization: "Bearer t0ken" } });
  const { port } = await server.listen();
  const s = { url: "http://127.0.0.1:${PORT}/mcp", headers: { Authorization: "Bearer ${TOKEN}" } };
  project.write(".agents/skills/x/SKILL.md", renderSkillFile({ s }));
  expect(
    (await project.runExpectingSuccess(["call", "s", "count"], { env: { PORT: port, TOKEN: "t0ken" } })).stdout,
  ).toBe("1");
});

test("Claude Desktop's file expands nothing", async () => {
  const { project, entry, whoami } = createConfigProject();
  project.write("claude_desktop_config.json", { globalShortcut: "", mcpServers: { s: entry("${HOME}") } });
  expect((await whoami(["-c", "claude_desktop_config.json", "s"])).env.WHO).toBe("${HOME}");
});

test("Cursor's workspace is the parent directory of .cursor, or the working directory for the user-level file", async () => {
  const { project, entry, whoami } = createConfigProject();
  const config = { mcpServers: { s: entry("${workspaceFolder}|${workspaceFolderBasename}|${userHome}|${env:V}") } };
  for (const file of ["app/.cursor/mcp.json", "../home/.cursor/mcp.json"]) {
    const [root, name] = file.startsWith("app") ? [project.path("app"), "app"] : [project.root, "project"];
    const { env, cwd } = await whoami(["-c", project.write(file, config), "s"], { env: { V: "v" } });
    expect([env.WHO, cwd]).toEqual([`${root}|${name}|${project.home}|v`, root]);
  }
});

test("VS Code's inputs come from variables or their defaults, and its envFile is read", async () => {
  const { project, entry, whoami, runExpectingUsageError } = createConfigProject();
  project.write("server.env", "FROM_FILE=1\nWHO=overridden");
  project.write(".vscode/mcp.json", {
    inputs: [{ id: "api-key" }, { id: "region", default: "eu" }],
    servers: {
      s: entry("${input:api-key} ${input:region}", { type: "stdio", envFile: "${workspaceFolder}/server.env" }),
      editor: entry("${config:python.path}"),
    },
  });
  const config = ["-c", ".vscode/mcp.json"];
  expect(await runExpectingUsageError([...config, "list", "s"])).toContain("MCP_INPUT_API_KEY");
  expect(await runExpectingUsageError([...config, "list", "editor"])).toContain("${config:python.path}");
  const { env } = await whoami([...config, "s"], { env: { MCP_INPUT_API_KEY: "k" } });
  expect(env).toMatchObject({ WHO: "k eu", FROM_FILE: "1" });
});

test("Codex's fields keep their Codex semantics", async () => {
  const { project, server, whoami, runExpectingUsageError } = createConfigProject();
  const { url } = await server.listen();
  project.write(
    ".codex/config.toml",
    `model = "x"
[mcp_servers.s]
command = ${JSON.stringify(server.entry.command)}
args = ${JSON.stringify([...server.entry.args, "${SET}"])}
env_vars = ["SET", "UNSET"]
enabled_tools = ["whoami", "count"]
disabled_tools = ["count"]
[mcp_servers.s.env]
PORT = 80
[mcp_servers.off]
command = "x"
enabled = false
[mcp_servers.web]
url = "${url}"
bearer_token_env_var = "SET"
http_headers = { X-Fixed = "f" }
env_http_headers = { X-Set = "SET", X-Unset = "UNSET" }
`,
  );
  const [config, options] = [["-c", ".codex/config.toml"], { env: { SET: "yes" } }];
  const { env, argv, cwd } = await whoami([...config, "s"], options);
  expect([env.SET, env.UNSET, env.PORT, argv.at(-1), cwd]).toEqual(["yes", undefined, "80", "${SET}", project.root]);
  expect(await runExpectingUsageError([...config, "call", "s", "count"], options)).toMatch(
    /no tool "count".*tool filters/,
  );
  expect(await runExpectingUsageError([...config, "list", "off"])).toContain("disabled");
  await project.runExpectingSuccess([...config, "list", "web"], options);
  const [{ headers }] = server.events("http");
  expect(headers).toMatchObject({ authorization: "Bearer yes", "x-fixed": "f", "x-set": "yes" });
  expect(headers).not.toHaveProperty("x-unset");
});

test.each([
  ["a.toml", '[mcp_servers.s]\ntoken = "s3cret-value\n', "a.toml:2 is not valid TOML"],
  ["SKILL.md", "---\nmcp-servers:\n  s:\n    env: !s3cret-value\n---\n", "SKILL.md:4 is not valid YAML"],
  ["SKILL.md", "# Title\n---\nmcp-servers:\n  s: { command: x }\n---\n", "SKILL.md:1 must be ---"],
  ["a.json", '{ "s": { "command": "x", "env": { "A": "s3cret\\u0000" } } }', '"env" contains a NUL byte'],
  ["a.json", '{ "s": { "command": "${A:-${B}}" } }', "nested in a default value"],
  ["a.json", '{ "s": { "command": "x", "arg": ["s3cret"] } }', '"arg" is not a field; write "args"'],
  ["SKILL.md", "---\nmcp-servers:\n  s: { command: x, exclude-tools: [a] }\n---\n", 'write "excludeTools"'],
  ["a.json", '{ "mcpservers": { "s": { "command": "x" } } }', 'write "mcpServers"'],
  ["SKILL.md", "---\nMCP-Servers:\n  - { name: s, command: x }\n---\n", 'write "mcp-servers"'],
  ["SKILL.md", "---\nmcp-servers:\n  s:\n    command: x\n    env:\n    KEY: s3cret\n---\n", 'indent "KEY" under "env"'],
  ["SKILL.md", "---\nmcp-servers:\n  s:\n    command: x\n    \u00a0cwd: s3cret\n---\n", "SKILL.md:5 is not valid YAML"],
  ["a.toml", '[mcp_servers.s]\ncommand\u00a0= "s3cret"\n', "U+00A0"],
  ["a.json", '{ "s": { "command": “s3cret” } }', "straight quotes"],
])("an error in %s is reported without quoting the file", async (file, text, expected) => {
  const { project, runExpectingUsageError } = createConfigProject();
  const message = await runExpectingUsageError(["-c", project.write(file, text), "list", "s"]);
  expect(message).toContain(expected);
  expect(message).not.toContain("s3cret");
});
