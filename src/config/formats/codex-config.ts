import { createRequire } from "node:module";
import type * as Toml from "smol-toml";
import { isJsonObject, type JsonObject, mapLeaves } from "../../runtime/core/json.ts";
import type { ServerEntry } from "../declaration.ts";
import { readEntry } from "../read-entry.ts";
import { escapeTemplate } from "../template.ts";
import { createFieldReader, type FieldReader } from "./field-reader.ts";
import { createSyntaxError } from "./syntax-error.ts";

/** Parses TOML. An error names the file and line, and quotes none of its content. */
export function parseToml(text: string, path: string): JsonObject {
  const { parse, TomlError }: typeof Toml = createRequire(import.meta.url)("smol-toml");
  try {
    return parse(text, { integersAsBigInt: true });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const detail = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "") ?? "";
    throw createSyntaxError("TOML", { path, text, line: error.line, detail });
  }
}

/** Reads an entry of Codex's `config.toml`, which has no variable expansion and lists variables in dedicated fields. */
export function readCodexEntry(raw: unknown, label: string): ServerEntry {
  if (!isJsonObject(raw)) return readEntry(raw, label);
  const fields = createFieldReader(raw, label);
  const readLiteral = (key: string): unknown =>
    mapLeaves(raw[key], (leaf) => {
      // The parser has already converted 1.10 to 1.1.
      if (typeof leaf === "number") fields.throwError(`"${key}" contains a floating-point number; quote it`);
      return typeof leaf === "string" ? escapeTemplate(leaf) : leaf;
    });
  const readLiteralMap = (key: string): JsonObject | undefined =>
    createFieldReader({ [key]: readLiteral(key) }, label).readStringMap(key);
  const formatOptionalVariable = (variable: string): string => `\${${variable}:-}`;

  for (const key of ["environment_id", "experimental_environment"])
    if ((fields.readString(key) ?? "local") !== "local")
      fields.throwError(`"${key}" runs the server in another environment, which is not supported`);
  const forwardedVariables = readForwardedVariables(raw, label);
  const headerVariables = Object.entries(fields.readStringMap("env_http_headers") ?? {});
  const tokenVariable = fields.readString("bearer_token_env_var");
  const optionalKeys = [...forwardedVariables, ...headerVariables.map(([header]) => header)];
  const startupTimeoutMs = fields.readPositiveNumber(2e9, "startup_timeout_ms");
  return readEntry(
    {
      ...Object.fromEntries(["command", "args", "cwd", "url"].map((key) => [key, readLiteral(key)])),
      env: {
        ...Object.fromEntries(forwardedVariables.map((variable) => [variable, formatOptionalVariable(variable)])),
        ...readLiteralMap("env"),
      },
      headers: {
        ...readLiteralMap("http_headers"),
        ...Object.fromEntries(headerVariables.map(([header, variable]) => [header, formatOptionalVariable(variable)])),
        ...(tokenVariable && { Authorization: `Bearer \${${tokenVariable}}` }),
      },
      omitIfEmpty: optionalKeys.length > 0 ? optionalKeys : undefined,
      oauth: readCodexOAuth(raw, fields),
      timeoutSeconds: raw["tool_timeout_sec"],
      startupTimeoutSeconds: raw["startup_timeout_sec"] ?? (startupTimeoutMs && startupTimeoutMs / 1000),
      includeTools: fields.readStringArray("enabled_tools"),
      excludeTools: fields.readStringArray("disabled_tools"),
      tools: raw["tools"],
      ...readApprovalModes(fields),
    },
    label,
  );
}

function readForwardedVariables({ env_vars: variables }: JsonObject, label: string): string[] {
  const getName = (variable: unknown, index: number): unknown => {
    if (!isJsonObject(variable)) return variable;
    if ((variable["source"] ?? "local") === "local") return variable["name"];
    return createFieldReader({}, label).throwError(`"env_vars[${index}].source" must be "local"`);
  };
  const names = Array.isArray(variables) ? variables.map(getName) : variables;
  return createFieldReader({ env_vars: names }, label).readStringArray("env_vars") ?? [];
}

function readCodexOAuth({ scopes, oauth_resource: resource }: JsonObject, fields: FieldReader): JsonObject | undefined {
  const {
    client_id: clientId,
    client_secret: clientSecret,
    callback_port: callbackPort,
  } = fields.readObject("oauth") ?? {};
  const settings = { scopes, resource, clientId, clientSecret, callbackPort };
  if (Object.values(settings).every((value) => value === undefined)) return undefined;
  return mapLeaves(settings, (leaf) => (typeof leaf === "string" ? escapeTemplate(leaf) : leaf)) as JsonObject;
}

// `writes` asks for each tool that is not read-only. `destructive` would cover fewer tools, so it becomes `all`.
function readApprovalModes(fields: FieldReader): JsonObject {
  const requiresApproval = (mode: unknown): boolean => mode !== undefined && mode !== "auto" && mode !== "approve";
  const overrides = Object.entries(fields.readObject("tools") ?? {}).flatMap(([name, settings]) =>
    isJsonObject(settings) && requiresApproval(settings["approval_mode"]) ? [[name, { requireApproval: true }]] : [],
  );
  return {
    ...(requiresApproval(fields.readString("default_tools_approval_mode")) && { requireApproval: "all" }),
    ...(overrides.length > 0 && { toolOverrides: Object.fromEntries(overrides) }),
  };
}
