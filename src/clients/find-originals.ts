import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ServerEntry } from "../config/declaration.ts";
import { getDeclaration, readProject } from "../config/project.ts";
import { listVariables } from "../config/template.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import { COMBINED_NAME } from "./connect-entries.ts";
import { parseServeArgv } from "./launcher.ts";
import { rebuildConnection } from "./rebuild-entry.ts";
import type { Scope } from "./scopes.ts";
import { omitEmptyFields, readCommand, splitFields } from "./serve-fields.ts";

/** A scope's entries before and after the edit that connected one of them. */
interface ScopeBackup {
  before: ReadonlyMap<string, unknown>;
  after: ReadonlyMap<string, unknown>;
}

/**
 * The entries that replace the serve entry `name`. A server's connection comes from `backup`, unless there is none or
 * the user has changed the variables: then it is rebuilt from `mcpin.json`. The client's settings are the current ones.
 */
export function findOriginals(
  name: string,
  raw: JsonObject,
  scope: Scope,
  backup: ScopeBackup | undefined,
): Map<string, JsonObject> {
  const { argv, ...variables } = readCommand(raw);
  const { argv: writtenArgv, ...writtenVariables } = readCommand((backup?.after.get(name) ?? {}) as JsonObject);
  const writtenNames = parseServeArgv(writtenArgv)?.names ?? [];
  const { names = writtenNames, config } = parseServeArgv(argv) ?? {};
  if (names.length === 0) throw new McpinError("invalid_config", "Its command names no server.");
  const isCombined = names.length > 1 || (backup ? !backup.before.has(name) : COMBINED_NAME.test(name));
  const originalNames = backup?.before.has(name)
    ? [name]
    : [...(backup?.before.keys() ?? [])].filter((key) => !backup?.after.has(key));
  const projectFile = config ? resolve(scope.root, config.replace("${workspaceFolder}", ".")) : scope.projectFile;
  // `import` writes no `cwd` into a project's entry, so this one is the user's.
  const settings = { ...splitFields(raw, scope).settings, ...omitEmptyFields({ cwd: raw["cwd"] }) };

  function rebuildEntry(pinName: string, original: JsonObject | undefined): JsonObject {
    const entry = readPinnedEntry(projectFile, pinName);
    const { oauth, auth, scopes, oauth_resource } = original ?? {};
    if ("url" in entry && entry.oauth && !original)
      throw new McpinError("invalid_config", "Its OAuth settings differ between clients, and cannot be rebuilt.");
    const usedNames = names.flatMap((other) =>
      listVariables(readPinnedEntry(projectFile, other)).map(({ name }) => name),
    );
    const addedNames = [...Object.keys(variables.env), ...variables.forwardedVariables].filter(
      (key) => key !== "MCPIN_HOME" && !usedNames.includes(key),
    );
    if ("url" in entry && addedNames.length > 0)
      throw new McpinError("invalid_config", `A remote server has no field for the variable ${addedNames[0]}.`);
    const addedEnv = Object.fromEntries(addedNames.map((key) => [key, `\${${key}}`]));
    const extended = "url" in entry ? entry : { ...entry, env: { ...entry.env, ...addedEnv } };
    const type = "command" in entry ? raw["type"] : undefined;
    return {
      ...omitEmptyFields({ type, oauth, auth, scopes, oauth_resource }),
      ...rebuildConnection(extended, variables.env, scope),
    };
  }

  return new Map(
    names.map((pinName) => {
      const originalName = originalNames[writtenNames.indexOf(pinName)];
      const original = originalName === undefined ? undefined : (backup?.before.get(originalName) as JsonObject);
      const originalFields = splitFields(original ?? {}, scope);
      const isUnchanged = original && isDeepStrictEqual(variables, writtenVariables);
      const connection = isUnchanged ? originalFields.connection : rebuildEntry(pinName, original);
      return isCombined
        ? [originalName ?? pinName, { ...connection, ...originalFields.settings, ...settings }]
        : [name, { ...connection, ...settings }];
    }),
  );
}

function readPinnedEntry(projectFile: string, name: string): ServerEntry {
  const project = readProject(projectFile);
  if (Object.hasOwn(project.entries, name)) return getDeclaration(project, name).entry;
  throw new McpinError("unknown_server", `${projectFile} declares no server "${name}".`, { server: name });
}
