import { ERROR_CODES, type ErrorReason } from "./core/error-reasons.ts";

export type { ErrorReason };

/** The public error categories. Each maps to one exit code of the `mcpin` command. */
export type ErrorCode =
  /** The tool or the server returned an error. */
  | "tool_error"
  /** Invalid usage, config or arguments. Nothing was sent. */
  | "usage"
  /** The server could not be started or reached. Nothing was sent. */
  | "unreachable"
  /** The server requires credentials that are missing or invalid. */
  | "sign_in_needed"
  /** The call was sent and may have run: a timeout, a crash or a lost connection. */
  | "outcome_unknown"
  /** A lock differs from its server's catalog, or a merge has conflicts. */
  | "drift"
  /** The call needs approval and did not get it. Nothing was sent. */
  | "denied"
  /** A file could not be written, as on a full disk. */
  | "io_error"
  /** The caller's signal was aborted. */
  | "interrupted";

const BRAND = Symbol.for("mcpin.error");
const MAX_DESCRIBED_ISSUES = 3;

interface ValidationIssue {
  message: string;
  path?: readonly unknown[] | undefined;
}

/** The structured fields of an error. Each is present where it applies. */
export interface ErrorFields {
  server?: string | undefined;
  tool?: string | undefined;
  /** The file or directory that caused the error. */
  path?: string | undefined;
  /** The name of the environment variable that caused the error. */
  variable?: string | undefined;
  httpStatus?: number | undefined;
  /** The code of the server's JSON-RPC error. */
  rpcCode?: number | undefined;
  /** The result of a tool that did run. */
  result?: unknown;
  /** The cause alone, where the message goes on to repeat `result` or to give `hint`. */
  summary?: string | undefined;
  /** The next step, which ends the message. */
  hint?: string | undefined;
  /** How long the server asks the client to wait before another request (`Retry-After`). */
  retryAfterMs?: number | undefined;
}

/** Every failure that mcpin reports. Branch on `code` or `reason`; the message is not stable. */
export class McpinError extends Error implements ErrorFields {
  override readonly name: string = "McpinError";
  readonly code: ErrorCode;
  readonly reason: ErrorReason;
  declare readonly server?: string | undefined;
  declare readonly tool?: string | undefined;
  declare readonly path?: string | undefined;
  declare readonly variable?: string | undefined;
  declare readonly httpStatus?: number | undefined;
  declare readonly rpcCode?: number | undefined;
  declare readonly result?: unknown;
  declare readonly summary?: string | undefined;
  declare readonly hint?: string | undefined;
  declare readonly retryAfterMs?: number | undefined;

  constructor(reason: ErrorReason, message: string, details: ErrorFields & { cause?: unknown } = {}) {
    const { cause, ...fields } = details;
    super(message, cause === undefined ? {} : { cause });
    Object.assign(this, fields);
    this.reason = reason;
    this.code = ERROR_CODES[reason];
    Object.defineProperty(this, BRAND, { value: true });
  }
}

/**
 * Like `instanceof McpinError`, but also true for errors from another copy of the runtime.
 *
 * @param error Any caught value.
 */
export function isMcpinError(error: unknown): error is McpinError {
  return typeof error === "object" && error !== null && BRAND in error;
}

/** Copies `error` with another `message`. The copy has its reason and fields, and no `cause`. */
export function copyError(error: McpinError, message: string, overrides: ErrorFields = {}): McpinError {
  const { name: _name, code: _code, reason, ...fields } = error;
  return new McpinError(reason, message, { ...fields, ...overrides });
}

/** Copies `error` with its text redacted. The `cause` is dropped: Node prints it, and it may contain a secret. */
export function redactError(error: McpinError, redact: (text: string) => string): McpinError {
  const { message, summary, hint } = error;
  return copyError(error, redact(message), {
    ...(summary && { summary: redact(summary) }),
    ...(hint && { hint: redact(hint) }),
  });
}

/** The session ended before the server accepted the request, so it is safe to send it in a new session. */
export class StaleSessionError extends McpinError {
  constructor(message: string) {
    super("stale_session", message);
  }
}

/**
 * Converts the error of a follow-up request, such as a task poll. Its code may mean "nothing was sent", which is
 * false for the call as a whole, so it becomes a plain error that `sendRequest` reports as an unknown outcome.
 */
export function toPostSendError(error: unknown, prefix: string): unknown {
  return isMcpinError(error) && error.code !== "tool_error" ? new Error(`${prefix}: ${error.message}`) : error;
}

/** An error's message, followed by those of its causes: `fetch failed` alone is not actionable. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // The message of a Zod error is a JSON dump of its issues.
  if ("issues" in error && Array.isArray(error.issues)) return describeIssues(error.issues as ValidationIssue[]);
  if (isMcpinError(error) || error.cause === undefined) return error.message;
  const cause = describeError(error.cause);
  return error.message.includes(cause) ? error.message : `${error.message}: ${cause}`;
}

/** Formats the first validation issues on one line, each with the path of its field. */
export function describeIssues(issues: readonly ValidationIssue[]): string {
  return issues
    .slice(0, MAX_DESCRIBED_ISSUES)
    .map(({ path = [], message }) => (path.length > 0 ? `${path.map(String).join(".")}: ${message}` : message))
    .join("; ");
}

export const METHOD_NOT_FOUND = -32601;
