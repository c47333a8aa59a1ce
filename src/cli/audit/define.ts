import type { Define } from "../program.ts";

export const defineAuditCommand: Define = (program, createAction) => {
  program
    .command("audit")
    .description("print the recorded tool calls, oldest first")
    .argument("[server]", "only the calls to this server")
    .action(
      createAction(
        async () => (await import("./audit.ts")).runAuditCommand,
        (server: string | undefined) => ({ server }),
      ),
    );
};
