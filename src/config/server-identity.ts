import { isUrl, type ServerEntry } from "./declaration.ts";
import { extractSecrets } from "./extract-secrets.ts";
import { getProgramName, matchLauncher } from "./identity/arguments.ts";
import { parseInvocation } from "./identity/invocation.ts";
import { OPTION_WITH_VALUE, PACKAGE_OPTION, PACKAGE_RUNNER } from "./identity/launchers.ts";
import { joinPath, normalizeArgument } from "./identity/paths.ts";
import { fillTemplate, mapTemplates, type Variable } from "./template.ts";

export const SECRET_PLACEHOLDER = "~_secret~";

/** An unexpanded variable in an identity. It is written `~name~`, which URL parsing preserves in every component. */
export const PLACEHOLDER: RegExp = /~\w+~/g;

/** A command or URL, normalized for comparison: without credentials, package runner, or package or image version. */
export interface ServerIdentity {
  /** The package, script, image or executable; or the origin and the path segments of a URL. */
  program: string[];
  /** The launchers' options and the program's arguments; or the query parameters. */
  args: string[];
  launchers: string[];
  cwd: string;
}

/** The command or URL that a lock records, with variables unexpanded. */
export type LockedServer = { command: string; args: string[] } | { url: string };

/** A package that a command downloads and runs, as in `npx -y name@version`. */
export interface RunPackage {
  name: string;
  version: string | undefined;
  /** The index of the package specifier in `args`. */
  index: number;
}

export function toLockedServer(entry: ServerEntry): LockedServer {
  return "url" in entry ? { url: entry.url } : { command: entry.command, args: entry.args };
}

/** The serialized `ServerIdentity`, for equality tests within one project. Variables are compared by name. */
export function getServerIdentity(server: LockedServer): string {
  const { launchers, program, args } = createServerIdentity(server);
  return JSON.stringify([launchers, program, args]);
}

/**
 * Normalizes a command or URL. Relative paths are resolved against `root`, if given.
 * A variable for which `getValue` returns `undefined` becomes a placeholder.
 */
export function createServerIdentity(
  server: LockedServer & { cwd?: string | undefined },
  root = ".",
  getValue?: (variable: Variable) => string | undefined,
): ServerIdentity {
  const entry: ServerEntry =
    "url" in server
      ? { url: server.url, headers: {} }
      : { command: server.command, args: server.args, cwd: server.cwd, env: {} };
  const expanded = mapTemplates<ServerEntry>(entry, (template) =>
    fillTemplate(template, (variable) => getValue?.(variable) ?? `~${variable.name.toLowerCase()}~`),
  );
  const redacted = mapTemplates(extractSecrets(expanded, "").entry, (template) =>
    template.replace(/\$\{MCP_\w+\}/g, SECRET_PLACEHOLDER),
  );
  if ("url" in redacted) return { ...splitUrl(redacted.url), launchers: [], cwd: root };
  const invocation = parseInvocation([redacted.command, ...redacted.args], joinPath(root, redacted.cwd ?? "."));
  const { program, launchers, cwd } = invocation;
  const target = isUrl(program) ? splitUrl(program) : { program: [program], args: [] };
  const args = [...invocation.options, ...invocation.args].map((arg) => normalizeArgument(arg, cwd));
  return { program: target.program, args: [...target.args, ...args], launchers, cwd };
}

export function findRunPackage({ command, args }: { command: string; args: string[] }): RunPackage | undefined {
  const offset = matchLauncher(PACKAGE_RUNNER, getProgramName(command), args);
  if (offset === undefined) return undefined;
  const isOptionValue = (option = ""): boolean => OPTION_WITH_VALUE.test(option) && !PACKAGE_OPTION.test(option);
  const index = args.findIndex(
    (arg, argIndex) => argIndex >= offset && !arg.startsWith("-") && !isOptionValue(args[argIndex - 1]),
  );
  const [, name, version] = /^(@?\w[\w./-]*?)(?:(?:@|==)(.+))?$/.exec(args[index] ?? "") ?? [];
  return name === undefined ? undefined : { name, version, index };
}

// Credentials identify the client, not the server, so they are omitted.
function splitUrl(text: string): Pick<ServerIdentity, "program" | "args"> {
  const [, authority = "", path = "", query = ""] = /^((?:\w+:\/\/)?[^/?#]*)([^?#]*)\??([^#]*)/.exec(text) ?? [];
  const url = URL.parse(authority + path);
  const origin = (url?.origin ?? authority).replace(/\/\/(?:127\.0\.0\.1|\[::1\])(?=:|$)/, "//localhost");
  const parameters = [...new URLSearchParams(query)].filter(([, value]) => value !== SECRET_PLACEHOLDER);
  return {
    program: [origin, ...(url?.pathname ?? path).split("/").filter(Boolean)],
    args: parameters.map(([key, value]) => `?${key}=${value}`).sort(),
  };
}
