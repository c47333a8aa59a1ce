/** One argument of a shell's command line, with its quotes. */
export const SHELL_TOKEN: RegExp = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|\S)+/gs;

/** The last command of `commandLine`, and the directory that `cd` has selected for it. `parameters` are `$0`, `$1`... */
export function splitShellCommand(commandLine: string, parameters: string[]): { argv: string[]; directory: string } {
  const commands: string[][] = [[]];
  for (const [token] of commandLine.matchAll(SHELL_TOKEN)) {
    const argv = commands.at(-1) as string[];
    const text = token.replace(/;$|^&&$/, "");
    const isAssignment = argv.length === 0 && /^\w+=/.test(text);
    if (/^"?\$@"?$/.test(text)) argv.push(...parameters.slice(1));
    else if (text !== "" && !isAssignment) argv.push(text.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
    if (text !== token) commands.push([]);
  }
  const directories = commands.flatMap(([program, directory]) => (program === "cd" && directory) || []);
  return { argv: commands.findLast((argv) => argv.length > 0) ?? [], directory: directories.at(-1) ?? "." };
}
