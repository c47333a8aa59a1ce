import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { StdioEntry } from "../config/declaration.ts";
import { parseJson } from "../config/formats/parse-json.ts";
import type { RunnerCommand } from "../runtime/stdio/package-runner.ts";
import { listAncestorDirectories } from "../runtime/stdio/project-root.ts";
import { readConfigText } from "../system/read-file.ts";

interface Manifest {
  name?: string;
  version?: string;
  bin?: string | Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** Whether the runner starts the project's own copy of each package, whose version the project's lockfile pins. */
export function usesProjectCopy({ command, cwd = "" }: StdioEntry, root: string, runner: RunnerCommand): boolean {
  // `pnpm dlx`, `yarn dlx` and `uvx` never use it.
  if (runner.manager !== "npm" || /^(?:pnp[mx]|yarn)\b/.test(basename(command))) return false;
  const directories = listAncestorDirectories(resolve(root, cwd));
  const manifests = directories.flatMap((directory) => readManifest(directory) ?? []);
  return Object.entries(runner.packages).every(([name, specifier]) => {
    const range = manifests
      .map((manifest) => ({ ...manifest.devDependencies, ...manifest.dependencies })[name])
      .find(Boolean);
    // The project may also depend on it through another package.
    const installed = directories
      .filter((directory) => existsSync(join(directory, "package.json")))
      .flatMap((directory) => readManifest(join(directory, "node_modules", name)) ?? []);
    if (specifier === "*") {
      const isExecutable = directories.some((directory) => existsSync(join(directory, "node_modules/.bin", name)));
      return range !== undefined || installed.length > 0 || isExecutable || providesExecutable(manifests[0], name);
    }
    // A tag is looked up in the registry, even if the project has a copy.
    if (/^[a-z]/i.test(specifier)) return false;
    return specifier === range || specifier === installed[0]?.version;
  });
}

function providesExecutable({ name: packageName, bin = {} }: Manifest = {}, name: string): boolean {
  return typeof bin === "string" ? basename(packageName ?? "") === name : Object.hasOwn(bin, name);
}

function readManifest(directory: string): Manifest | undefined {
  const path = join(directory, "package.json");
  const text = readConfigText(path);
  return text === undefined ? undefined : (parseJson(text, path) as Manifest);
}
