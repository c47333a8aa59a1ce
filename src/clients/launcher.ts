import { dirname, join, posix, relative, sep } from "node:path";
import type { Search } from "../config/config-sources.ts";
import { PROJECT_FILE } from "../config/file-names.ts";
import { parseJson } from "../config/formats/parse-json.ts";
import { McpinError } from "../runtime/errors.ts";
import { listAncestorDirectories } from "../runtime/stdio/project-root.ts";
import { getMcpinHome } from "../system/home.ts";
import { getPackageFilePath } from "../system/package-files.ts";
import { readText } from "../system/read-file.ts";
import type { Scope } from "./scopes.ts";

const EXECUTABLE = "dist/bin/mcpin.cjs";
// Node resolves this from any subdirectory of the project and, unlike `npx`, never downloads a package.
const REQUIRE_EXECUTABLE = "require('mcpin/cli')";

/** How a client starts `mcpin serve`. The names of the servers follow `argv`. */
export interface Launcher {
  argv: string[];
  env: Record<string, string>;
}

/** Throws `unsupported_project` if the scope has no lasting installation of mcpin. */
export function createLauncher(scope: Scope, search: Search): Launcher {
  if (scope.kind !== "project") return createUserLauncher(scope, search);
  const installation = findInstallation(scope.root);
  if (!scope.client.variables?.hasWorkspaceFolder)
    return { argv: ["node", "-e", REQUIRE_EXECUTABLE, "mcpin", "serve"], env: {} };
  // An editor may start a server outside the workspace.
  const formatPath = (directory: string, file: string): string =>
    `\${workspaceFolder}/${posix.join(...relative(scope.root, directory).split(sep), file)}`;
  const projectFile = formatPath(dirname(scope.projectFile), PROJECT_FILE);
  return { argv: ["node", formatPath(installation, EXECUTABLE), "serve", "-c", projectFile], env: {} };
}

/** Parses a command that a launcher began. Returns `undefined` for any other command. */
export function parseServeArgv(argv: readonly unknown[]): { config: string | undefined; names: string[] } | undefined {
  const args = argv.slice(1).map(String);
  const serveIndex = args[1] === REQUIRE_EXECUTABLE ? 3 : args[0]?.replaceAll("\\", "/").endsWith(EXECUTABLE) ? 1 : -1;
  if (args[serveIndex] !== "serve") return undefined;
  const serveArgs = args.slice(serveIndex + 1);
  const isConfigOption = (index: number): boolean => serveArgs[index] === "-c" || serveArgs[index] === "--config";
  return {
    config: serveArgs.find((_, index) => isConfigOption(index - 1)),
    names: serveArgs.filter((arg, index) => !arg.startsWith("-") && !isConfigOption(index - 1)),
  };
}

// A desktop application has neither the shell's PATH nor its variables.
function createUserLauncher({ projectFile }: Scope, { env, cwd }: Search): Launcher {
  const executable = getPackageFilePath(EXECUTABLE);
  if (/[\\/](?:_npx|dlx|bunx-[^\\/]*)[\\/]/.test(executable))
    throw new McpinError(
      "unsupported_project",
      `This mcpin runs from a package runner's cache, which may be deleted: ${executable}. Install mcpin globally, and run that installation.`,
    );
  return {
    argv: [process.execPath, executable, "serve", "-c", projectFile],
    env: env["MCPIN_HOME"] ? { MCPIN_HOME: getMcpinHome(env, cwd) } : {},
  };
}

function findInstallation(root: string): string {
  for (const directory of listAncestorDirectories(root)) {
    const manifestPath = join(directory, "node_modules", "mcpin", "package.json");
    const text = readText(manifestPath);
    if (text === undefined) continue;
    const manifest = parseJson(text, manifestPath) as { exports?: Record<string, unknown> };
    if (manifest.exports?.["./cli"]) return dirname(manifestPath);
    throw new McpinError("unsupported_project", `The mcpin in ${dirname(manifestPath)} has no \`serve\`. Upgrade it.`);
  }
  throw new McpinError(
    "unsupported_project",
    `mcpin is not installed in ${root}, and a project's entries run the project's own installation. Add mcpin to its devDependencies and install it.`,
    { path: root },
  );
}
