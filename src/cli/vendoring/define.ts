import { type Command, Option } from "commander";
import { RUNTIME_MODES } from "../../config/vendor-settings.ts";
import { collectCommaSeparated, collectRepeated, type Define } from "../program.ts";

export const defineVendoring: Define = (program, run) => {
  addConnectionOptions(program.command("add"))
    .summary("pin a server's tools and vendor them as AI SDK tools")
    .usage("[options] <url | script | configured name>\n       mcpin add [options] -- <command> [args...]")
    .argument("<server...>", "a URL, a script, a configured name, or a command after --")
    .option("--name <name>", "the server's name, which gives its directory and export")
    .option("--out <dir>", 'the output directory (default: "mcps")')
    .option("--tools <a,b*>", "pin only these tools", collectCommaSeparated)
    .option("--exclude <a,b*>", "exclude these tools", collectCommaSeparated)
    .option("--read-only", "pin only tools that are annotated as read-only")
    .option("--env <K=V>", "a variable for a command's server", collectRepeated)
    .option("--lock-only", "write the lock and no code")
    .option("--package-lock", "lock the packages of an npx or uvx command (the default)")
    .option("--no-package-lock", "run that command as it is written; the choice is remembered")
    .addOption(createRuntimeOption())
    .option("--dry-run", "show what would be written")
    .action(
      run(
        async () => (await import("./add/add.ts")).runAddCommand,
        (operands: string[]) => ({ operands, isCommand: followsDoubleDash(program, operands) }),
      ),
    );

  program
    .command("check")
    .summary("compare the pinned tools with their servers; drift is exit 6")
    .argument("[server]", "one pinned server (default: all)")
    .option("--offline", "start no server: check that config, lock, files and runtime agree")
    .option("--latest", "compare each package lock with the newest packages, and run none of them")
    .option("--markdown", "print the report for a pull request")
    .action(
      run(
        async () => (await import("./check/check.ts")).runCheckCommand,
        (server: string | undefined) => ({ server }),
      ),
    );

  program
    .command("update")
    .summary("merge upstream's changes, and keep your edits")
    .argument("[server]", "one vendored server (default: all)")
    .option("--add <a,b*>", "also pin these tools", collectCommaSeparated)
    .option("--latest", "move each package lock to the newest packages that its command allows")
    .addOption(createRuntimeOption())
    .option("--dry-run", "show what would change")
    .option("-y, --yes", "accept the packages of --latest, and do not offer new tools")
    .action(
      run(
        async () => (await import("./update.ts")).runUpdateCommand,
        (server: string | undefined) => ({ server }),
      ),
    );

  program
    .command("install")
    .summary("install the locked packages ahead of the first call")
    .argument("[server]", "one server (default: all pinned servers)")
    .action(
      run(
        async () => (await import("./install.ts")).runInstallCommand,
        (server: string | undefined) => ({ server }),
      ),
    );

  program
    .command("remove")
    .summary("unpin a server, or some of its tools; edited files stay")
    .argument("<server>")
    .argument("[tool...]")
    .option("--dry-run", "show what would be removed")
    .action(
      run(
        async () => (await import("./remove.ts")).runRemoveCommand,
        (server: string, tools: string[]) => ({ server, tools }),
      ),
    );
};

/** The command line of mcp-to-ai-sdk, on the same `add`. */
export const defineMcpToAiSdk: Define = (program, run) => {
  addConnectionOptions(program)
    .description("Vendor an MCP server's tools as AI SDK tools, under the names that mcp-to-ai-sdk gave them.")
    .argument("<mcp-url-or-path>", "the server's URL, or the path of its script")
    .option("--name <name>", "the server's name, for a URL that contains a token or a variable")
    .action(
      run(
        async () => (await import("./add/add.ts")).runAddCommand,
        (target: string) => ({ operands: [target], naming: "mcp-to-ai-sdk" as const }),
      ),
    );
};

function createRuntimeOption(): Option {
  return new Option("--runtime <mode>", "import the runtime from mcpin, or copy it; switches the project").choices(
    RUNTIME_MODES,
  );
}

function addConnectionOptions(command: Command): Command {
  return command
    .option("--sse", "use the older HTTP+SSE transport")
    .option("-H, --header <'K: V'>", "a header for a URL's server", collectRepeated)
    .option("-y, --yes", "pin the tools without prompting");
}

// Commander drops the `--`, which alone distinguishes a command without arguments from a configured name.
function followsDoubleDash(program: Command, operands: readonly string[]): boolean {
  return operands.length > 1 || (program as Command & { rawArgs: string[] }).rawArgs.at(-2) === "--";
}
