import { join } from "node:path";
import type { Environment } from "../../runtime/core/environment.ts";
import { isJsonObject } from "../../runtime/core/json.ts";
import { matchesGlob } from "../../text/glob.ts";
import { getUserHome } from "../variables.ts";
import { getMember, type Restrictions, readSettings, type Settings } from "./settings.ts";

type Rule = [pattern: string, action: unknown];

/** OpenCode's restrictions on the server `name`. Its rules match `<server>_<tool>`, and the last match wins. */
export function findOpenCodeRestrictions(name: string, own: Settings, root: string, env: Environment): Restrictions {
  const userDirectory = join(env["XDG_CONFIG_HOME"] || join(getUserHome(env), ".config"), "opencode");
  const paths = [userDirectory, root, join(root, ".opencode")].flatMap((directory) =>
    ["opencode.json", "opencode.jsonc"].map((file) => join(directory, file)),
  );
  const files = [...readSettings(paths), ...(paths.includes(own.path) ? [] : [own])];
  const disabling = files.findLast(({ config }) => getMember(getMember(config["mcp"], name), "enabled") !== undefined);
  if (disabling && getMember(getMember(disabling.config["mcp"], name), "enabled") === false)
    return { disabledBy: { key: `mcp.${name}.enabled`, path: disabling.path } };

  const prefix = `${name.replace(/[^\w-]/g, "_")}_`;
  let includeTools: string[] | undefined;
  let excludeTools: string[] = [];
  let approvalTools: string[] = [];
  for (const [rulePattern, action] of files.flatMap(listRules)) {
    // `?` has no equivalent in a filter, so it widens a restriction and matches nothing in a permission.
    for (const pattern of removePrefix(action === "allow" ? rulePattern : rulePattern.replaceAll("?", "*"), prefix)) {
      const isNotOverridden = (previous: string): boolean => !matchesGlob(previous, pattern);
      excludeTools = excludeTools.filter(isNotOverridden);
      approvalTools = approvalTools.filter(isNotOverridden);
      if (pattern === "*") includeTools = action === "deny" ? [] : undefined;
      else if (action === "deny") excludeTools.push(pattern);
      else includeTools?.push(pattern);
      if (action === "ask") approvalTools.push(pattern);
    }
  }
  return {
    ...(includeTools && { includeTools }),
    ...(excludeTools.length > 0 && { excludeTools }),
    ...(approvalTools.length > 0 && { approvalTools }),
  };
}

function listRules({ config: { tools, permission, permissions } }: Settings): Rule[] {
  const listMembers = (value: unknown): Rule[] => (isJsonObject(value) ? Object.entries(value) : []);
  const rules: Rule[] = [
    ...listMembers(tools).map(
      ([pattern, isEnabled]): Rule => [pattern, /^true$/i.test(String(isEnabled)) ? "allow" : "deny"],
    ),
    ...listMembers(typeof permission === "string" ? { "*": permission } : permission).map(
      ([pattern, action]): Rule => [pattern, getMember(action, "*") ?? action],
    ),
    ...(Array.isArray(permissions) ? permissions : [])
      .filter((rule) => (getMember(rule, "resource") ?? "*") === "*")
      .map((rule): Rule => [String(getMember(rule, "action")), getMember(rule, "effect")]),
  ];
  // A misspelled action must not permit a tool.
  return rules.flatMap(([pattern, action]): Rule[] =>
    typeof action === "string" ? [[pattern, action === "allow" || action === "ask" ? action : "deny"]] : [],
  );
}

/** The patterns that the rest of a name must match, if the name starts with `prefix` and matches `pattern`. */
function removePrefix(pattern: string, prefix: string): string[] {
  let remainders = [pattern.replace(/\*+/g, "*")];
  for (const character of prefix) {
    const next = remainders.flatMap((remainder) => {
      const literal = remainder.replace(/^\*/, "");
      return [...(literal === remainder ? [] : [remainder]), ...(literal[0] === character ? [literal.slice(1)] : [])];
    });
    remainders = [...new Set(next)];
  }
  return remainders.filter(Boolean);
}
