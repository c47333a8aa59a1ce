import type { PackageManager } from "./options.ts";
import { path } from "./untraced-modules.ts";

/** What a command such as `npx -y name@version --flag` requests. */
export interface RunnerCommand {
  manager: PackageManager;
  /** The executable of the package manager. */
  managerPath: string;
  /** The runner's options that select a registry, which apply to the package manager too. */
  managerArgs: string[];
  /** The version, range or tag of each package, by name. `*` is any version. */
  packages: Record<string, string>;
  /** The executable to run. Without one, npm's rule selects it from the first package. */
  executable: string | undefined;
  /** The server's arguments. */
  args: string[];
  /** The value of uvx's `--python`. */
  python: string | undefined;
  /** The first option or package specifier that a package lock cannot represent. */
  unsupported: string | undefined;
}

type OptionRole = "ignored" | "switch" | "forwarded" | "package" | "with" | "python";

const RUNNERS = /^(?:(npx|pnpx|bunx|(?:npm|bun) x|npm exec|(?:pnpm|yarn) dlx)|uvx|uv tool run)$/;
const OPTIONS: Record<PackageManager, [RegExp, OptionRole][]> = {
  npm: [
    [/^(?:-[yqs]|--(?:yes|quiet|silent|loglevel=.*|prefer-o\w+|no-(?:audit|fund|update-notifier)))$/, "ignored"],
    [/^--(?:ignore-scripts|offline)$/, "switch"],
    [/^--(?:(?:@[^:]+:)?registry|cache|userconfig|before)$/, "forwarded"],
    [/^(?:-p|--package)$/, "package"],
  ],
  uv: [
    [/^(?:-q+|--(?:quiet|isolated|refresh|no-progress))$/, "ignored"],
    [/^(?:-n|--(?:offline|no-cache|native-tls|system-certs|no-config))$/, "switch"],
    [/^(?:-i|--(?:(?:default-)?index|(?:extra-)?index-url|index-strategy|exclude-newer|prerelease))$/, "forwarded"],
    [/^--from$/, "package"],
    [/^(?:-w|--with)$/, "with"],
    [/^(?:-p|--python)$/, "python"],
  ],
};
const NPM_SPECIFIER = /^(?!_)((?:@[\w.~-]+\/)?\w[\w.~-]*)(?:@([\w.+^~<>=*| -]*))?$/;
const PYTHON_SPECIFIER = /^(?!_)(\w[\w.-]*(?:\[[\w, .-]*\])?) *(?:(?:@|==)([\w.!+]+)|([<>=!~][\w.!+*<>=~, ]*))?$/;
const ARCHIVE = /\.(?:tgz|tar|tar\.gz|whl|zip)$/;

/** Parses the command line of a package runner. The result is `undefined` for any other command. */
export function parseRunnerCommand(command: string, args: readonly string[] = []): RunnerCommand | undefined {
  const usesCmdShell = /^cmd(?:\.exe)?$/i.test(command) && args[0]?.toLowerCase() === "/c";
  const [programPath = "", ...programArgs] = usesCmdShell ? args.slice(1) : [command, ...args];
  const program = path.basename(programPath).replace(/\.(?:cmd|exe)$/i, "");
  for (const length of [0, 1, 2]) {
    const match = RUNNERS.exec([program, ...programArgs.slice(0, length)].join(" "));
    if (!match) continue;
    const manager = match[1] ? "npm" : "uv";
    const hasSibling = /^(?:np[mx]|uvx?)$/.test(program) && path.isAbsolute(programPath);
    const managerPath = hasSibling ? path.join(path.dirname(programPath), manager) : manager;
    return { manager, managerPath, ...parseRunnerArguments(manager, programArgs.slice(length), program === "npm") };
  }
  return undefined;
}

// `npm exec` reads its own options up to `--`. The other runners stop at the first operand.
function parseRunnerArguments(
  manager: PackageManager,
  tokens: string[],
  hasTrailingOptions: boolean,
): Omit<RunnerCommand, "manager" | "managerPath"> {
  const values: Record<OptionRole, string[]> = {
    ignored: [],
    switch: [],
    forwarded: [],
    package: [],
    with: [],
    python: [],
  };
  const operands: string[] = [];
  const unsupported: string[] = [];
  for (let token = tokens.shift(); token !== undefined && token !== "--"; token = tokens.shift()) {
    if (!token.startsWith("-")) {
      operands.push(token);
      if (hasTrailingOptions) continue;
      break;
    }
    const [, name = "", inlineValue] = /^([^=]*)(?:=(.*))?/.exec(token) ?? [];
    const role = OPTIONS[manager].find(([pattern]) => pattern.test(name) || pattern.test(token as string))?.[1];
    if (role === undefined) unsupported.push(name);
    else if (role === "ignored" || role === "switch") values[role].push(token);
    else values[role].push(`${role === "forwarded" ? `${name}=` : ""}${inlineValue ?? tokens.shift() ?? ""}`);
  }

  const [target = "", ...args] = [...operands, ...tokens];
  const namesExecutable = values.package.length > 0;
  const packages: Record<string, string> = {};
  const additions = values.with.flatMap((list) => list.split(/,(?= *[a-z])(?![^[]*\])/i));
  for (const specifier of [...(namesExecutable ? values.package : [target]), ...additions]) {
    const [, name, version, range] =
      (manager === "npm" ? NPM_SPECIFIER : PYTHON_SPECIFIER).exec(specifier.trim()) ?? [];
    if (name === undefined || ARCHIVE.test(specifier)) unsupported.push(specifier);
    else packages[name] = version || range || "*";
  }
  const python = values.python.at(-1);
  if (python !== undefined && /[\\/$]/.test(python)) unsupported.push("--python");
  return {
    managerArgs: [...values.switch, ...values.forwarded],
    packages,
    executable: namesExecutable ? target : manager === "uv" ? /^[\w.-]*/.exec(target)?.[0] : undefined,
    args,
    python,
    unsupported: unsupported[0],
  };
}
