import type { Environment } from "../../runtime/core/environment.ts";
import { matchesGlob } from "../../text/glob.ts";
import type { ConfigFile } from "../config-file.ts";
import type { Declaration } from "../declaration.ts";
import { detectClient } from "../formats/clients.ts";
import { isDisabled } from "../read-entry.ts";
import { getUserHome } from "../variables.ts";
import { findClaudeRestrictions } from "./claude-code.ts";
import { findGeminiRestrictions, readGeminiRestrictions } from "./gemini.ts";
import { findOpenCodeRestrictions } from "./opencode.ts";
import type { Restrictions } from "./settings.ts";

const restrictedDeclarations = new WeakMap<Declaration, { key: string; declaration: Declaration }>();

/** What the client that owns `file` imposes on the server `name`, in the project at `root`. */
export function findRestrictions(name: string, file: ConfigFile, root: string, env: Environment): Restrictions {
  const raw = file.entries.get(name);
  if (isDisabled(raw))
    return { disabledBy: { key: "disabled" in Object(raw) ? "disabled" : "enabled", path: file.path } };
  if (file.error) return {};
  const client = detectClient(file.path);
  if (client === "claude-code") return findClaudeRestrictions(name, file, root, env);
  if (client === "gemini") return findGeminiRestrictions(name, file, root, getUserHome(env));
  // A copy of a client's file under another name is recognized by its keys.
  const hasRules = ["tools", "permission", "permissions"].some((key) => key in file.config);
  if (client === "opencode" || (file.keyPath[0] === "mcp" && hasRules && !file.path.endsWith(".md")))
    return findOpenCodeRestrictions(name, file, root, env);
  return file.keyPath[0] === "mcpServers" && "mcp" in file.config ? readGeminiRestrictions(name, [file]) : {};
}

/** Adds `restrictions` to the entry's own. The result is memoized, because derived data is cached by identity. */
export function applyRestrictions(source: Declaration, restrictions: Restrictions): Declaration {
  const key = JSON.stringify(restrictions);
  if (key === "{}") return source;
  const cached = restrictedDeclarations.get(source);
  if (cached?.key === key) return cached.declaration;
  const { includeTools, excludeTools, approvalTools = [] } = restrictions;
  const entry = { ...source.entry };
  if (includeTools) entry.includeTools = intersectPatterns(entry.includeTools ?? ["*"], includeTools);
  if (excludeTools) entry.excludeTools = [...(entry.excludeTools ?? []), ...excludeTools];
  if (approvalTools.includes("*")) entry.requireApproval = "all";
  else
    for (const pattern of approvalTools)
      entry.toolOverrides = {
        ...entry.toolOverrides,
        [pattern]: { ...entry.toolOverrides?.[pattern], requireApproval: true },
      };
  const declaration = { ...source, entry };
  restrictedDeclarations.set(source, { key, declaration });
  return declaration;
}

// Two patterns that only overlap in part are both omitted, which errs towards fewer tools.
function intersectPatterns(first: string[], second: string[]): string[] {
  const selectCovered = (patterns: string[], others: string[]): string[] =>
    patterns.filter((pattern) => others.some((other) => matchesGlob(pattern, other)));
  return [...new Set([...selectCovered(first, second), ...selectCovered(second, first)])];
}
