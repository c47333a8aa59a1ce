/// <reference types="node" />
import { fileURLToPath } from "node:url";
import { McpinError } from "../errors.ts";
import type { StdioOptions } from "./options.ts";
import { fs, path } from "./untraced-modules.ts";

/** Lists `directory` and its ancestors, nearest first. */
export function listAncestorDirectories(directory: string): string[] {
  const parent = path.dirname(directory);
  return parent === directory ? [directory] : [directory, ...listAncestorDirectories(parent)];
}

/** Resolves a server's `cwd` against the project root. */
export function resolveWorkingDirectory(options: StdioOptions): string {
  const { cwd = "" } = options;
  return path.isAbsolute(cwd) ? cwd : path.join(findProjectRoot(options), cwd);
}

function findProjectRoot({ command, args = [], cwd, projectFile }: StdioOptions): string {
  const configuredRoot = process.env["MCPIN_ROOT"];
  if (configuredRoot) return path.resolve(configuredRoot);
  const filePath = projectFile?.startsWith("file:") ? fileURLToPath(projectFile) : projectFile;
  // A bundle may be outside the project, so the working directory is searched next.
  const candidates = [...(filePath ? [filePath] : []), "."].flatMap((start) =>
    listAncestorDirectories(path.resolve(start)),
  );
  const root = candidates.find((directory) => fs.existsSync(path.join(directory, "mcpin.json")));
  if (root) return root;
  const relativePath = cwd ?? [command, ...args].find(isRelativePath);
  if (relativePath === undefined) return path.resolve();
  throw new McpinError(
    "missing_file",
    `The server's declaration contains the relative path "${relativePath}", but no mcpin.json marks the project root. Set MCPIN_ROOT to that directory.`,
    { path: relativePath, variable: "MCPIN_ROOT" },
  );
}

export function isRelativePath(argument: string): boolean {
  const value = argument.replace(/^--?[\w-]+=/, "");
  if (path.isAbsolute(value) || value.startsWith("@") || value.includes(":")) return false;
  return /^\.\.?$|[\\/]|\.(?:[cm]?[jt]s|py|rb|sh|jar|json|toml|ya?ml|db|sqlite)$/.test(value);
}
