import type { Define } from "../program.ts";

const FILES_HELP = "clients' config files (default: the project's and yours)";

export const defineImportCommands: Define = (program, run) => {
  program
    .command("import")
    .summary("pin the servers in your MCP clients' config files")
    .argument("[file...]", FILES_HELP)
    .option("--connect", "rewrite each entry to run `mcpin serve`")
    .option("--combine", "with --connect, write one entry for all of a file's servers")
    .option("--dry-run", "show the plan, and start no server")
    .option("-y, --yes", "apply the plan and pin every tool without prompting")
    .action(
      run(
        async () => (await import("./import.ts")).runImportCommand,
        (files: string[]) => ({ files }),
      ),
    );

  program
    .command("disconnect")
    .summary("restore the entries that `import --connect` rewrote")
    .argument("[file...]", FILES_HELP)
    .action(
      run(
        async () => (await import("./disconnect.ts")).runDisconnectCommand,
        (files: string[]) => ({ files }),
      ),
    );
};
