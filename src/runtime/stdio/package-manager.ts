/// <reference types="node" />
import { homedir } from "node:os";
import { McpinError } from "../errors.ts";
import type { ConnectContext } from "../session/session.ts";
import { listNpmrcVariables, readNpmrc, readProjectNpmrc } from "./npmrc.ts";
import type { StdioOptions } from "./options.ts";
import type { RunnerCommand } from "./package-runner.ts";
import { listProcessGroups } from "./process-groups.ts";
import { guardProcessTree, terminateProcessGroups } from "./process-tree.ts";
import { resolveWorkingDirectory } from "./project-root.ts";
import { describeSpawnError, spawnServer } from "./spawn-server.ts";
import { fs, path } from "./untraced-modules.ts";

const PACKAGE_MANAGER_TIMEOUT_MS = 600_000;
const REPORTED_OUTPUT_LENGTH = 2000;
const SETTING_VARIABLE = { npm: /^npm_config_/i, uv: /^(?:UV_|NETRC$)/ };

/** These override the user's settings, so that a lockfile describes the same tree on every machine. */
export const NPM_LAYOUT_ARGS: string[] = [
  "--global=false --location=user --dry-run=false --force=false --package-lock --lockfile-version=3",
  "--install-strategy=hoisted --legacy-peer-deps=false --strict-peer-deps=false --include=optional --include=peer",
  "--bin-links --json=false --loglevel=error --no-audit --no-fund --no-update-notifier",
].flatMap((group) => group.split(" "));

/** The server for which a package manager runs. */
export interface PackageContext extends Pick<ConnectContext, "name" | "signal" | "redact"> {
  runner: RunnerCommand;
  options: StdioOptions;
}

/** Runs npm or uv in `directory`, with the user's settings. Throws `install_failed` unless it exits with 0. */
export async function runPackageManager(args: string[], directory: string, context: PackageContext): Promise<void> {
  const { name, runner, options, redact } = context;
  const npmrcPath = path.join(directory, ".npmrc");
  const { env, npmrc } = collectSettings(context);
  try {
    if (npmrc) fs.writeFileSync(npmrcPath, npmrc, { mode: 0o600 });
    const { failure, output } = await runProcess(
      { ...options, command: runner.managerPath, args, env },
      directory,
      context.signal,
    );
    if (failure === undefined) return;
    const tail = redact(output).slice(-REPORTED_OUTPUT_LENGTH).trim();
    throw new McpinError(
      "install_failed",
      `Could not get the packages of the MCP server "${name}", so it was not started: ${runner.manager} ${failure}.${tail && `\nIts last output:\n${tail}`}`,
      { server: name },
    );
  } finally {
    // It may contain a credential.
    fs.rmSync(npmrcPath, { force: true });
  }
}

/** The arguments with which the package manager revalidates its cached registry metadata. */
export function listRefreshArgs(context: PackageContext): string[] {
  const { manager, managerArgs } = context.runner;
  if (manager === "npm") return ["--prefer-online", "--prefer-offline=false"];
  // uv rejects --refresh in offline mode.
  const isOffline = /^(?:1|y|yes|t|true|on)$/i.test(collectSettings(context).env["UV_OFFLINE"] ?? "");
  return isOffline || managerArgs.includes("--offline") ? [] : ["--refresh"];
}

// Install scripts inherit the environment, so it has only the server's variables and those that configure the manager.
function collectSettings({ runner, options }: PackageContext): { env: Record<string, string>; npmrc: string } {
  const parentEnv = options.parentEnv ?? process.env;
  const selectVariables = (isSelected: (name: string) => boolean): Record<string, string> =>
    Object.fromEntries(
      Object.entries(parentEnv).flatMap(([name, value]) => (value && isSelected(name) ? [[name, value]] : [])),
    );
  const env = { ...selectVariables((name) => SETTING_VARIABLE[runner.manager].test(name)), ...options.env };
  if (runner.manager === "uv") return { env, npmrc: "" };

  let npmrc = readProjectNpmrc(resolveWorkingDirectory(options));
  let userConfigPath = path.join(parentEnv["HOME"] || homedir(), ".npmrc");
  for (const [name, value] of Object.entries(env)) {
    if (/^npm_config_userconfig$/i.test(name)) userConfigPath = value;
    if (!/^npm_config_allow[-_]scripts$/i.test(name)) continue;
    // npx accepts this setting as a variable, and `npm ci` only in a file.
    npmrc += `\nallow-scripts=${value}\n`;
    delete env[name];
  }
  const referencedNames = listNpmrcVariables(npmrc + readNpmrc(userConfigPath));
  return { env: { ...selectVariables((name) => referencedNames.includes(name)), ...env }, npmrc };
}

async function runProcess(
  options: StdioOptions,
  directory: string,
  signal: AbortSignal,
): Promise<{ failure: string | undefined; output: string }> {
  signal.throwIfAborted();
  const child = spawnServer(options, directory);
  let output = "";
  let failure: string | undefined;
  for (const pipe of [child.stdout, child.stderr]) {
    pipe.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-16 * REPORTED_OUTPUT_LENGTH);
    });
  }
  const closed = new Promise<void>((resolve) => {
    child.on("error", (error) => {
      failure ??= `could not be spawned: ${describeSpawnError(error, options.command, directory)}. Install it, or run \`mcpin install\` where it is available`;
      resolve();
    });
    child.on("close", (code, exitSignal) => {
      if (code !== 0) failure ??= exitSignal ? `was terminated by ${exitSignal}` : `exited with code ${code}`;
      resolve();
    });
  });
  const stop = (): Promise<void> => terminateProcessGroups(listProcessGroups(child), closed);
  const releaseGuard = child.pid === undefined ? undefined : guardProcessTree(child, stop);
  // The guard's watchdog inherits stdin, which must still be open then.
  child.stdin.end();
  const timer = setTimeout(() => {
    failure = `did not finish within ${PACKAGE_MANAGER_TIMEOUT_MS / 1000} s`;
    void stop();
  }, PACKAGE_MANAGER_TIMEOUT_MS);
  signal.addEventListener("abort", stop);
  await closed;
  signal.removeEventListener("abort", stop);
  clearTimeout(timer);
  releaseGuard?.();
  signal.throwIfAborted();
  return { failure, output };
}
