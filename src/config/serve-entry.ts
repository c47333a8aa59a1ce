import { isJsonObject } from "../runtime/core/json.ts";

const MCPIN_PROGRAM = /(?:^|[\\/])mcpin(?:@[^\\/]*|\.(?:[cm]?[jt]s|cmd|exe))?$/i;
// `ssh` and `docker` are not listed: the mcpin that they start has other config files, so it is an ordinary server.
const LOCAL_LAUNCHER = /(?:^|[\\/])(?:node|bunx?|deno|p?npx|p?npm|yarn|corepack|env|cmd|(?:ba|z)?sh)(?:\.cmd|\.exe)?$/i;

/** Whether a raw or validated entry runs `mcpin serve`, directly or through a launcher such as `npx` or `node`. */
export function isServeEntry(entry: unknown): boolean {
  if (!isJsonObject(entry)) return false;
  const argv = [entry["command"], entry["args"]].flat().filter((arg) => typeof arg === "string");
  if (!argv.some((arg) => /mcpin/i.test(arg))) return false;
  // A shell receives its whole command line as one argument.
  const tokens = argv.flatMap((arg) => arg.split(/[\s"']+/).filter(Boolean));
  const isLaunched = [argv[0], tokens[0]].some((program) => LOCAL_LAUNCHER.test(program ?? ""));
  const index = tokens.findIndex(
    (token, tokenIndex) => MCPIN_PROGRAM.test(token) && isServeCommand(tokens, tokenIndex),
  );
  return index === 0 || (index > 0 && (isLaunched || MCPIN_PROGRAM.test(argv[0] as string)));
}

function isServeCommand(tokens: string[], programIndex: number): boolean {
  const isConfigOption = (token: string | undefined): boolean => token === "-c" || token === "--config";
  const subcommand = tokens.find(
    (token, index) => index > programIndex && !token.startsWith("-") && !isConfigOption(tokens[index - 1]),
  );
  return subcommand === "serve";
}
