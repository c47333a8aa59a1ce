import { isAbsolute } from "node:path";
import { isRelativePath } from "../../runtime/stdio/project-root.ts";
import { joinPath } from "./paths.ts";
import { removeLauncher } from "./remove-launcher.ts";

const MAX_LAUNCHERS = 16;

/** What a command line runs, after its launchers are removed. */
export interface Invocation {
  /** The package, script, image, executable or URL. */
  program: string;
  args: string[];
  launchers: string[];
  /** The launchers' own options. Those of a package runner only affect the download, and are omitted. */
  options: string[];
  cwd: string;
}

/** Finds the server in `argv`. Relative paths are joined to `cwd`. */
export function parseInvocation([program = "", ...args]: string[], cwd: string): Invocation {
  let invocation: Invocation = { program, args, launchers: [], options: [], cwd };
  for (let depth = 0; depth < MAX_LAUNCHERS; depth++) {
    const step = removeLauncher(invocation.program, invocation.args, invocation.cwd);
    if (!step) break;
    const [next = "", ...nextArgs] = step.argv;
    invocation = {
      program: next,
      args: nextArgs,
      launchers: [...invocation.launchers, ...(step.launcher ? [step.launcher] : [])],
      options: [...invocation.options, ...(step.options ?? [])],
      cwd: joinPath(invocation.cwd, step.directory ?? "."),
    };
    if (step.isFinal) return invocation;
  }
  const isPath = isAbsolute(invocation.program) || isRelativePath(invocation.program);
  return isPath ? { ...invocation, program: joinPath(invocation.cwd, invocation.program) } : invocation;
}
