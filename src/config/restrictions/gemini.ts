import { join } from "node:path";
import { getMember, listStrings, type Restrictions, readSettings, type Settings } from "./settings.ts";

/** Gemini CLI's restrictions on the server `name`, from the file `own` and the project's and the user's settings. */
export function findGeminiRestrictions(name: string, own: Settings, root: string, home: string): Restrictions {
  const [enablement] = readSettings([join(home, ".gemini", "mcp-server-enablement.json")]);
  if (enablement && getMember(getMember(enablement.config, name.toLowerCase()), "enabled") === false)
    return { disabledBy: { key: "enabled", path: enablement.path } };
  const files = readSettings([root, home].map((directory) => join(directory, ".gemini", "settings.json")));
  return readGeminiRestrictions(name, [own, ...files]);
}

export function readGeminiRestrictions(name: string, files: Settings[]): Restrictions {
  const excludeTools = new Set<string>();
  const qualifier = new RegExp(`^(?:${RegExp.escape(name)}__|mcp_${RegExp.escape(name)}_)`);
  for (const { path, config } of files) {
    const isListed = (list: unknown): boolean =>
      listStrings(list).some((item) => item.toLowerCase() === name.toLowerCase());
    const isOmitted = (list: unknown): boolean => list !== undefined && list !== null && !isListed(list);
    const key =
      (isListed(getMember(config["mcp"], "excluded")) && "mcp.excluded") ||
      (isOmitted(getMember(config["mcp"], "allowed")) && "mcp.allowed") ||
      (isListed(config["excludeMCPServers"]) && "excludeMCPServers") ||
      (isOmitted(config["allowMCPServers"]) && "allowMCPServers");
    if (key) return { disabledBy: { key, path } };
    for (const tool of [getMember(config["tools"], "exclude"), config["excludeTools"]].flatMap(listStrings))
      excludeTools.add(tool.replace(qualifier, ""));
  }
  return excludeTools.size > 0 ? { excludeTools: [...excludeTools] } : {};
}
