import { setMaxListeners } from "node:events";
import { createReadStream } from "node:fs";
import { isatty } from "node:tty";
import type { Context } from "../cli/context.ts";
import { PROGRAMS, type ProgramName } from "../cli/programs.ts";
import { createPool } from "../connections/pool.ts";
import { EXIT_CODES } from "../ipc/exit-codes.ts";
import { reportOutputFailure } from "../ipc/output-failure.ts";

/** Runs a command line in this process. */
export async function runDirectly(name: ProgramName, argv: readonly string[]): Promise<void> {
  const abortController = new AbortController();
  setMaxListeners(0, abortController.signal);
  process.once("SIGINT", () => abortController.abort());
  process.stdout.on("error", (error) => process.exit(reportOutputFailure(error)));
  const context: Context = {
    cwd: getWorkingDirectory(),
    env: process.env,
    get stdin() {
      return process.stdin;
    },
    stdout: process.stdout,
    stderr: process.stderr,
    openFile: (path) => createReadStream(path),
    terminal: { stdin: isatty(0), stdout: isatty(1), stderr: isatty(2) },
    signal: abortController.signal,
    pool: createPool(),
  };
  process.exitCode = await PROGRAMS[name](argv, context);
  await context.pool.close();
}

function getWorkingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    process.stderr.write("mcpin: The working directory no longer exists. Change to another directory and try again.\n");
    return process.exit(EXIT_CODES.usage);
  }
}
