import type { McpinError } from "../runtime/errors.ts";

/** Whether a command line has `--json`. A failure may come before the options are parsed. */
export function hasJsonOption(argv: readonly string[]): boolean {
  return argv.find((argument) => argument === "--json" || argument === "--") === "--json";
}

/** A failure as `--json` and `batch` print it. */
export function toErrorJson({ code, reason, message }: Pick<McpinError, "code" | "reason" | "message">): {
  isError: true;
  error: object;
} {
  return { isError: true, error: { code, reason, message } };
}
