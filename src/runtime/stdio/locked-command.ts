/// <reference types="node" />
import { setInterval } from "node:timers";
import { describeError, McpinError } from "../errors.ts";
import type { ConnectContext } from "../session/session.ts";
import { getInstallationPath, installLockfile, touchInstallation } from "./installation.ts";
import { findTopLevelPackage, type LockfileContents, matchLockfile } from "./lockfile.ts";
import type { Lockfile, StdioOptions } from "./options.ts";
import type { RunnerCommand } from "./package-runner.ts";
import { listAncestorDirectories, resolveWorkingDirectory } from "./project-root.ts";
import { fs, path } from "./untraced-modules.ts";

const TOUCH_INTERVAL_MS = 24 * 3600_000;
const NODE_SHEBANG = /^#! *\/usr\/bin\/env +node *\r?\n/;

const usedInstallations = new Set<string>();

/** Installs `lockfile` if necessary, and returns `options` with the command that the package runner would have run. */
export async function prepareLockedCommand(
  lockfile: Lockfile,
  options: StdioOptions,
  context: ConnectContext,
): Promise<StdioOptions> {
  const { runner, contents } = matchLockfile(lockfile, options, context.name);
  const installationPath = getInstallationPath(lockfile, options);
  if (!fs.existsSync(installationPath)) {
    const message = `mcpin: Installing the locked packages of "${context.name}" (${contents.packages.length}) with ${runner.manager}...`;
    // The line may contain a spinner.
    if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${message}\n`);
    options.onInstall?.(message);
    await context.suspendTimeout(installLockfile(lockfile, installationPath, { ...context, runner, options }));
  }
  touchInstallation(installationPath);
  if (!usedInstallations.has(installationPath))
    setInterval(touchInstallation, TOUCH_INTERVAL_MS, installationPath).unref();
  usedInstallations.add(installationPath);
  if (runner.manager === "npm") return createNpmCommand(runner, contents, installationPath, options, context.name);
  const binPath = path.join(installationPath, "venv", process.platform === "win32" ? "Scripts" : "bin");
  const command = path.join(binPath, runner.executable as string);
  return { ...options, command, args: runner.args, env: extendPath(options, [binPath], []) };
}

function createNpmCommand(
  runner: RunnerCommand,
  contents: LockfileContents,
  installationPath: string,
  options: StdioOptions,
  server: string,
): StdioOptions {
  const { name, script } = selectExecutable(runner, contents, server);
  const scriptPath = path.join(installationPath, "node_modules", script);
  const cwd = resolveWorkingDirectory(options);
  const binPaths = [installationPath, ...listAncestorDirectories(cwd)].map((directory) =>
    path.join(directory, "node_modules", ".bin"),
  );
  // As with npx, `node` is the first on PATH. `process.execPath` may be Bun or Deno, so its directory comes last.
  const env = {
    INIT_CWD: cwd,
    NODE_COMPILE_CACHE: path.join(installationPath, "compile-cache"),
    ...extendPath(options, binPaths, [path.dirname(process.execPath)]),
  };
  return NODE_SHEBANG.test(readFileStart(scriptPath, installationPath, server))
    ? { ...options, command: "node", args: [scriptPath, ...runner.args], env }
    : { ...options, command: path.join(binPaths[0] as string, name), args: runner.args, env };
}

// npm's rule: the package's only executable, or the one that is named like the package.
function selectExecutable(
  { executable, packages }: RunnerCommand,
  contents: LockfileContents,
  server: string,
): { name: string; script: string } {
  const requestedPackages = Object.keys(packages).flatMap((name) => findTopLevelPackage(contents, name) ?? []);
  const otherPackages = executable === undefined ? [] : contents.packages.filter(({ isTopLevel }) => isTopLevel);
  for (const { name: packageName, executables } of [...requestedPackages, ...otherPackages]) {
    const hasOneScript = new Set(Object.values(executables)).size === 1;
    const name = executable ?? (hasOneScript ? (Object.keys(executables)[0] as string) : path.basename(packageName));
    const script = executables[name];
    if (typeof script === "string") return { name, script: path.join(packageName, script) };
  }
  const names = requestedPackages.flatMap(({ executables }) => Object.keys(executables)).join(", ") || "none";
  throw new McpinError(
    "invalid_config",
    `The command of "${server}" does not select an executable of its packages, which have: ${names}. Write it as: npx --package PACKAGE EXECUTABLE`,
    { server },
  );
}

function extendPath(options: StdioOptions, first: string[], last: string[]): Record<string, string> {
  // The name is `Path` on Windows.
  const findPath = (env: StdioOptions["parentEnv"] = {}): [string, string | undefined] | undefined =>
    Object.entries(env).find(([name]) => name.toUpperCase() === "PATH");
  const [name, value] = findPath(options.env) ?? findPath(options.parentEnv ?? process.env) ?? ["PATH", undefined];
  return { ...options.env, [name]: [...first, ...(value ? [value] : []), ...last].join(path.delimiter) };
}

function readFileStart(file: string, installationPath: string, server: string): string {
  try {
    const descriptor = fs.openSync(file, "r");
    const buffer = Buffer.alloc(64);
    const byteCount = fs.readSync(descriptor, buffer, 0, buffer.length, 0);
    fs.closeSync(descriptor);
    return buffer.toString("utf8", 0, byteCount);
  } catch (error) {
    const message = `The installation of "${server}" is damaged: ${describeError(error)}. Delete ${installationPath}, and try again.`;
    throw new McpinError("install_failed", message, { server, path: installationPath });
  }
}
