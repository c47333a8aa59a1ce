import { type JSONRPCMessage, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { encodeBigNumbersInText } from "../runtime/core/big-numbers.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { createErrorResponse } from "./errors.ts";

export type ParseOutcome = { message: JSONRPCMessage } | { errorResponse: JsonObject };

const REQUEST_KEYS = new Set(["jsonrpc", "id", "method", "params"]);

/** Parses one JSON-RPC message of a client. The numbers in a call's arguments keep their digits. */
export function parseMessage(text: string): ParseOutcome {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const error = { code: ProtocolErrorCode.ParseError, message: "The message is not valid JSON." };
    return { errorResponse: createErrorResponse(null, error) };
  }
  const issue = isJsonObject(value) ? findMessageIssue(value) : "expected one object; batches are not supported";
  const { id, method, params } = isJsonObject(value) ? value : ({} as JsonObject);
  if (issue) {
    const error = { code: ProtocolErrorCode.InvalidRequest, message: `Invalid JSON-RPC message: ${issue}.` };
    return { errorResponse: createErrorResponse(isRequestId(id) ? id : null, error) };
  }
  if (method === "tools/call" && isJsonObject(params)) {
    const encodedText = encodeBigNumbersInText(text);
    if (encodedText !== text) params["arguments"] = JSON.parse(encodedText).params.arguments;
  }
  return { message: value as JSONRPCMessage };
}

// The SDK ignores a request that fails its schema, so the client would wait forever. This covers the same rules.
function findMessageIssue(message: JsonObject): string | undefined {
  const { jsonrpc, id, method, params = {} } = message;
  if (jsonrpc !== "2.0") return '"jsonrpc" must be "2.0"';
  if (method === undefined)
    return "result" in message || "error" in message ? undefined : 'expected "method", "result" or "error"';
  if (typeof method !== "string") return '"method" must be a string';
  if (id !== undefined && !isRequestId(id)) return '"id" must be a string or a safe integer';
  for (const key in message) if (!REQUEST_KEYS.has(key)) return "a request has an unknown member";
  if (!isJsonObject(params)) return '"params" must be an object';
  const { _meta: meta = {} } = params;
  if (!isJsonObject(meta)) return '"params._meta" must be an object';
  const { progressToken = 0, "io.modelcontextprotocol/related-task": task } = meta;
  if (task !== undefined && !(isJsonObject(task) && typeof task["taskId"] === "string"))
    return "the related task must have a string taskId";
  return isRequestId(progressToken) ? undefined : '"progressToken" must be a string or a safe integer';
}

function isRequestId(id: unknown): boolean {
  return typeof id === "string" || Number.isSafeInteger(id);
}
