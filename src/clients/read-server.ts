import { dirname, isAbsolute, posix, relative, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { listConfigSources, type Search } from "../config/config-sources.ts";
import type { Declaration, ServerEntry } from "../config/declaration.ts";
import { translateVariables } from "../config/formats/client-variables.ts";
import { omitPolicy } from "../config/policy/policy.ts";
import { readEntry } from "../config/read-entry.ts";
import { applyRestrictions, findRestrictions } from "../config/restrictions/restrictions.ts";
import { escapeTemplate, fillTemplate, parseTemplate } from "../config/template.ts";
import { findVariable, getDirectoryVariable } from "../config/variables.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import { type Document, readValue } from "./edit/document.ts";
import { replaceExpressions } from "./replace-expressions.ts";
import type { Scope } from "./scopes.ts";

/** `mcpin serve` sets this variable to the directory in which its client started it. */
export const CLIENT_CWD_VARIABLE = "MCPIN_CLIENT_CWD";

// Only the client can authenticate to or reach a server in these ways.
const UNSUPPORTED_KEYS = [
  ...["headersHelper", "http_headers_helper", "tcp"],
  ...["authProviderType", "targetAudience", "targetServiceAccount"],
];

/** A server in a client's file. */
export interface ClientServer {
  scope: Scope;
  name: string;
  raw: JsonObject;
  /** The entry for `mcpin.json`, with its literal secrets still in it. */
  entry: ServerEntry;
  /** The client's expression for each variable that the client must pass to `serve`. */
  expressions: Map<string, string>;
  /** The values of those expressions, as far as mcpin can expand them for the review. */
  reviewEnv: Record<string, string>;
}

/** Reads the entry `name` of a scope. Throws if it is invalid or disabled, or would lose a restriction. */
export function readClientServer(scope: Scope, name: string, document: Document, search: Search): ClientServer {
  const { client, path, root } = scope;
  const label = `The server "${name}" in ${path}`;
  const raw = readValue(document, [...scope.keyPath, name]) as JsonObject;
  const declaration = readDeclaration(scope, name, search);
  const unsupportedKey = UNSUPPORTED_KEYS.find((key) => key in raw);
  if (unsupportedKey)
    throw new McpinError("invalid_config", `${label}: only ${client.title} can apply "${unsupportedKey}".`, {
      server: name,
    });

  // Codex's reader has already turned its variable fields into templates. Codex itself goes on asking for approval.
  const { entry: connection, expressions } =
    client.id === "codex"
      ? { entry: omitPolicy(declaration.entry), expressions: new Map<string, string>() }
      : replaceExpressions(readEntry(omitIgnoredFields(raw, scope), label), scope);
  const source = { path, root, label, config: readValue(document) as JsonObject, fileVariables: {} };
  const reviewEnv = Object.fromEntries(
    [...expressions].flatMap(([variable, expression]) => {
      const template = translateVariables(expression, { field: "env", key: variable }, source);
      const value = expandTemplate(template, { ...declaration, fileVariables: source.fileVariables }, search);
      return value === undefined ? [] : [[variable, value]];
    }),
  );
  const { includeTools, excludeTools } = declaration.entry;
  const timeoutSeconds =
    connection.timeoutSeconds ?? (typeof raw["timeout"] === "number" ? raw["timeout"] / 1000 : undefined);
  const entry = setDirectory({ ...connection, includeTools, excludeTools, timeoutSeconds }, scope, declaration, search);
  return { scope, name, raw, entry, expressions, reviewEnv };
}

/** Reads an entry as its client means it, with the restrictions in the client's settings. */
function readDeclaration({ path, root, keyPath, client }: Scope, name: string, { env }: Search): Declaration {
  const sources = listConfigSources(path, { cwd: root, env });
  const file = sources.find((source) => isDeepStrictEqual(source.file.keyPath, keyPath))?.file;
  if (!file)
    throw new McpinError("invalid_config", `${path} has servers under other keys than "${client.serversKey}".`, {
      path,
    });
  const restrictions = findRestrictions(name, file, root, env);
  if (!restrictions.disabledBy) return applyRestrictions(file.declare(name, root), restrictions);
  const { key, path: settingsPath } = restrictions.disabledBy;
  const message = `The server "${name}" is disabled in ${settingsPath}, by "${key}". Enable it there to import it.`;
  throw new McpinError("disabled_server", message, { server: name, path: settingsPath });
}

// `null` unsets a variable in VS Code. Outside a project, `cwd` stays in the client's entry.
function omitIgnoredFields(raw: JsonObject, { kind }: Scope): JsonObject {
  const { env, cwd } = raw;
  return {
    ...raw,
    env: isJsonObject(env) ? Object.fromEntries(Object.entries(env).filter(([, value]) => value !== null)) : undefined,
    cwd: kind === "project" ? cwd : undefined,
  };
}

/** Returns `undefined` if a variable of `template` is unset. */
function expandTemplate(template: string, declaration: Declaration, { env }: Search): string | undefined {
  const findValue = (name: string, fallback?: string): string | undefined => {
    const value = getDirectoryVariable(name, declaration, env) ?? findVariable(name, declaration, env);
    return value || (fallback ?? value);
  };
  const isUnset = parseTemplate(template).some(
    (part) => typeof part !== "string" && findValue(part.name, part.fallback) === undefined,
  );
  return isUnset ? undefined : fillTemplate(template, ({ name, fallback }) => findValue(name, fallback) as string);
}

// By default, a server would start in the directory of its `mcpin.json`.
function setDirectory(entry: ServerEntry, scope: Scope, declaration: Declaration, search: Search): ServerEntry {
  if ("url" in entry) return entry;
  const isRelative = (path: string): boolean => !isAbsolute(path) && !path.startsWith("${");
  const rebasePath = (path: string, directory: string): string => (isRelative(path) ? `${directory}/${path}` : path);
  if (scope.kind === "project") {
    const directory = escapeTemplate(posix.join(...relative(dirname(scope.projectFile), scope.root).split(sep)));
    if (directory === ".") return entry;
    const envFile = entry.envFile && rebasePath(entry.envFile, directory);
    return { ...entry, cwd: entry.cwd ? rebasePath(entry.cwd, directory) : directory, envFile };
  }
  // The fallback is for the review, and for `check` and `update`.
  const clientCwd = "cwd" in declaration.entry && expandTemplate(declaration.entry.cwd ?? "", declaration, search);
  const fallback = resolve(scope.root, clientCwd || "");
  const cwd = `\${${CLIENT_CWD_VARIABLE}:-${/\}|\$\{/.test(fallback) ? "." : fallback}}`;
  return { ...entry, cwd, envFile: entry.envFile && rebasePath(entry.envFile, cwd) };
}
