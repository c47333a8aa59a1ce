import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

const PACKAGES = [
  "@modelcontextprotocol/inspector",
  "@anthropic-ai/claude-code",
  "@openai/codex",
  "opencode-ai",
  "@google/gemini-cli",
];

/** Switches off the clients' telemetry, update checks, downloads and use of the system's keychain. */
export const OFFLINE_ENV = {
  NO_COLOR: "1",
  DO_NOT_TRACK: "1",
  npm_config_offline: "true",
  MCP_INSPECTOR_SECRET_STORE: "memory",
  FASTMCP_CHECK_FOR_UPDATES: "off",
  FASTMCP_SHOW_SERVER_BANNER: "false",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  ENABLE_CLAUDEAI_MCP_SERVERS: "false",
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_AUTOUPDATER: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_CLAUDE_CODE: "1",
  GEMINI_TELEMETRY_ENABLED: "false",
};

export const OFFLINE_CODEX_CONFIG = `check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
apps = false
plugins = false
remote_plugin = false
remote_models = false
`;

export const OFFLINE_GEMINI_SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
};

/** Installs the latest release of each npm client in `directory`. */
export async function installClients(directory) {
  const run = (command, args, env = process.env) => promisify(execFile)(command, args, { cwd: directory, env });
  writeFileSync(join(directory, "package.json"), "{}");
  await run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", ...PACKAGES]);
  // These two scripts link the executable for this platform, and may run it.
  const env = { PATH: process.env.PATH, HOME: directory, ...OFFLINE_ENV };
  for (const script of ["@anthropic-ai/claude-code/install.cjs", "opencode-ai/postinstall.mjs"])
    await run(process.execPath, [join("node_modules", script)], env);
}
