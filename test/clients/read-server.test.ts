import { join } from "node:path";
import { expect, test } from "vitest";
import { listClientFiles } from "../../src/clients/client-files.ts";
import { CLIENTS } from "../../src/clients/clients.ts";
import { planRewrites } from "../../src/clients/connect-entries.ts";
import { planPins } from "../../src/clients/plan-pins.ts";
import { readClientServer } from "../../src/clients/read-server.ts";
import { listScopes, readClientFile } from "../../src/clients/scopes.ts";
import { writeClientFile } from "../../src/clients/write-client-file.ts";
import { createProject } from "../support/project.ts";

function planServer(project, file, content, entries = {}) {
  const search = { cwd: project.root, env: project.env };
  const [clientFile] = listClientFiles([project.write(file, content)], search);
  const document = readClientFile(clientFile);
  const [scope] = listScopes(clientFile, document, search);
  const server = readClientServer(scope, "s", document, search);
  const [pin] = planPins([server], { root: project.root, file: scope.projectFile, entries });
  const [{ command }] = planRewrites([{ ...server, pinName: pin.name }], { argv: [], env: {} });
  return { ...command, pin, reviewEnv: server.reviewEnv };
}

test.each([
  [
    "a secret fallback stays with the client",
    ".mcp.json",
    { mcpServers: { s: { command: "x", args: ["--password", "${P:-hunter2}", "${DIRECTORY:-docs}"] } } },
    { pin: { entry: { args: ["--password", "${P}", "${DIRECTORY:-docs}"] } }, env: { P: "${P:-hunter2}" } },
  ],
  [
    "a secret with a variable in it stays with the client",
    ".cursor/mcp.json",
    { mcpServers: { s: { url: "https://example.com", headers: { "X-Api-Key": "abc-${env:SUFFIX}" } } } },
    { pin: { entry: { headers: { "X-Api-Key": "${MCP_X_API_KEY}" } } }, env: { MCP_X_API_KEY: "abc-${env:SUFFIX}" } },
  ],
  [
    "the client expands the workspace of a user's server",
    "../home/.cursor/mcp.json",
    { mcpServers: { s: { command: "~/bin/x", args: ["${workspaceFolder}"] } } },
    {
      pin: { entry: { command: "${userHome}/bin/x", args: ["${MCP_WORKSPACEFOLDER}"] } },
      env: { MCP_WORKSPACEFOLDER: "${workspaceFolder}" },
    },
  ],
  [
    "the client reads a file's content",
    "opencode.json",
    { mcp: { s: { type: "local", command: ["x"], environment: { KEY: "{file:key.txt}" } } } },
    {
      pin: { entry: { env: { KEY: "${MCP_FILE}" } } },
      env: { MCP_FILE: "{file:key.txt}" },
      reviewEnv: { MCP_FILE: "k" },
    },
  ],
  [
    "a client without variables has only literals",
    "claude_desktop_config.json",
    { mcpServers: { s: { command: "x", args: ["${A}"], env: { B: "${B}" } } } },
    { pin: { entry: { args: ["${$}{A}"] } }, env: { MCP_S_B: "${B}" } },
  ],
  [
    "Codex forwards the variables of headers",
    ".codex/config.toml",
    '[mcp_servers.s]\nurl = "https://example.com"\nbearer_token_env_var = "T"\nenv_http_headers = { "X-Id" = "ID" }',
    { pin: { entry: { headers: { Authorization: "Bearer ${T}" } } }, forwardedVariables: ["ID", "T"] },
  ],
])("%s", (_, file, content, expected) => {
  const project = createProject();
  project.write("key.txt", "k\n");
  expect(planServer(project, file, content)).toMatchObject(expected);
});

test("an existing entry is reused with its policy, unless it would ignore the client's value", () => {
  const project = createProject();
  const config = { mcpServers: { s: { command: "x", env: { MODE: "a" } } } };
  const getPinName = (entries) => planServer(project, ".mcp.json", config, entries).pin.name;
  expect(getPinName({ t: { command: "x", env: { MODE: "${MCP_T_MODE}" }, requireApproval: "all" } })).toBe("t");
  expect(getPinName({ s: { command: "x", env: { MODE: "a" } } })).toBe("s");
  expect(getPinName({ s: { command: "x", env: { MODE: "b" } } })).toBe("s-claude-code");
});

test("a server that the client's settings disable is not imported", () => {
  const project = createProject();
  project.write(".claude/settings.json", { disabledMcpjsonServers: ["s"] });
  expect(() => planServer(project, ".mcp.json", { mcpServers: { s: { command: "x" } } })).toThrow(
    "disabledMcpjsonServers",
  );
});

test.each([
  ["darwin", "/home/Library/Application Support"],
  ["win32", "/roaming"],
  ["linux", "/home/.config"],
])("desktop applications keep their files in the application data directory of %s", (platform, directory) => {
  const env = { HOME: "/home", USERPROFILE: "/home", APPDATA: "/roaming" };
  expect(CLIENTS.flatMap((client) => client.listUserFiles(env, platform))).toEqual(
    expect.arrayContaining([
      join(directory, "Claude/claude_desktop_config.json"),
      join(directory, "Code/User/mcp.json"),
    ]),
  );
});

test("a file that changed after it was read is not overwritten", () => {
  const project = createProject();
  const path = project.write("config.json", "theirs");
  expect(() => writeClientFile(path, { before: "old", after: "ours" })).toThrow("Another program changed");
  expect(project.read("config.json")).toBe("theirs");
});
