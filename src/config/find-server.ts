import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isMcpinError, McpinError } from "../runtime/errors.ts";
import { isRelativePath } from "../runtime/stdio/project-root.ts";
import { cacheByStat } from "../system/file-cache.ts";
import { readText } from "../system/read-file.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import { formatSuggestions } from "../text/suggestions.ts";
import { iterateSourceGroups, type Search, type Source } from "./config-sources.ts";
import { type Declaration, type HttpEntry, isUrl } from "./declaration.ts";
import { extractSecrets } from "./extract-secrets.ts";
import { LOCK_FILE, PROJECT_FILE } from "./file-names.ts";
import { applyRestrictions, findRestrictions } from "./restrictions/restrictions.ts";
import { listVariables } from "./template.ts";
import { findVariable } from "./variables.ts";

export type { Search };

const DECLARATION_HINT = `Declare one in ${PROJECT_FILE}, .mcp.json or a skill, or name a file with -c.`;

/** An invalid declaration or, without `name`, a config file that cannot be read. */
export interface ConfigProblem {
  name?: string | undefined;
  file: string;
  error: McpinError;
}

export interface AllDeclarations {
  /** The nearest declaration of each enabled server. */
  declarations: Declaration[];
  problems: ConfigProblem[];
}

/**
 * Finds the nearest declaration of the server `name`. Throws if it is invalid, disabled, untrusted or ambiguous, or
 * may be in an unparsable file: there is no fallback to a declaration of lower precedence.
 */
export function findDeclaration(name: string, search: Search): Declaration | undefined {
  for (const group of iterateSourceGroups(search)) {
    const sources = group.filter(({ file }) => file.mayDeclare(name));
    if (sources.length > 0) return selectDeclaration(name, sources, search);
  }
  return undefined;
}

/** Resolves a server name or URL to a declaration. Throws `unknown_server`, with similar names, if there is none. */
export function requireDeclaration(name: string, search: Search): Declaration {
  if (isUrl(name)) return { name: redactUrl(name), root: search.cwd, entry: { url: name, headers: {} } };
  const declaration = findDeclaration(name, search);
  if (declaration) return declaration;
  const { declarations, problems } = findAllDeclarations(search);
  const names = declarations.map((other) => other.name);
  const hint = /^[\w.-]+(?::\d|\/)/.test(name)
    ? " If that is a URL, start it with http:// or https://."
    : formatSuggestions(name, names) ||
      (names.length > 0 ? ` The servers are: ${names.join(", ")}.` : ` ${DECLARATION_HINT}`);
  const fileErrors = problems.filter((problem) => problem.name === undefined).map(({ error }) => `\n${error.message}`);
  const prefix = search.config ? `${search.config} declares no` : "No config file declares a";
  throw new McpinError("unknown_server", `${prefix} server "${name}".${hint}${fileErrors.join("")}`, { server: name });
}

/** Lists the valid declarations and the errors of a search. Throws only if `search.config` is missing or invalid. */
export function findAllDeclarations(search: Search): AllDeclarations {
  return collectDeclarations([...iterateSourceGroups(search)], search);
}

/** The error for a search that finds no server. */
export function createNoServersError({ config, cwd }: Search): McpinError {
  const summary = config
    ? `${config} declares no server`
    : `No server is declared in ${cwd}, above it or in your skills`;
  return new McpinError("unknown_server", `${summary}. ${DECLARATION_HINT}`);
}

/** Like `findAllDeclarations`, in the given files. */
export function collectDeclarations(groups: readonly Source[][], search: Search): AllDeclarations {
  const files = [...new Map(groups.flat().map(({ file }) => [`${file.path}:${file.keyPath}`, file])).values()];
  const declarations: Declaration[] = [];
  const problems: ConfigProblem[] = files.flatMap(({ path, error }) => (error ? [{ file: path, error }] : []));
  for (const name of new Set(files.flatMap(({ entries }) => [...entries.keys()]))) {
    const mayDeclareServer = ({ file }: Source): boolean => file.mayDeclare(name);
    const sources = groups.find((group) => group.some(mayDeclareServer))?.filter(mayDeclareServer) as [
      Source,
      ...Source[],
    ];
    try {
      declarations.push(selectDeclaration(name, sources, search));
    } catch (error) {
      if (!isMcpinError(error)) throw error;
      if (error.reason !== "disabled_server") problems.push({ name, file: sources[0].file.path, error });
    }
  }
  return { declarations, problems };
}

function selectDeclaration(name: string, sources: readonly Source[], search: Search): Declaration {
  const restricted = sources.map((source) => ({
    ...source,
    restrictions: findRestrictions(name, source.file, source.root, search.env),
  }));
  const [first, ...others] = restricted
    .filter(({ restrictions }) => !restrictions.disabledBy)
    .map(({ file, root, restrictions }) => {
      if (search.config === undefined) assertTrustedOwner(file.path);
      return applyRestrictions(file.declare(name, root), restrictions);
    });
  if (!first) {
    const { key, path } = restricted[0]?.restrictions.disabledBy ?? {};
    const message = `The server "${name}" is disabled in ${path}, by "${key}". Enable it there.`;
    throw new McpinError("disabled_server", message, { server: name, path });
  }
  const conflicting = others.find(
    (other) => !isDeepStrictEqual(getComparisonKey(first, search), getComparisonKey(other, search)),
  );
  if (!conflicting) return first;
  throw new McpinError(
    "duplicate_name",
    `The server "${name}" differs between ${first.file} and ${conflicting.file}. Rename one, or select one with -c.`,
    { server: name },
  );
}

// Identical entries in two skills may still refer to different scripts, `.env` values or locks.
function getComparisonKey(declaration: Declaration, { env }: Search): unknown {
  const { entry, root } = declaration;
  const variables = listVariables(entry).map(({ name }) => name);
  const dependsOnRoot =
    variables.includes("workspaceFolder") ||
    ("command" in entry &&
      ((entry.cwd ?? entry.envFile) !== undefined || [entry.command, ...entry.args].some(isRelativePath)));
  return [
    entry,
    // One skill is often installed in both `.claude` and `.agents`.
    dependsOnRoot && basename(root),
    variables.map((name) => findVariable(name, declaration, env)),
    readLockText(join(root, LOCK_FILE)),
  ];
}

const readLockText = cacheByStat((path, stats) => stats.isFile() && readText(path));

// The name appears in messages and logs, so it must contain no credential.
function redactUrl(url: string): string {
  const { entry } = extractSecrets({ url, headers: {} }, "");
  return (entry as HttpEntry).url.replace(/\$\{MCP_\w*\}/g, "***");
}
