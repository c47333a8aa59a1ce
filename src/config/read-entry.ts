import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import type { HttpEntry, ServerEntry, StdioEntry } from "./declaration.ts";
import { createFieldReader, type FieldReader, formatJsonType } from "./formats/field-reader.ts";
import { readToolFilters } from "./formats/tool-filters.ts";
import { readOAuthSettings } from "./oauth-settings.ts";
import { readPolicy } from "./policy/read-policy.ts";
import { expandTilde, mapTemplates } from "./template.ts";

// A longer delay overflows `setTimeout`.
const MAX_TIMEOUT_SECONDS = 2_000_000;
const NESTED_VARIABLE = /\$\{(?:env:)?\w+:-[^$}]*\$\{/;
const OPTIONAL_FIELDS = [
  ...["args", "env", "envFile", "cwd", "headers", "oauth", "omitIfEmpty"],
  ...["includeTools", "excludeTools", "timeoutSeconds", "startupTimeoutSeconds", "disabled"],
];
const FIELDS_BY_NORMALIZED_KEY = new Map(OPTIONAL_FIELDS.map((field) => [normalizeKey(field), field]));

/** Validates a server entry, accepting other clients' field names. `label` names the server and its file in errors. */
export function readEntry(raw: unknown, label: string): ServerEntry {
  if (!isJsonObject(raw)) {
    throw new McpinError(
      "invalid_config",
      `${label}: the entry must be an object with a "command" or a "url", got ${formatJsonType(raw)}.`,
    );
  }
  const fields = createFieldReader(raw, label);
  rejectMisspelledFields(raw, fields);
  rejectUnindentedKeys(raw, fields);
  rejectSandbox(raw, fields);
  const url = fields.readString("url", "serverUrl", "httpUrl");
  const [command, ...commandArgs] = Array.isArray(raw["command"])
    ? (fields.readStringArray("command") ?? [])
    : [fields.readString("command")];
  if (url && command) fields.throwError('the entry has both a "command" and a "url"; remove one');
  if (!url && !command) fields.throwError('the entry needs a "command" or a "url"');
  const entry = {
    ...(url
      ? readHttpEntry(url, raw, fields, label)
      : readStdioEntry(command as string, commandArgs as string[], fields)),
    timeoutSeconds: fields.readPositiveNumber(MAX_TIMEOUT_SECONDS, "timeoutSeconds"),
    startupTimeoutSeconds: fields.readPositiveNumber(MAX_TIMEOUT_SECONDS, "startupTimeoutSeconds"),
    ...readToolFilters(raw, fields),
    omitIfEmpty: fields.readStringArray("omitIfEmpty"),
    ...readFlags(fields),
    ...readPolicy(raw, label),
  };
  return mapTemplates(entry, (template, { field }) =>
    NESTED_VARIABLE.test(template)
      ? fields.throwError(`"${field}" has a variable nested in a default value, which is not supported; use a literal`)
      : template,
  );
}

/** Whether an entry has `disabled: true` or `enabled: false`. */
export function isDisabled(raw: unknown): boolean {
  return isJsonObject(raw) && (/^true$/i.test(String(raw["disabled"])) || /^false$/i.test(String(raw["enabled"])));
}

function readFlags(fields: FieldReader): Pick<ServerEntry, "lock" | "shared" | "sampling"> {
  const flags = {
    lock: fields.readBoolean("lock") === false ? false : undefined,
    shared: fields.readBoolean("shared"),
    sampling: fields.readBoolean("sampling"),
  };
  return Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
}

// Unknown fields are ignored, since other clients define their own. A typo would silently drop a filter or a header.
function rejectMisspelledFields(raw: JsonObject, fields: FieldReader): void {
  for (const key of Object.keys(raw)) {
    const expectedKey = FIELDS_BY_NORMALIZED_KEY.get(normalizeKey(key));
    if (expectedKey && !(expectedKey in raw)) fields.throwError(`"${key}" is not a field; write "${expectedKey}"`);
  }
}

// In YAML, an unindented variable or header leaves its map null, and would be ignored as an unknown field.
function rejectUnindentedKeys(raw: JsonObject, fields: FieldReader): void {
  const keys = Object.keys(raw);
  for (const mapKey of ["env", "headers"].filter((key) => raw[key] === null)) {
    const nextKey = keys[keys.indexOf(mapKey) + 1] ?? "";
    if (/^[A-Z]/.test(nextKey)) fields.throwError(`indent "${nextKey}" under "${mapKey}"`);
  }
}

function rejectSandbox(raw: JsonObject, fields: FieldReader): void {
  const key = ["sandboxEnabled", "sandbox"].find((candidate) => !/^false$/i.test(String(raw[candidate] ?? false)));
  if (key)
    fields.throwError(
      `"${key}" requires a sandbox, which mcpin does not provide; remove it to run the server without one`,
    );
}

function normalizeKey(key: string): string {
  return key.toLowerCase().replace(/[-_]|[sd]$/g, "");
}

function readStdioEntry(command: string, commandArgs: string[], fields: FieldReader): StdioEntry {
  const readPath = (key: string): string | undefined => {
    const path = fields.readString(key);
    return path && expandTilde(path);
  };
  return {
    command: expandTilde(command),
    args: [...commandArgs, ...(fields.readStringArray("args") ?? [])],
    env: fields.readStringMap("env", "environment") ?? {},
    cwd: readPath("cwd"),
    envFile: readPath("envFile"),
  };
}

function readHttpEntry(url: string, raw: JsonObject, fields: FieldReader, label: string): HttpEntry {
  const type = fields.readString("type", "transport")?.toLowerCase();
  if (type === "ws") fields.throwError("the WebSocket transport is not supported; use the server's HTTP URL");
  const oauth = fields.readObject("oauth", "auth");
  return {
    url,
    headers: fields.readStringMap("headers") ?? {},
    type: type === "sse" && !raw["httpUrl"] ? "sse" : undefined,
    oauth: oauth && readOAuthSettings(oauth, label),
  };
}
