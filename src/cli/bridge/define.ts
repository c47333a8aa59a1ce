import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import type { Context } from "../context.ts";
import { createProgram, type Define } from "../program.ts";

type Commands = typeof import("./commands.ts");

/** Runs a command line of skill-mcp-bridge, whose only exit codes are 0 and 1. */
export async function runBridge(argv: readonly string[], context: Context): Promise<number> {
  const code = await runBridgeProgram(argv, context);
  return code === 0 || code === EXIT_CODES.interrupted ? code : 1;
}

const defineBridge: Define = (program, run) => {
  program
    .description("Call the MCP servers of a skill, with the commands and output of skill-mcp-bridge.")
    .option("-c, --config <path>", "read servers from this SKILL.md")
    .option("--no-daemon", "run without the daemon that keeps servers running")
    .configureHelp({ showGlobalOptions: true });

  const defineCommand = (usage: string, summary: string, name: Exclude<keyof Commands, "withJsonErrors">): void => {
    const command = program.command(usage).description(summary);
    // The original ignores excess arguments. In `call`, that would silently drop tool arguments.
    command.allowExcessArguments(name !== "runCallCommand");
    command.action(
      run(
        async () => {
          const commands = await import("./commands.ts");
          return commands.withJsonErrors(commands[name]);
        },
        () => ({ argv: command.args }),
      ),
    );
  };
  defineCommand("call <server> <tool> [args]", "call a tool with a JSON object of arguments", "runCallCommand");
  defineCommand("list-tools <server>", "list a server's tools", "runListToolsCommand");
  defineCommand("list-servers", "list the configured servers", "runListServersCommand");
  defineCommand("start", "start the daemon", "runStartCommand");
  defineCommand("stop", "stop the daemon and its servers", "runStopCommand");
  defineCommand("status", "show the daemon's state", "runStatusCommand");
  defineCommand("validate", "validate the SKILL.md", "runValidateCommand");
};

const runBridgeProgram = createProgram("skill-mcp-bridge", defineBridge);
