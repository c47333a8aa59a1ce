import { isJsonObject, type JsonObject } from "./json.ts";
import { createMissingResponse, INTERNAL_ERROR } from "./responses.ts";

/** Converts any message from a server to the form that the SDK accepts. Every transport calls it after parsing. */
export function normalizeMessage(message: unknown): unknown {
  if (!isJsonObject(message) || typeof message["method"] !== "string" || "result" in message || "error" in message)
    return normalizeResponse(message);
  const { id, method, params } = normalizeElicitation(message) as JsonObject;
  return {
    jsonrpc: "2.0",
    method,
    ...(id !== undefined && id !== null && { id }),
    ...(isJsonObject(params) && { params: omitAbsentParams(params) }),
  };
}

/** Removes the absent fields of an `initialize` or `server/discover` result, at any depth. */
export function normalizeHandshakeResult(result: JsonObject): JsonObject {
  const normalized = omitAbsentFields(result);
  const { serverInfo } = normalized;
  // The SDK requires these fields, but no call depends on them.
  const defaults = { capabilities: {} };
  if (!("protocolVersion" in normalized)) return { ...defaults, ...normalized };
  return { ...defaults, ...normalized, serverInfo: { name: "", version: "", ...(serverInfo as JsonObject) } };
}

/** Removes the absent fields of an `elicitation/create` request, at any depth. Other values are returned unchanged. */
export function normalizeElicitation(request: unknown): unknown {
  if (!isJsonObject(request) || request["method"] !== "elicitation/create") return request;
  const normalized = omitAbsentFields(request);
  const { params } = normalized;
  // A form without fields is a confirmation, and `properties` is required.
  if (isJsonObject(params) && isJsonObject(params["requestedSchema"])) params["requestedSchema"]["properties"] ??= {};
  return normalized;
}

/**
 * The SDK ignores a response that deviates from JSON-RPC, such as one with `"error": null`, and the call would time
 * out. This converts it to the form that the SDK accepts. Any other message is returned unchanged.
 */
function normalizeResponse(message: unknown): unknown {
  if (!isJsonObject(message)) return message;
  const { jsonrpc, id, result, error } = message;
  const isResponse = "result" in message || "error" in message || !("method" in message);
  if (!isResponse || (typeof id !== "number" && typeof id !== "string")) return message;
  if (error && !isJsonObject(result)) return { jsonrpc: "2.0", id, error: normalizeError(error) };
  if (error || !isJsonObject(result))
    return createMissingResponse(id, `This is not a valid response: ${JSON.stringify({ result, error })}`);
  if ("_meta" in result && !isJsonObject(result["_meta"])) {
    const { _meta, ...otherFields } = result;
    if (isAbsentValue(_meta)) return { jsonrpc: "2.0", id, result: otherFields };
    return createMissingResponse(
      id,
      `This is not a valid response, because "_meta" is not an object: ${JSON.stringify(result)}`,
    );
  }
  return jsonrpc === "2.0" && Object.keys(message).length === 3 ? message : { jsonrpc: "2.0", id, result };
}

/** Many serializers write an absent field as `null`, and PHP writes an empty map as `[]`. */
export function isAbsentValue(value: unknown): boolean {
  return value === null || (Array.isArray(value) && value.length === 0);
}

function normalizeError(error: unknown): JsonObject {
  if (isJsonObject(error) && Number.isSafeInteger(error["code"]) && typeof error["message"] === "string") return error;
  return { code: INTERNAL_ERROR, message: typeof error === "string" ? error : JSON.stringify(error) };
}

// `data` of a log message may be any JSON value, and other parameters may be empty lists.
function omitAbsentParams(params: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(params).filter(([key, value]) =>
      key === "_meta" ? isJsonObject(value) : value !== null || key === "data",
    ),
  );
}

function omitAbsentFields(object: JsonObject): JsonObject {
  const normalizeValue = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(normalizeValue) : isJsonObject(value) ? omitAbsentFields(value) : value;
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) => (isAbsentValue(value) ? [] : [[key, normalizeValue(value)]])),
  );
}
