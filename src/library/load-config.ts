import { resolve } from "node:path";
import { type AllDeclarations, findAllDeclarations, type Search } from "../config/find-server.ts";

export interface ConfigOptions {
  /** The directory where the config search starts, and the base of relative paths. Default: the working directory. */
  cwd?: string | undefined;
  /** The only config file to read, as `-c` names it. */
  config?: string | undefined;
  /** The source of variables, the home directory and a server's base environment. Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

/**
 * Finds the servers that the CLI would find, with their variables unexpanded. It starts nothing.
 *
 * @param options The working directory, config file and environment of the search.
 * @returns The valid `declarations`, and in `problems` an error for each invalid entry or file.
 * @throws {McpinError} `usage` if `options.config` names a file that cannot be read.
 */
export function loadConfig(options: ConfigOptions = {}): AllDeclarations {
  return findAllDeclarations(createSearch(options));
}

export function createSearch({ cwd = "", config, env = process.env }: ConfigOptions): Search {
  return { cwd: resolve(cwd), config, env };
}
