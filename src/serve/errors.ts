import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { JsonObject } from "../runtime/core/json.ts";
import { describeError, type ErrorCode, isMcpinError, type McpinError } from "../runtime/errors.ts";

export const HEADER_MISMATCH = -32020;

const ERROR_META_KEY = "mcpin/error";
const UNSENT_CODES: readonly ErrorCode[] = ["usage", "unreachable", "drift", "denied"];

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

/** A failed call as a tool error, which the model reads. Its text and its `_meta` say whether the tool may have run. */
export function toToolError(error: McpinError): JsonObject {
  const details = getErrorDetails(error);
  // The messages of the other codes state the outcome themselves.
  const text = error.code === "unreachable" ? `${error.message}\nThe tool did not run.` : error.message;
  return { content: [{ type: "text", text }], isError: true, _meta: { [ERROR_META_KEY]: details } };
}

export function toProtocolError(error: unknown): ProtocolError {
  if (error instanceof ProtocolError) return error;
  if (!isMcpinError(error)) return new ProtocolError(ProtocolErrorCode.InternalError, describeError(error));
  const code = error.code === "usage" ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  return new ProtocolError(code, error.message, { [ERROR_META_KEY]: getErrorDetails(error) });
}

export function createErrorResponse(id: unknown, { code, message, data }: RpcError): JsonObject {
  return { jsonrpc: "2.0", id: id ?? null, error: { code, message, data } };
}

export function createParamsError(message: string, data?: JsonObject): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message, data);
}

/** Returns `params[key]`. Throws an invalid params error unless it is a string. */
export function readStringParam(params: JsonObject, key: string): string {
  const value = params[key];
  if (typeof value !== "string") throw createParamsError(`Expected "${key}" to be a string.`);
  return value;
}

function getErrorDetails({ code, reason }: McpinError): JsonObject {
  return { code, reason, mayHaveRun: !UNSENT_CODES.includes(code) };
}
