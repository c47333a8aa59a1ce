/// <reference types="node" />
import { createHash, randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { describeError, isMcpinError, McpinError } from "../errors.ts";
import { acquireFileLock } from "./file-lock.ts";
import { type NpmEntry, parseLockfile } from "./lockfile.ts";
import type { Lockfile, StdioOptions } from "./options.ts";
import { listRefreshArgs, NPM_LAYOUT_ARGS, type PackageContext, runPackageManager } from "./package-manager.ts";
import { fs, path } from "./untraced-modules.ts";

const MAX_UNUSED_MS = 30 * 24 * 3600_000;
const INSTALLATION_NAME = /^[\da-f]{32}-\w+-\w+(?:\.partial-[\da-f-]+)?$/;
// A range starts with a digit, an operator or a wildcard. An alias has a colon.
const DIST_TAG = /^(?!v\d|x(?:\.|$))[a-z][\w.-]*$/i;
// The errors of npm and of uv for a version that the registry's metadata does not list.
const UNKNOWN_VERSION = /\bETARGET\b|No solution found/;

/** The directory in which `lockfile` is, or would be, installed. It exists only when the installation is complete. */
export function getInstallationPath({ text }: Lockfile, options: StdioOptions): string {
  const env = options.parentEnv ?? process.env;
  const home = env["MCPIN_HOME"] || path.join(env["HOME"] || homedir(), ".mcpin");
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 32);
  return path.resolve(
    env["MCPIN_PACKAGES_DIR"] || path.join(home, "packages"),
    `${hash}-${process.platform}-${process.arch}`,
  );
}

/** Installs `lockfile` at `installationPath`, unless another process does so first. Throws `install_failed`. */
export async function installLockfile(
  lockfile: Lockfile,
  installationPath: string,
  context: PackageContext,
): Promise<void> {
  const { name, options, signal } = context;
  const parentPath = path.dirname(installationPath);
  // Each attempt has its own directory, because the package manager of a killed attempt may still be writing.
  const partialPath = `${installationPath}.partial-${randomUUID()}`;
  try {
    // mcpin's home is private. A directory for a container image must be readable by the image's user.
    const isPrivate = !(options.parentEnv ?? process.env)["MCPIN_PACKAGES_DIR"];
    fs.mkdirSync(parentPath, { recursive: true, mode: isPrivate ? 0o700 : 0o755 });
    const releaseLock = await acquireFileLock(installationPath, undefined, signal);
    try {
      if (fs.existsSync(installationPath)) return;
      fs.mkdirSync(partialPath);
      await (lockfile.manager === "npm" ? installWithNpm : installWithUv)(lockfile, partialPath, context);
      fs.renameSync(partialPath, installationPath);
    } finally {
      releaseLock();
      await fs.promises.rm(partialPath, { recursive: true, force: true });
    }
  } catch (error) {
    // A process that considered this one's lock stale may have completed the installation.
    if (fs.existsSync(installationPath)) return;
    if (isMcpinError(error)) throw error;
    throw new McpinError(
      "install_failed",
      `Could not install the packages of the MCP server "${name}" in ${parentPath}: ${describeError(error)}. Set MCPIN_PACKAGES_DIR to a writable directory, or to one that \`mcpin install\` has prepared.`,
      { server: name, path: parentPath },
    );
  }
  await pruneInstallations(installationPath);
}

/** Records that an installation is in use, which keeps it from being pruned. */
export function touchInstallation(installationPath: string): void {
  try {
    fs.utimesSync(installationPath, new Date(), new Date());
  } catch {
    // A read-only directory cannot be pruned either.
  }
}

/** Removes the installations beside `currentPath` that were not used for 30 days, and its own interrupted attempts. */
export async function pruneInstallations(currentPath: string): Promise<void> {
  const parentPath = path.dirname(currentPath);
  for (const name of fs.readdirSync(parentPath).filter((entry) => INSTALLATION_NAME.test(entry))) {
    const directory = path.join(parentPath, name);
    try {
      const isUnused = directory !== currentPath && Date.now() - fs.statSync(directory).mtimeMs > MAX_UNUSED_MS;
      if (!isUnused && !directory.startsWith(`${currentPath}.`)) continue;
      // An interrupted removal must not leave a directory that counts as complete.
      const partialPath = `${directory.replace(/\.partial-[\da-f-]+$/, "")}.partial-${randomUUID()}`;
      fs.renameSync(directory, partialPath);
      await fs.promises.rm(partialPath, { recursive: true, force: true });
    } catch {
      // It is read-only, or another process removed it.
    }
  }
}

async function installWithNpm({ text }: Lockfile, directory: string, context: PackageContext): Promise<void> {
  const lock = JSON.parse(text) as { packages: Record<string, NpmEntry> };
  // Without a `resolved` URL, npm would resolve a tag such as `latest` again, and discard the locked hash.
  for (const { dependencies, optionalDependencies, peerDependencies } of Object.values(lock.packages)) {
    for (const ranges of [dependencies ?? {}, optionalDependencies ?? {}, peerDependencies ?? {}]) {
      for (const [name, range] of Object.entries(ranges)) if (DIST_TAG.test(range)) ranges[name] = "*";
    }
  }
  // The root gets no other field, so that an edited lockfile cannot add a script.
  const manifest = { private: true, dependencies: lock.packages[""]?.dependencies };
  fs.writeFileSync(path.join(directory, "package.json"), JSON.stringify(manifest));
  fs.writeFileSync(path.join(directory, "package-lock.json"), JSON.stringify(lock));
  const args = ["ci", "--package-lock-only=false", "--workspaces=false", ...NPM_LAYOUT_ARGS];
  await runInstallCommand([...args, ...context.runner.managerArgs], directory, context);
}

// A source distribution would be built with dependencies that no hash covers, so only wheels are installed.
async function installWithUv(lockfile: Lockfile, directory: string, context: PackageContext): Promise<void> {
  const { python } = parseLockfile(lockfile);
  fs.writeFileSync(path.join(directory, "requirements.txt"), lockfile.text);
  await runPackageManager(["venv", "--no-project", "--relocatable", `--python=${python}`, "venv"], directory, context);
  const args = ["pip", "sync", "--python=venv", "--require-hashes", "--no-build", "--compile-bytecode"];
  const indexArgs = context.runner.managerArgs.filter((argument) => !argument.startsWith("--prerelease"));
  await runInstallCommand([...args, ...indexArgs, "requirements.txt"], directory, context);
}

// Cached metadata may predate a locked version. The first attempt uses it, so that a warm cache needs no registry.
async function runInstallCommand(args: string[], directory: string, context: PackageContext): Promise<void> {
  try {
    await runPackageManager(args, directory, context);
  } catch (error) {
    if (!UNKNOWN_VERSION.test(describeError(error))) throw error;
    await runPackageManager([...args, ...listRefreshArgs(context)], directory, context);
  }
}
