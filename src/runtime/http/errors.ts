import type { SdkErrorCode } from "@modelcontextprotocol/client";
import type { RetryFields } from "../core/retry.ts";
import { describeError, isMcpinError, McpinError, METHOD_NOT_FOUND } from "../errors.ts";
import type { ConnectContext } from "../session/session.ts";
import type { HttpOptions } from "./options.ts";

const MAX_DETAIL_LENGTH = 600;
// Failures that occur before the first byte of a request is written.
const NOT_CONNECTED_CODE =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|ERR_SOCKET_CONNECTION_TIMEOUT|UND_ERR_CONNECT_TIMEOUT|UND_ERR_PRX_\w+)$|CERT|^UNABLE_TO_/;
const UNKNOWN_AUTHORITY_CODE = /SELF_SIGNED|^UNABLE_TO_(?:VERIFY_LEAF|GET_ISSUER)/;
// undici reports a rejected tunnel with the code of an abort, which can also follow sending. Only the message differs.
const TUNNEL_REJECTED_MESSAGE = /^Proxy response \(\d+\)/;
const UNEXPECTED_CONTENT: `${SdkErrorCode}` = "CLIENT_HTTP_UNEXPECTED_CONTENT";
const OAUTH_ERROR_NAME =
  /^(?:Unauthorized|OAuth|InsufficientScope|InsecureTokenEndpoint|RegistrationRejected|(?:Issuer|AuthorizationServer)Mismatch)Error$/;

interface HttpFailure extends RetryFields {
  name?: unknown;
  message?: unknown;
  code?: unknown;
  status?: unknown;
  syscall?: unknown;
  event?: unknown;
  cause?: unknown;
}

export function getHttpStatus(error: unknown): number | undefined {
  const { event, code, status, httpStatus } = (error ?? {}) as HttpFailure;
  // The SSE transport puts the status in `code`.
  const value = event ? code : (status ?? httpStatus);
  return typeof value === "number" ? value : undefined;
}

/** Whether a response had a success status, but was neither JSON nor an event stream. */
export function isUnusableResponse(error: unknown): boolean {
  return listErrorCauses(error).some(({ code, name }) => code === UNEXPECTED_CONTENT || name === "SyntaxError");
}

/** Converts a failure of the handshake. */
export function classifyConnectError(
  error: unknown,
  label: string,
  context: ConnectContext,
  options: HttpOptions,
): McpinError {
  const isUntrusted = listErrorCauses(error).some(({ code }) => UNKNOWN_AUTHORITY_CODE.test(String(code)));
  const hint = isUntrusted
    ? ". If a private authority signed its certificate, set NODE_EXTRA_CA_CERTS to that authority's PEM file."
    : "";
  const reason = isMcpinError(error) && error.reason === "startup_timeout" ? error.reason : "connect_failed";
  const message = `Could not reach the MCP server "${context.name}" (${label}): ${describeFailure(error, context)}${hint}`;
  return findAuthError(error, context, options) ?? new McpinError(reason, message, getErrorFields(error, context));
}

/** Returns an `McpinError` for a request that was rejected or never sent, and a plain error for one that may have run. */
export function classifySendError(error: unknown, context: ConnectContext, options: HttpOptions): unknown {
  const authError = findAuthError(error, context, options);
  if (authError || isMcpinError(error)) return authError ?? error;
  const detail = describeFailure(error, context);
  const fields = getErrorFields(error, context);
  if (listErrorCauses(error).some(isBeforeSending)) {
    const message = `Could not reach the MCP server "${context.name}", so nothing was sent: ${detail}`;
    return new McpinError("connect_failed", message, fields);
  }
  const status = fields.httpStatus ?? 500;
  if (status >= 500 || status === 408) return Object.assign(new Error(detail), fields);
  return new McpinError("http_error", `The MCP server "${context.name}" rejected the request: ${detail}`, {
    ...fields,
    // Since protocol 2026-07-28, a server reports an unknown method with HTTP 404.
    rpcCode: status === 404 ? METHOD_NOT_FOUND : undefined,
  });
}

function isBeforeSending({ code, message, syscall }: HttpFailure): boolean {
  // A route can also be lost while the response is awaited.
  if (syscall === "read" || syscall === "write") return false;
  if (code === "UND_ERR_ABORTED") return TUNNEL_REJECTED_MESSAGE.test(String(message));
  return NOT_CONNECTED_CODE.test(String(code));
}

function findAuthError(error: unknown, context: ConnectContext, options: HttpOptions): McpinError | undefined {
  const causes = listErrorCauses(error);
  const classified = causes.filter(isMcpinError).find(({ code }) => code === "sign_in_needed" || code === "usage");
  if (classified) return classified;
  const status = getHttpStatus(error);
  const isOAuthError = causes.some(({ name }) => OAUTH_ERROR_NAME.test(String(name)));
  if (status !== 401 && status !== 403 && !isOAuthError) return undefined;
  const summary = `The MCP server "${context.name}" requires credentials (${describeFailure(error, context)}).`;
  const hint = options.signInHint ?? "Check its headers.";
  return new McpinError("unauthorized", `${summary} ${hint}`, { ...getErrorFields(error, context), summary, hint });
}

function getErrorFields(error: unknown, context: ConnectContext): RetryFields & { server: string } {
  const response = listErrorCauses(error).find((cause) => getHttpStatus(cause) !== undefined);
  return { server: context.name, httpStatus: getHttpStatus(response), retryAfterMs: response?.retryAfterMs };
}

function describeFailure(error: unknown, context: ConnectContext): string {
  const { httpStatus, retryAfterMs } = getErrorFields(error, context);
  const text = context.redact(describeError(error)).slice(0, MAX_DETAIL_LENGTH);
  const prefix = httpStatus === undefined || text.includes(String(httpStatus)) ? "" : `HTTP ${httpStatus}: `;
  const suffix = retryAfterMs === undefined ? "" : `. Retry after ${Math.ceil(retryAfterMs / 1000)} s.`;
  return prefix + text + suffix;
}

function listErrorCauses(error: unknown): HttpFailure[] {
  return error instanceof Error ? [error, ...listErrorCauses(error.cause)] : [];
}
