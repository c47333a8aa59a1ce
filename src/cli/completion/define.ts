import { Argument } from "commander";
import type { Define } from "../program.ts";

const SHELLS = ["bash", "zsh", "fish"] as const;

export const defineCompletion: Define = (program, run) => {
  program
    .command("completion")
    .summary("print a script that completes commands, options, servers and tools")
    .addArgument(new Argument("<shell>").choices(SHELLS))
    .action(
      run(
        async () => (await import("./scripts.ts")).runCompletionCommand,
        (shell: (typeof SHELLS)[number]) => ({ shell }),
      ),
    );

  // The scripts call this with the command line up to the cursor.
  program
    .command("__complete", { hidden: true })
    .argument("<shell>")
    .argument("[tokens...]")
    .action(
      run(
        async () => (await import("./complete.ts")).runCompleteCommand,
        (shell: string, tokens: string[]) => ({ program, shell, tokens }),
      ),
    );
};
