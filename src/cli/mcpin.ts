import { defineAuditCommand } from "./audit/define.ts";
import { defineBrowsing } from "./browsing/define.ts";
import { defineCompletion } from "./completion/define.ts";
import { defineImportCommands } from "./import/define.ts";
import { defineLoginCommands } from "./login/define.ts";
import type { Define } from "./program.ts";
import { defineServe } from "./serve/define.ts";
import { defineShell } from "./shell/define.ts";
import { defineVendoring } from "./vendoring/define.ts";

export const defineMcpin: Define = (program, run) => {
  program
    .description("Review an MCP server's tools once, pin them, and use them from the AI SDK, Tutti and a shell.")
    .option("-c, --config <file>", "read servers from this file")
    .option("--json", "print the result, or the error, as JSON")
    .option("--no-daemon", "run without the daemon that keeps servers running")
    .configureHelp({ showGlobalOptions: true });
  defineVendoring(program, run);
  defineBrowsing(program, run);
  defineShell(program, run);
  defineServe(program, run);
  defineAuditCommand(program, run);
  defineImportCommands(program, run);
  defineLoginCommands(program, run);
  defineCompletion(program, run);
};
