import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Declaration, ServerEntry, StdioEntry } from "../../config/declaration.ts";
import { extractSecrets } from "../../config/extract-secrets.ts";
import { omitPolicy } from "../../config/policy/policy.ts";
import { escapeTemplate, mapTemplates, parseTemplate, type Variable } from "../../config/template.ts";
import { lockedCatalog } from "../../lock/lock.ts";
import { createPortablePolicy, type RewriteTemplate } from "../../policy/portable-policy.ts";
import { isRelativePath } from "../../runtime/stdio/project-root.ts";
import type { ToolSet } from "../../tools/tool-set.ts";
import { toPortablePath } from "../portable-path.ts";

/** A server's entry for the `mcp.json` of a skill in `directory`, with its policy, no secrets, and its paths rebased. */
export function createSkillEntry(
  { entry, root }: Declaration,
  { policySources, lock }: ToolSet,
  server: string,
  directory: string,
): ServerEntry {
  const rewriteTemplate: RewriteTemplate = (template, templateRoot) =>
    parseTemplate(template)
      .map((part) => (typeof part === "string" ? escapeTemplate(part) : rewriteVariable(part, templateRoot, directory)))
      .join("");
  const relocatedEntry = {
    ...mapTemplates(extractSecrets({ ...omitPolicy(entry), lock: undefined }, server).entry, (text) =>
      rewriteTemplate(text, root),
    ),
    ...createPortablePolicy(policySources, lock ? lockedCatalog(lock).tools : [], rewriteTemplate),
  };
  if ("url" in relocatedEntry) return relocatedEntry;
  const toSkillRelativePath = (path: string): string =>
    isAbsolute(path) || path.startsWith("${") ? path : toPortablePath(directory, resolve(root, path));
  return {
    ...relocatedEntry,
    cwd:
      relocatedEntry.cwd !== undefined || referencesLocalFile(relocatedEntry, root)
        ? toSkillRelativePath(relocatedEntry.cwd ?? "") || undefined
        : undefined,
    envFile: relocatedEntry.envFile && toSkillRelativePath(relocatedEntry.envFile),
  };
}

function rewriteVariable({ name, fallback }: Variable, root: string, directory: string): string {
  if (name === "workspaceFolder") {
    const relativeRoot = toPortablePath(directory, root);
    return isAbsolute(relativeRoot) ? relativeRoot : `\${workspaceFolder}${relativeRoot && `/${relativeRoot}`}`;
  }
  return fallback === undefined || isSecret(name, fallback) ? `\${${name}}` : `\${${name}:-${fallback}}`;
}

// A variable's default is a literal in the file, so it can be a secret too.
function isSecret(name: string, value: string): boolean {
  return extractSecrets({ command: "", args: [`${name}=${value}`], env: {} }, "").values.size > 0;
}

function referencesLocalFile({ command, args }: StdioEntry, root: string): boolean {
  const isLocalPath = (token: string): boolean =>
    token !== "" && !isAbsolute(token) && existsSync(resolve(root, token));
  // `python -m server` names a file by its stem.
  return [command, ...args].some((token) => isRelativePath(token) || isLocalPath(token) || isLocalPath(`${token}.py`));
}
