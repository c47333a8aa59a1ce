import { basename } from "node:path";
import { OPTION_WITH_VALUE, SUBCOMMAND } from "./launchers.ts";

export function getProgramName(command: string): string {
  return command.startsWith("@") ? command : basename(command).replace(/\.(?:cmd|exe)$/i, "");
}

/** The number of arguments that make `program` match `launcher`: 0, or 1 for a subcommand. */
export function matchLauncher(launcher: RegExp, program: string, args: string[]): number | undefined {
  return launcher.test(program) ? 0 : launcher.test(`${program} ${args[0]}`) ? 1 : undefined;
}

/** The index of the first argument that is not an option, its value or a subcommand; `args.length` if there is none. */
export function findOperand(
  args: string[],
  takesValue = (option: string): boolean => OPTION_WITH_VALUE.test(option),
  isSkipped = (_arg: string): boolean => false,
): number {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (takesValue(arg)) index++;
    else if (!arg.startsWith("-") && !SUBCOMMAND.test(arg) && !isSkipped(arg)) return index;
  }
  return args.length;
}

export function findOptionValue(args: string[], option: RegExp): string | undefined {
  const tokens = args.flatMap((arg) => /^(--[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? arg);
  return tokens.findLast((_, index) => option.test(tokens[index - 1] ?? ""));
}
