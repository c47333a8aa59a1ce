import { isJsonObject, type JsonObject } from "../core/json.ts";
import { NO_RESPONSE_KEY } from "../core/responses.ts";
import type { RetryFields } from "../core/retry.ts";
import { describeError, type ErrorReason, isMcpinError, McpinError } from "../errors.ts";

const URL_ELICITATION_REQUIRED = -32042;
// SDK version 1 reports its own timeouts and closed connections with JSON-RPC codes.
const V1_REQUEST_TIMEOUT = -32001;
const V1_CONNECTION_CLOSED = -32000;

/** What is known about a request that failed. */
export interface FailedRequest {
  /** The start of the error message, such as `The call to "x"`. */
  subject: string;
  isReadOnly: boolean;
  timeoutMs: number;
  hasTimedOut: boolean;
  disconnectReason: string | undefined;
}

/** Converts an error of either SDK version or of a transport to an `McpinError`. */
export function classifyRequestError(error: unknown, request: FailedRequest): McpinError {
  if (isMcpinError(error) && !request.hasTimedOut) return error;
  const { subject, isReadOnly, timeoutMs, disconnectReason } = request;
  const { code, name, data, httpStatus, retryAfterMs } = (error ?? {}) as RetryFields & {
    code?: unknown;
    name?: unknown;
    data?: JsonObject;
  };
  const createNoResponseError = (reason: ErrorReason, detail: string): McpinError => {
    const outcome = isReadOnly ? "got no response" : "was sent and may have run; it was not sent again";
    const fields = { cause: error, httpStatus, retryAfterMs };
    return new McpinError(isReadOnly ? "no_response" : reason, `${subject} ${outcome}. ${detail}`, fields);
  };
  const isVersion1 = name === "McpError";
  if (request.hasTimedOut || code === "REQUEST_TIMEOUT" || (isVersion1 && code === V1_REQUEST_TIMEOUT)) {
    const detail = `It timed out after ${timeoutMs / 1000} s without a response or progress, and was cancelled.`;
    return createNoResponseError("timeout", detail);
  }
  if (code === "CONNECTION_CLOSED" || (isVersion1 && code === V1_CONNECTION_CLOSED)) {
    const detail = `The connection was lost: ${disconnectReason ?? describeError(error)}`;
    return createNoResponseError("connection_lost", detail);
  }
  const isRpcError = typeof code === "number" && (isVersion1 || name === "ProtocolError");
  if (!isRpcError || data?.[NO_RESPONSE_KEY] === true)
    return createNoResponseError("missing_response", describeError(error));
  const detail =
    code === URL_ELICITATION_REQUIRED ? describeUrlElicitations(data?.["elicitations"]) : describeData(data);
  return new McpinError("rpc_error", `${subject} failed with error ${code}: ${describeError(error)}${detail}`, {
    cause: error,
    rpcCode: code,
  });
}

function describeData(data: unknown): string {
  return data === undefined || data === null ? "" : `\n${JSON.stringify(data)}`;
}

function describeUrlElicitations(elicitations: unknown): string {
  return (Array.isArray(elicitations) ? elicitations.filter(isJsonObject) : [])
    .map(({ message, url }) => `\nThe server asks the user to visit ${url} and then to call again: ${message}`)
    .join("");
}
