import { addSessionOption, type Define, parsePositiveInteger } from "../program.ts";

export const defineBrowsing: Define = (program, run) => {
  addSessionOption(program.command("list"))
    .summary("list tools, one per line")
    .argument("[server]", "a name or a URL (default: every server that is pinned or was used before)")
    .option("--all", "also start and list the other servers")
    .action(
      run(
        async () => (await import("./list.ts")).runListCommand,
        (server: string | undefined) => ({ server }),
      ),
    );

  addSessionOption(program.command("describe"))
    .summary("show the signatures of tools")
    .argument("<server>", "a name or a URL")
    .argument("<tool...>")
    .action(
      run(
        async () => (await import("./describe.ts")).runDescribeCommand,
        (server: string, tools: string[]) => ({ server, tools }),
      ),
    );

  addSessionOption(program.command("search"))
    .summary("find tools on every server that is pinned or was used before")
    .argument("<words...>", "what the tool should do")
    .option("--limit <n>", "how many tools to show", parsePositiveInteger, 10)
    .option("--all", "also start and list the other servers")
    .action(
      run(
        async () => (await import("./search.ts")).runSearchCommand,
        (queryTerms: string[]) => ({ queryTerms }),
      ),
    );

  program
    .command("validate")
    .summary("validate the config, its variables and its locks, without starting a server")
    .action(run(async () => (await import("./validate.ts")).runValidateCommand));

  program
    .command("skill")
    .summary("write an agent skill for a server, or install the general one")
    .argument("[server]", "a name or a URL")
    .option("--install", "install the skill that teaches an agent these commands, in your own skills directories")
    .option("--name <name>", "the name of the skill and of its server")
    .option("--out <dir>", 'the skills directory (default: ".claude/skills" in the project)')
    .action(
      run(
        async () => (await import("./skill.ts")).runSkillCommand,
        (server: string | undefined) => ({ server }),
      ),
    );
};
