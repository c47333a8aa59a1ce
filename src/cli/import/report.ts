import { isMcpinError } from "../../runtime/errors.ts";
import { type Context, type GlobalOptions, print, printNotice } from "../context.ts";
import { combineExitCodes, getExitCode } from "../exit-codes.ts";

/** What an outcome is about: an entry of a file or, without `name`, the whole file. */
export interface Subject {
  file: string;
  name?: string | undefined;
}

/** Collects the outcomes of a command in which one failure does not stop the rest. */
export interface Report {
  /** The command's context. With `--json`, its stdout is stderr. */
  context: Context;
  addOutcome(subject: Subject, status: string, details?: Record<string, unknown>): void;
  /** Prints and records `error`. Rethrows an interruption, and any error that is not mcpin's. */
  addFailure(subjects: readonly Subject[], error: unknown): void;
  /** Prints the JSON result if it was requested, and returns the exit code. */
  finish(): number;
}

export function createReport({ json }: GlobalOptions, context: Context): Report {
  const entries: object[] = [];
  const exitCodes: number[] = [];
  return {
    context: json ? { ...context, stdout: context.stderr } : context,
    addOutcome: (subject, status, details) => entries.push({ ...subject, status, ...details }),
    addFailure(subjects, error) {
      if (!isMcpinError(error) || error.code === "interrupted") throw error;
      for (const subject of subjects) {
        printNotice(context, `Skipped ${subject.name === undefined ? "" : `"${subject.name}" in `}${subject.file}.`);
        entries.push({ ...subject, status: "failed", error: { code: error.code, message: error.message } });
      }
      printNotice(context, `  ${error.message}`);
      exitCodes.push(getExitCode(error));
    },
    finish() {
      if (json) print(context, JSON.stringify({ entries }, undefined, 2));
      return combineExitCodes(exitCodes);
    },
  };
}
