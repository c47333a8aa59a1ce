// This is a separate file of the build, so that a warm call does not load it.
import type { ProgramName } from "../cli/programs.ts";
import { getMcpinHome } from "../system/home.ts";
import { loadCommands } from "./load-commands.ts";

/** Runs a command line in this process, with the code cache of its command. */
export function runDirectly(program: ProgramName, argv: readonly string[]): Promise<void> {
  const command = program === "mcpin" ? argv.find((argument) => /^[a-z]+$/.test(argument)) : undefined;
  const { exports, saveCodeCache } = loadCommands(command ?? program, () => getMcpinHome(process.env, process.cwd()));
  // A failure, or a request for help, compiles little of the command's code.
  const isHelp = argv.includes("--help") || argv.includes("-h");
  process.once("exit", (exitCode) => exitCode === 0 && !isHelp && saveCodeCache());
  return exports.runDirectly(program, argv);
}
