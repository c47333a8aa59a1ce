// The entry point of the bundle. A process evaluates only the modules of the function that it calls.
import type { ProgramName } from "../cli/programs.ts";

export async function runDirectly(program: ProgramName, argv: readonly string[]): Promise<void> {
  return (await import("./main.ts")).runDirectly(program, argv);
}

export async function startDaemon(directory: string, saveCodeCache: () => void): Promise<void> {
  return (await import("./start-daemon.ts")).startDaemon(directory, saveCodeCache);
}
