import { writeSync } from "node:fs";

const SIGPIPE_EXIT_CODE = 141;

/** Reports a failed write to stdout, and returns the exit code. A pipe that its reader closed, as `head` does, is not reported. */
export function reportOutputFailure(error: NodeJS.ErrnoException): number {
  if (error.code === "EPIPE") return SIGPIPE_EXIT_CODE;
  writeSync(2, `mcpin: Could not write the output: ${error.message}\n`);
  return 1;
}
