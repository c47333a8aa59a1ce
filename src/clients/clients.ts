import { join } from "node:path";
import { CLAUDE_USER_FILE, type Client as ClientId } from "../config/formats/clients.ts";
import { getUserHome } from "../config/variables.ts";
import type { Environment } from "../runtime/core/environment.ts";

/** An MCP client whose config files mcpin reads and edits. */
export interface Client {
  id: ClientId | "codex";
  title: string;
  /** Its config files in a project, relative to the root. */
  projectFiles: string[];
  listUserFiles(env: Environment, platform: NodeJS.Platform): string[];
  /** The key of the server map. */
  serversKey: string;
  /** Absent if the client expands no variables. */
  variables?: VariableSyntax;
}

interface VariableSyntax {
  /** Matches each expression that the client expands. An environment variable has the groups `name` and `fallback`. */
  pattern: RegExp;
  formatReference(name: string): string;
  /** Whether the client expands `${workspaceFolder}`. */
  hasWorkspaceFolder?: boolean;
}

const EDITOR_VARIABLES: VariableSyntax = {
  pattern: /\$\{(?:env:(?<name>[A-Za-z_]\w*)|[^${}]+)\}/g,
  formatReference: (name) => `\${env:${name}}`,
  hasWorkspaceFolder: true,
};

/** When two clients give one name to different servers, the earlier one keeps it in `mcpin.json`. */
export const CLIENTS: readonly [Client, ...Client[]] = [
  {
    id: "claude-code",
    title: "Claude Code",
    projectFiles: [".mcp.json"],
    listUserFiles: (env) => [join(env["CLAUDE_CONFIG_DIR"] || getUserHome(env), CLAUDE_USER_FILE)],
    serversKey: "mcpServers",
    variables: {
      pattern: /\$\{(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}/g,
      formatReference: (name) => `\${${name}}`,
    },
  },
  {
    id: "claude-desktop",
    title: "Claude Desktop",
    projectFiles: [],
    listUserFiles: (env, platform) => [join(getApplicationData(env, platform), "Claude", "claude_desktop_config.json")],
    serversKey: "mcpServers",
  },
  {
    id: "cursor",
    title: "Cursor",
    projectFiles: [".cursor/mcp.json"],
    listUserFiles: (env) => [join(getUserHome(env), ".cursor", "mcp.json")],
    serversKey: "mcpServers",
    variables: EDITOR_VARIABLES,
  },
  {
    id: "vscode",
    title: "VS Code",
    projectFiles: [".vscode/mcp.json"],
    listUserFiles: (env, platform) => [join(getApplicationData(env, platform), "Code", "User", "mcp.json")],
    serversKey: "servers",
    variables: EDITOR_VARIABLES,
  },
  {
    id: "codex",
    title: "Codex",
    projectFiles: [".codex/config.toml"],
    listUserFiles: (env) => [join(env["CODEX_HOME"] || join(getUserHome(env), ".codex"), "config.toml")],
    serversKey: "mcp_servers",
  },
  {
    id: "gemini",
    title: "Gemini CLI",
    projectFiles: [".gemini/settings.json"],
    listUserFiles: (env) => [join(env["GEMINI_CLI_HOME"] || getUserHome(env), ".gemini", "settings.json")],
    serversKey: "mcpServers",
    variables: {
      pattern: /\$(?<name>[A-Za-z_]\w*)|\$\{(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}/g,
      formatReference: (name) => `\${${name}}`,
    },
  },
  {
    id: "opencode",
    title: "OpenCode",
    projectFiles: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
    listUserFiles: (env) =>
      ["opencode.json", "opencode.jsonc"].map((file) => join(getXdgConfigHome(env), "opencode", file)),
    serversKey: "mcp",
    variables: {
      pattern: /\{(?:env:(?<name>[A-Za-z_]\w*)|file:[^}]+)\}/g,
      formatReference: (name) => `{env:${name}}`,
    },
  },
  {
    id: "windsurf",
    title: "Windsurf",
    projectFiles: [],
    listUserFiles: (env) => [join(getUserHome(env), ".codeium", "windsurf", "mcp_config.json")],
    serversKey: "mcpServers",
    variables: { ...EDITOR_VARIABLES, hasWorkspaceFolder: false },
  },
];

function getApplicationData(env: Environment, platform: NodeJS.Platform): string {
  if (platform === "darwin") return join(getUserHome(env), "Library", "Application Support");
  if (platform === "win32") return env["APPDATA"] || join(getUserHome(env), "AppData", "Roaming");
  return getXdgConfigHome(env);
}

function getXdgConfigHome(env: Environment): string {
  return env["XDG_CONFIG_HOME"] || join(getUserHome(env), ".config");
}
