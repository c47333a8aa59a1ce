import { statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { type Declaration, isUrl, type ServerEntry, type StdioEntry } from "../../../config/declaration.ts";
import { findDeclaration } from "../../../config/find-server.ts";
import { McpinError } from "../../../runtime/errors.ts";
import { isRelativePath } from "../../../runtime/stdio/project-root.ts";
import type { Context, GlobalOptions } from "../../context.ts";
import { createSearch } from "../../context.ts";
import { toPortablePath } from "../../portable-path.ts";

const INTERPRETERS: Readonly<Record<string, string>> = {
  ".js": "node",
  ".mjs": "node",
  ".cjs": "node",
  ".ts": "node",
  ".mts": "node",
  ".py": "python3",
};

export interface ServerArguments extends GlobalOptions {
  operands: string[];
  /** The operands came after `--`. */
  isCommand?: boolean | undefined;
  sse?: boolean | undefined;
  header?: string[] | undefined;
  env?: string[] | undefined;
}

export interface RequestedServer {
  /** With its secrets still in it, and relative to the project's root. */
  entry: ServerEntry;
  /** Set when the server was named and found in a config file. */
  configured?: Declaration | undefined;
  script?: string | undefined;
}

/** The server that `add` was given: a URL, a command, a configured name or a script. */
export function readRequest(request: ServerArguments, root: string, context: Context): RequestedServer {
  const [first = "", ...args] = request.operands;
  const headers = parsePairs(request.header, ":", "-H 'Name: value'");
  const env = parsePairs(request.env, "=", "--env NAME=value");
  const applyOptions = (entry: ServerEntry): ServerEntry => {
    const inapplicableOption =
      "url" in entry
        ? request.env && "--env is for a command"
        : (request.header || request.sse) && "-H and --sse are for a URL";
    if (inapplicableOption)
      throw new McpinError("invalid_option", `${inapplicableOption}, and this server is not one.`);
    if ("url" in entry)
      return { ...entry, headers: { ...entry.headers, ...headers }, type: request.sse ? "sse" : entry.type };
    return { ...entry, env: { ...entry.env, ...env } };
  };
  const createCommandEntry = (command: string, commandArgs: string[]): ServerEntry =>
    applyOptions(rebaseEntry({ command, args: commandArgs, env: {} }, context.cwd, root));

  if (args.length === 0 && (isUrl(first) || (first.startsWith("${") && !request.isCommand)))
    return { entry: applyOptions({ url: first, headers: {} }) };
  if (isUrl(first))
    throw new McpinError(
      "invalid_option",
      `A URL takes no further arguments, and ${args.length} followed it. Quote any option value that contains a space.`,
    );
  if (request.isCommand) return { entry: createCommandEntry(first, args) };

  const configured = findDeclaration(first, createSearch(request, context));
  if (configured)
    return {
      configured,
      entry: applyOptions(
        "url" in configured.entry ? configured.entry : rebaseEntry(configured.entry, configured.root, root),
      ),
    };
  if (!statSync(resolve(context.cwd, first), { throwIfNoEntry: false })?.isFile()) {
    throw new McpinError(
      "unknown_server",
      `"${first}" is not a URL, a file or a configured server. A URL starts with https://, and a command goes after --, as in: mcpin add -- npx some-server`,
    );
  }
  const interpreter = INTERPRETERS[extname(first)];
  return {
    script: first,
    entry: interpreter
      ? createCommandEntry(interpreter, [first])
      : createCommandEntry(/[\\/]/.test(first) ? first : `./${first}`, []),
  };
}

// A relative path means the directory where it was written, and the server would start in the project's root.
function rebaseEntry(entry: StdioEntry, directory: string, root: string): StdioEntry {
  if (directory === root || (entry.cwd === undefined && ![entry.command, ...entry.args].some(isRelativePath)))
    return entry;
  return { ...entry, cwd: toPortablePath(root, resolve(directory, entry.cwd ?? "")) || undefined };
}

function parsePairs(pairs: readonly string[] = [], separator: string, syntax: string): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const index = pair.indexOf(separator);
      // The text is not repeated, since it may be a secret.
      if (index < 1 || /\s/.test(pair.slice(0, index).trim()))
        throw new McpinError(
          "invalid_option",
          `An option has no name before its "${separator}". Write it as ${syntax}.`,
        );
      return [pair.slice(0, index).trim(), separator === ":" ? pair.slice(index + 1).trim() : pair.slice(index + 1)];
    }),
  );
}
