import { Command, CommanderError, InvalidArgumentError } from "commander";
import { EXIT_CODES } from "../ipc/exit-codes.ts";
import { hasJsonOption } from "../ipc/json-errors.ts";
import { McpinError } from "../runtime/errors.ts";
import { readBuildInfo } from "../system/package-files.ts";
import type { Context } from "./context.ts";
import { reportFailure } from "./exit-codes.ts";

/** Declares commands on a program. */
export type Define = (program: Command, createAction: CreateAction) => void;

/** Creates an action that lazily loads a command, and calls it with the options and the result of `mapArguments`. */
type CreateAction = <Request, Arguments extends unknown[] = []>(
  loadCommand: () => Promise<(request: Request, context: Context) => Promise<number>>,
  mapArguments?: (...args: Arguments) => Partial<NoInfer<Request>>,
) => (this: Command, ...args: Arguments) => void;

/** Parses a command line and runs its command. It never throws and never exits. */
export type Program = (argv: readonly string[], context: Context) => Promise<number>;

type CommandAction = (context: Context) => Promise<number>;

/** `isQuiet` suppresses commander's own error output. */
type ArgvParser = (argv: readonly string[], context: Context, isQuiet: boolean) => CommandAction;

const HELP_HINT = "Add --help to see the usage.";

/** The commands are declared once, on first use. Parsing is synchronous, so concurrent clients can share them. */
export function createProgram(name: string, defineCommands: Define, { hasJsonErrors = false } = {}): Program {
  let parseArgv: ArgvParser | undefined;
  return async (argv, context) => {
    const asJson = hasJsonErrors && hasJsonOption(argv);
    try {
      parseArgv ??= createParser(name, defineCommands);
      return await parseArgv(argv, context, asJson)(context);
    } catch (error) {
      if (!(error instanceof CommanderError)) return reportFailure(error, context, asJson);
      if (error.exitCode === 0) return 0;
      if (!asJson) return EXIT_CODES.usage;
      const issue = error.code === "commander.help" ? "error: missing command" : error.message;
      return reportFailure(new McpinError("invalid_option", `${issue}\n${HELP_HINT}`), context, true);
    }
  };
}

function createParser(name: string, defineCommands: Define): ArgvParser {
  let current: { context?: Context; action?: CommandAction; isQuiet?: boolean } = {};
  const program = new Command(name)
    .version(readBuildInfo().version)
    .exitOverride()
    .showHelpAfterError(HELP_HINT)
    .configureOutput({
      writeOut: (text) => current.context?.stdout.write(text),
      writeErr: (text) => current.isQuiet || current.context?.stderr.write(text),
      getOutHasColors: () => false,
      getErrHasColors: () => false,
    });
  defineCommands(program, (loadCommand, mapArguments) => {
    let cachedCommand: ReturnType<typeof loadCommand> | undefined;
    return function selectAction(...args) {
      const request = { ...this.optsWithGlobals(), ...mapArguments?.(...args) };
      cachedCommand ??= loadCommand();
      const command = cachedCommand;
      current.action = async (context) => (await command)(request as never, context);
    };
  });
  return (argv, context, isQuiet) => {
    current = { context, isQuiet };
    try {
      program.parse(argv, { from: "user" });
      return current.action as CommandAction;
    } finally {
      current = {};
    }
  };
}

/** Collects the values of a repeatable option. */
export function collectRepeated(value: string, previousValues: string[] = []): string[] {
  return [...previousValues, value];
}

/** Collects the values of a repeatable, comma-separated option. */
export function collectCommaSeparated(value: string, previousValues: string[] = []): string[] {
  return [
    ...previousValues,
    ...value
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

export function addSessionOption(command: Command): Command {
  return command.option(
    "--session <name>",
    "use this session's own servers (default: MCPIN_SESSION)",
    parseSessionName,
  );
}

// An unset shell variable must not silently select the shared default session.
function parseSessionName(text: string): string {
  if (text !== "") return text;
  throw new InvalidArgumentError("Expected a non-empty name.");
}

export function parsePositiveInteger(text: string): number {
  if (Number.isInteger(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a positive integer.");
}
