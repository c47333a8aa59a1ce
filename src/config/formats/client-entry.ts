import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import type { Declaration } from "../declaration.ts";
import { PROJECT_FILE } from "../file-names.ts";
import { readEntry } from "../read-entry.ts";
import { mapTemplates } from "../template.ts";
import { translateVariables } from "./client-variables.ts";
import { detectClient } from "./clients.ts";
import { readCodexEntry } from "./codex-config.ts";
import { createFieldReader } from "./field-reader.ts";
import type { ConfigFormat } from "./server-map.ts";

/** A parsed file other than `mcpin.json`. */
export interface ClientFile {
  path: string;
  format: ConfigFormat;
  config: JsonObject;
}

/** Reads the entry `raw` of a skill or of another client's file, as that client means it. */
export function readClientDeclaration(
  raw: unknown,
  name: string,
  root: string,
  { path, format, config }: ClientFile,
): Declaration {
  const label = `The server "${name}" in ${path}`;
  const source = { path, config, root, label, fileVariables: {} };
  const entry =
    format === "toml"
      ? readCodexEntry(raw, label)
      : mapTemplates(readEntry(normalizeEntry(raw, path, format, label), label), (text, location) =>
          translateVariables(text, location, source),
        );
  if (entry.lock === false) throw createLockOptOutError(name, path);
  const { fileVariables } = source;
  return { name, root, file: path, entry, ...(Object.keys(fileVariables).length > 0 && { fileVariables }) };
}

export function createLockOptOutError(name: string, path: string): McpinError {
  const message = `The server "${name}" in ${path}: "lock": false is valid only in a project's ${PROJECT_FILE}. Remove it.`;
  return new McpinError("invalid_config", message, { path, server: name });
}

function normalizeEntry(raw: unknown, path: string, format: ConfigFormat, label: string): unknown {
  if (!isJsonObject(raw) || format !== "json") return raw;
  const entry = { ...raw };
  // `null` unsets a variable in VS Code. In YAML it is a forgotten value, which stays an error.
  if (isJsonObject(raw["env"]))
    entry["env"] = Object.fromEntries(Object.entries(raw["env"]).filter(([, value]) => value !== null));
  const timeoutMs = detectClient(path) === "gemini" && createFieldReader(raw, label).readPositiveNumber(2e9, "timeout");
  if (timeoutMs) entry["timeoutSeconds"] ??= timeoutMs / 1000;
  return entry;
}
