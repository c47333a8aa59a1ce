import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Environment } from "../../runtime/core/environment.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { listAncestorDirectories } from "../../runtime/stdio/project-root.ts";
import { CLAUDE_USER_FILE } from "../formats/clients.ts";
import { getUserHome } from "../variables.ts";
import { getMember, listStrings, type Restrictions, readSettings, type Settings } from "./settings.ts";

/** The member of `projects` in `~/.claude.json` that applies in `cwd`: the nearest one in its repository. */
export function findClaudeProject(
  config: JsonObject,
  cwd: string,
  home: string,
): { key: string; settings: JsonObject } | undefined {
  if (!isJsonObject(config["projects"])) return undefined;
  for (const directory of listAncestorDirectories(cwd)) {
    if (directory === home && cwd !== home) break;
    for (const key of [directory, directory.replaceAll(sep, "/")]) {
      const settings = getMember(config["projects"], key);
      if (isJsonObject(settings)) return { key, settings };
    }
    if (existsSync(join(directory, ".git"))) break;
  }
  return undefined;
}

/** Claude Code's restrictions on the server `name` of the file `own`, in the project at `root`. */
export function findClaudeRestrictions(name: string, own: Settings, root: string, env: Environment): Restrictions {
  const home = getUserHome(env);
  const configDirectory = env["CLAUDE_CONFIG_DIR"] && resolve(root, env["CLAUDE_CONFIG_DIR"]);
  const isUserFile = own.path.endsWith(CLAUDE_USER_FILE);
  const files = readSettings([
    `${root}${sep}.claude${sep}settings.json`,
    `${root}${sep}.claude${sep}settings.local.json`,
    join(configDirectory || join(home, ".claude"), "settings.json"),
    isUserFile ? own.path : join(configDirectory || home, CLAUDE_USER_FILE),
  ]);
  const excludeTools: string[] = [];
  const prefix = `mcp__${name.replace(/[^\w-]/g, "_")}`;
  for (const { path, config: fileConfig } of [own, ...files]) {
    const config = findClaudeProject(fileConfig, root, home)?.settings ?? fileConfig;
    const denyRules = listStrings(getMember(config["permissions"], "deny"));
    const key = findDisablingKey(name, config, isUserFile) ?? (denyRules.includes(prefix) && "permissions.deny");
    if (key) return { disabledBy: { key, path } };
    for (const rule of denyRules) if (rule.startsWith(`${prefix}__`)) excludeTools.push(rule.slice(prefix.length + 2));
  }
  return excludeTools.length > 0 ? { excludeTools } : {};
}

function findDisablingKey(name: string, config: JsonObject, isUserFile: boolean): string | undefined {
  const listNames = (key: string): unknown[] =>
    [config[key]].flat().map((item) => getMember(item, "serverName") ?? item);
  const keys = [...(isUserFile ? [] : ["disabledMcpjsonServers"]), "disabledMcpServers", "deniedMcpServers"];
  // An allowlist that matches commands or URLs cannot be decided by name.
  const allowed = Array.isArray(config["allowedMcpServers"]) ? listNames("allowedMcpServers") : [name];
  const isNotAllowed = !allowed.includes(name) && allowed.every((item) => typeof item === "string");
  return keys.find((key) => listNames(key).includes(name)) ?? (isNotAllowed ? "allowedMcpServers" : undefined);
}
