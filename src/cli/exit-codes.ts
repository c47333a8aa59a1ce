import { EXIT_CODES } from "../ipc/exit-codes.ts";
import { toErrorJson } from "../ipc/json-errors.ts";
import { describeError, isMcpinError } from "../runtime/errors.ts";
import { type Context, printNotice } from "./context.ts";

export function getExitCode(error: unknown): number {
  return isMcpinError(error) ? EXIT_CODES[error.code] : 1;
}

/** Prints a failure on stderr and returns its exit code. */
export function reportFailure(error: unknown, context: Context, asJson = false): number {
  // An unexpected error is a bug, so its stack trace is printed for the bug report.
  const message = isMcpinError(error) || !(error instanceof Error) ? describeError(error) : error.stack;
  printNotice(context, asJson && isMcpinError(error) ? JSON.stringify(toErrorJson(error)) : `mcpin: ${message}`);
  return getExitCode(error);
}

/** Combines the exit codes of several servers. Drift takes precedence over a server that could not be checked. */
export function combineExitCodes(codes: readonly number[]): number {
  return (
    [EXIT_CODES.interrupted, EXIT_CODES.drift].find((code) => codes.includes(code)) ??
    codes.find((code) => code !== 0) ??
    0
  );
}
