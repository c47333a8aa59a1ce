import { type Command, InvalidArgumentError } from "commander";
import { addSessionOption, type Define, parsePositiveInteger } from "../program.ts";

const EXIT_CODE_HELP = `
Exit codes:
  1  the tool returned an error    4  a login is required      6  a pinned tool gained privileges
  2  wrong usage or arguments      5  the call may have run    7  the call needs a person's approval
  3  the server is unreachable`;

export const defineShell: Define = (program, run) => {
  const callCommand: Command = addCallOptions(program.command("call"))
    .summary("call a tool")
    .usage("[options] <server> <tool> ['{json}' | - | key=value... | key@=file]")
    .showHelpAfterError("The form is: mcpin call <server> <tool> key=value... Add --help for the other forms.")
    // Both are required unless --help is given, which commander cannot express.
    .argument("[server]", "a configured name, or a URL")
    .argument("[tool]")
    .argument("[arguments...]", "key=value and key@=file pairs, one JSON object, or - for JSON on stdin")
    .option("--structured", "print only the structured content, in the shape that `describe` shows")
    .helpOption(false)
    .option("-h, --help", "display this help or, after a tool's name, its signature")
    .addHelpText("after", EXIT_CODE_HELP)
    .action(
      run(
        async () => (await import("./call.ts")).runCallCommand,
        (server: string | undefined, tool: string | undefined, argv: string[]) => {
          if (server !== undefined && tool !== undefined) return { server, tool, argv };
          if (callCommand.getOptionValue("help")) return callCommand.help();
          return callCommand.error(`error: missing required argument '${server === undefined ? "server" : "tool"}'`);
        },
      ),
    );

  addCallOptions(program.command("batch"))
    .summary("run the calls on stdin, one JSON line each, in order")
    .description(
      'Reads one {"server", "tool", "arguments"} per line from stdin, and prints one line of JSON for each, in the same order. An optional "id" is repeated in the response.',
    )
    .option("--stop-on-error", "start no further call after a failure")
    .option("--concurrency <n>", "how many calls may run at a time", parsePositiveInteger, 1)
    .action(run(async () => (await import("./batch.ts")).runBatchCommand));

  addMaxOutputOption(addRequestOptions(program.command("resources")))
    .summary("list a server's resources, or read one")
    .argument("<server>")
    .argument("[uri]")
    .action(
      run(
        async () => (await import("./resources.ts")).runResourcesCommand,
        (server: string, uri: string | undefined) => ({ server, uri }),
      ),
    );

  addRequestOptions(program.command("prompts"))
    .summary("list a server's prompts, or get one")
    .argument("<server>")
    .argument("[name]")
    .argument("[key=value...]")
    .action(
      run(
        async () => (await import("./prompts.ts")).runPromptsCommand,
        (server: string, name: string | undefined, argv: string[]) => ({ server, name, argv }),
      ),
    );

  for (const [name, summary, exportName] of DAEMON_COMMANDS) {
    const command = program.command(name);
    // Servers of one name share a log.
    if (name !== "logs") addSessionOption(command);
    command
      .summary(summary)
      .argument("[server]")
      .action(
        run(
          async () => (await import("./daemon-commands.ts"))[exportName],
          (server: string | undefined) => ({ server }),
        ),
      );
  }
};

const DAEMON_COMMANDS = [
  ["start", "start the daemon, or a server", "runStartCommand"],
  ["stop", "stop the daemon and its servers, or a server of this project, or a session", "runStopCommand"],
  ["status", "show the daemon and its running servers", "runStatusCommand"],
  ["logs", "print the daemon's log, or what a server wrote to stderr", "runLogsCommand"],
] as const;

function addCallOptions(command: Command): Command {
  return addMaxOutputOption(addRequestOptions(command)).option(
    "--no-check",
    "validate neither the arguments nor the result, for a server whose schema is wrong",
  );
}

function addMaxOutputOption(command: Command): Command {
  return command.option(
    "--max-output <chars>",
    "above this size, print a preview and the path of the full output",
    parsePositiveInteger,
  );
}

function addRequestOptions(command: Command): Command {
  return addSessionOption(command).option(
    "--timeout <seconds>",
    "how long to wait for a response or progress (default: 60)",
    parsePositiveNumber,
  );
}

function parsePositiveNumber(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a positive number.");
}
