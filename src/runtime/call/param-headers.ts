import { isJsonObject, type JsonObject } from "../core/json.ts";
import { type McpClient, type SdkRequestOptions, sendRawRequest } from "../session/request.ts";

const HEADER_MISMATCH = -32020;
const PLAIN_VALUE = /^[!-~](?:[\t -~]*[!-~])?$/;

// Input schemas that a server listed after it rejected the headers of the pinned ones, by tool name.
const refreshedSchemas = new WeakMap<McpClient, Map<unknown, unknown>>();

/**
 * Sends a call of protocol 2026-07-28, with the arguments that `schema` annotates with `x-mcp-header` copied into headers.
 * A server rejects mismatched headers before it runs the tool, so the call is then resent with its current annotations.
 */
export async function sendWithHeaders(
  client: McpClient,
  params: JsonObject,
  sdkOptions: SdkRequestOptions,
  schema: unknown,
): Promise<JsonObject> {
  const { name, arguments: args } = params;
  const send = (entries: [string, string][]): Promise<JsonObject> =>
    sendRawRequest(client, "tools/call", params, { ...sdkOptions, headers: Object.fromEntries(entries) });
  const headers = collectParamHeaders(refreshedSchemas.get(client)?.get(name) ?? schema, args);
  try {
    return await send(headers);
  } catch (error) {
    if ((error as { code?: unknown }).code !== HEADER_MISMATCH) throw error;
    const upstreamSchema = await findInputSchema(client, name, sdkOptions).catch(() => undefined);
    const upstreamHeaders = collectParamHeaders(upstreamSchema, args);
    if (!upstreamSchema || JSON.stringify(upstreamHeaders) === JSON.stringify(headers)) throw error;
    refreshedSchemas.set(
      client,
      (refreshedSchemas.get(client) ?? new Map<unknown, unknown>()).set(name, upstreamSchema),
    );
    return send(upstreamHeaders);
  }
}

function collectParamHeaders(schema: unknown, value: unknown): [string, string][] {
  if (!isJsonObject(schema) || value === undefined || value === null) return [];
  const { "x-mcp-header": header, properties } = schema;
  if (typeof header === "string" && typeof value !== "object")
    return [[`Mcp-Param-${header}`, encodeHeaderValue(String(value))]];
  if (!isJsonObject(properties) || !isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => collectParamHeaders(properties[key], item));
}

/** Encodes text as the value of an MCP header: unchanged if it is plain ASCII, and otherwise in base64. */
export function encodeHeaderValue(text: string): string {
  if (PLAIN_VALUE.test(text) && !(text.startsWith("=?base64?") && text.endsWith("?="))) return text;
  return `=?base64?${btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""))}?=`;
}

async function findInputSchema(client: McpClient, name: unknown, sdkOptions: SdkRequestOptions): Promise<unknown> {
  const { fetchAllPages } = await import("./pagination.ts");
  const { items } = await fetchAllPages(client, "tools/list", "tools", sdkOptions);
  return items.filter(isJsonObject).find((tool) => tool["name"] === name)?.["inputSchema"];
}
