import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import { detectClient } from "./clients.ts";
import { formatJsonType } from "./field-reader.ts";

const SERVER_KEYS = ["mcpServers", "mcp-servers", "mcp_servers", "mcp", "servers"];
const EXPECTED_KEYS = { markdown: "mcp-servers", toml: "mcp_servers", json: "mcpServers" };

export type ConfigFormat = keyof typeof EXPECTED_KEYS;

/** A file's unvalidated entries by server name, and the keys that lead to them. */
export interface ServerMap {
  entries: Map<string, unknown>;
  keyPath: string[];
}

/** Finds the servers in a parsed config file of any client. */
export function readServerMap(config: JsonObject, path: string, format: ConfigFormat): ServerMap {
  // Gemini CLI has settings under `mcp`.
  const keys = detectClient(path) === "gemini" ? ["mcpServers"] : SERVER_KEYS;
  const key = keys.find((candidate) => (config[candidate] ?? null) !== null && !looksLikeEntry(config[candidate]));
  if (key === undefined) {
    rejectMisspelledKey(config, path, EXPECTED_KEYS[format]);
    // Amp's files have the server map at the top level.
    return { entries: new Map(Object.entries(config).filter(([, value]) => looksLikeEntry(value))), keyPath: [] };
  }
  const section = config[key];
  const nestedServers =
    key === "mcp" && isJsonObject(section) && !looksLikeEntry(section["servers"]) && section["servers"];
  const servers = nestedServers || section;
  const keyPath = nestedServers ? [key, "servers"] : [key];
  if (isJsonObject(servers)) return { entries: new Map(Object.entries(servers)), keyPath };
  // A skill may list the names of the servers that it uses, which declares none.
  const isName = (value: unknown): boolean => format === "markdown" && typeof value === "string";
  if (isName(servers) && /^[\w.@/, -]*$/.test(servers as string)) return { entries: new Map(), keyPath };
  if (Array.isArray(servers)) return { entries: readServerArray(servers, key, path, isName), keyPath };
  throw new McpinError(
    "invalid_config",
    `"${key}" in ${path} must be an object or an array of servers, got ${formatJsonType(servers)}.`,
    { path },
  );
}

function looksLikeEntry(value: unknown): boolean {
  return isJsonObject(value) && ["command", "url"].some((key) => value[key] !== undefined && !isJsonObject(value[key]));
}

function rejectMisspelledKey(config: JsonObject, path: string, expectedKey: string): void {
  const containsEntry = (value: unknown): boolean =>
    !looksLikeEntry(value) && Object.values(value ?? {}).some(looksLikeEntry);
  const key = Object.keys(config).find((name) => /^mcp[-_ ]?servers?$/i.test(name) && containsEntry(config[name]));
  if (key)
    throw new McpinError("invalid_config", `"${key}" in ${path} is not a field; write "${expectedKey}".`, { path });
}

function readServerArray(
  servers: unknown[],
  key: string,
  path: string,
  isName: (value: unknown) => boolean,
): Map<string, unknown> {
  const entries = new Map<string, unknown>();
  for (const [index, server] of servers.entries()) {
    if (isName(server)) continue;
    const name = isJsonObject(server) ? server["name"] : undefined;
    if (typeof name !== "string" || name === "")
      throw new McpinError("invalid_config", `"${key}[${index}].name" in ${path} must be a non-empty string.`, {
        path,
      });
    if (entries.has(name))
      throw new McpinError("duplicate_name", `${path} declares "${name}" twice. Rename or remove one.`, {
        path,
        server: name,
      });
    entries.set(name, server);
  }
  return entries;
}
