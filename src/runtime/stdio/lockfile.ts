import { isJsonObject } from "../core/json.ts";
import { describeError, McpinError } from "../errors.ts";
import type { Lockfile, StdioOptions } from "./options.ts";
import { parseRunnerCommand, type RunnerCommand } from "./package-runner.ts";

/** An entry of `packages` in a `package-lock.json`. */
export interface NpmEntry {
  name?: string;
  version?: string;
  resolved?: string;
  integrity?: string;
  inBundle?: boolean;
  hasInstallScript?: boolean;
  bin?: Record<string, string>;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

export interface LockedPackage {
  name: string;
  version: string;
  /** The integrity hashes. A package that is bundled in another one's archive has none. */
  hashes: string[];
  hasInstallScript: boolean;
  /** Whether the package is not in a subdirectory of another one. */
  isTopLevel: boolean;
  /** The path of each executable, relative to the package, by name. Python lockfiles do not record them. */
  executables: Record<string, string>;
}

export interface LockfileContents {
  /** The `packages` of the command that was resolved. */
  requested: Record<string, string>;
  /** The request for a Python interpreter, as `uv venv --python` takes it. */
  python: string | undefined;
  packages: LockedPackage[];
}

/** Starts the first line of a `requirements.txt`. The `requested` and `python` fields follow it, as JSON. */
export const PYTHON_HEADER = "# Resolved by mcpin for ";

const NODE_MODULES = "node_modules/";

/** Parses a lockfile. Throws if it is malformed, or has a package that is not a registry release with an integrity hash. */
export function parseLockfile({ manager, text }: Lockfile): LockfileContents {
  const contents = manager === "npm" ? parseNpmLockfile(text) : parsePythonLockfile(text);
  const { requested, python = "", packages } = contents;
  if (!hasStringValues(requested) || typeof python !== "string")
    throw new Error("each requested version must be a string");
  const index = packages.findIndex(
    ({ name, version, executables }) => !hasStringValues({ name, version }) || !hasStringValues(executables),
  );
  if (index >= 0) throw new Error(`the name, version and executables of package ${index + 1} must be strings`);
  return contents;
}

/** Like `parseLockfile`, but throws `corrupt_file` with the next step. */
export function readLockfileContents(lockfile: Lockfile, server: string): LockfileContents {
  try {
    return parseLockfile(lockfile);
  } catch (error) {
    const message = `The package lock of "${server}" is invalid: ${describeError(error)}. Restore it from version control, or run \`mcpin update --latest\`.`;
    throw new McpinError("corrupt_file", message, { server });
  }
}

/** Parses a server's command and lockfile. Throws `lock_mismatch` unless the lockfile was resolved for that command. */
export function matchLockfile(
  lockfile: Lockfile,
  { command, args }: Pick<StdioOptions, "command" | "args">,
  server: string,
): { runner: RunnerCommand; contents: LockfileContents } {
  const contents = readLockfileContents(lockfile, server);
  const runner = parseRunnerCommand(command, args);
  const mismatch =
    runner?.manager === lockfile.manager
      ? findLockfileMismatch(runner, contents)
      : `it is not a package runner for ${lockfile.manager} packages`;
  if (runner && !mismatch) return { runner, contents };
  throw new McpinError(
    "lock_mismatch",
    `The command of "${server}" does not match its package lock, so it was not started: ${mismatch}. Revert the command, or change it in mcpin.json and run \`mcpin update\`.`,
    { server },
  );
}

/** Describes what `runner` requests that `contents` was not resolved for, if anything. */
export function findLockfileMismatch(runner: RunnerCommand, contents: LockfileContents): string | undefined {
  if (runner.unsupported !== undefined) return `it has the argument "${runner.unsupported}"`;
  if (runner.python !== undefined && runner.python !== contents.python) return `it requests Python ${runner.python}`;
  const omitted = Object.keys(contents.requested).find((name) => runner.packages[name] === undefined);
  for (const [name, specifier] of Object.entries(runner.packages)) {
    const lockedVersion = findTopLevelPackage(contents, name)?.version;
    if (contents.requested[name] === undefined) return `it requests ${name}, which is not locked`;
    if (![contents.requested[name], lockedVersion, "*", "latest"].includes(specifier))
      return `it requests ${name} ${specifier}, and ${lockedVersion} is locked`;
  }
  return omitted && `it does not request ${omitted}`;
}

export function findTopLevelPackage({ packages }: LockfileContents, name: string): LockedPackage | undefined {
  const normalizedName = name
    .replace(/\[.*/, "")
    .replace(/[-_.]+/g, "-")
    .toLowerCase();
  const findByName = (candidateName: string): LockedPackage | undefined =>
    packages.find((candidate) => candidate.isTopLevel && candidate.name === candidateName);
  return findByName(name) ?? findByName(normalizedName);
}

function parseNpmLockfile(text: string): LockfileContents {
  const { "": root, ...entries } = (JSON.parse(text) as { packages: Record<string, NpmEntry> }).packages;
  if (!root?.dependencies) throw new Error('`packages[""].dependencies` is missing');
  const packages = Object.entries(entries).map(([location, entry]): LockedPackage => {
    const nameIndex = location.lastIndexOf(NODE_MODULES);
    const name = entry.name ?? location.slice(nameIndex + NODE_MODULES.length);
    if (!entry.version || entry.resolved || !(entry.integrity || entry.inBundle)) throw createUnverifiedError(name);
    return {
      name,
      version: entry.version,
      hashes: entry.integrity?.split(" ") ?? [],
      hasInstallScript: entry.hasInstallScript === true,
      isTopLevel: nameIndex === 0,
      executables: entry.bin ?? {},
    };
  });
  return { requested: root.dependencies, python: undefined, packages };
}

function parsePythonLockfile(text: string): LockfileContents {
  const [header = "", ...lines] = text.replace(/\\\n/g, " ").split("\n");
  if (!header.startsWith(PYTHON_HEADER)) throw new Error(`line 1 must start with "${PYTHON_HEADER}"`);
  const { requested, python } = JSON.parse(header.slice(PYTHON_HEADER.length)) as LockfileContents;
  const packages = lines
    .filter((line) => !/^\s*(?:#|$)/.test(line))
    .map((line): LockedPackage => {
      const [, name, version] = /^([\w.-]+)==(\S+)/.exec(line) ?? [];
      const hashes = line.match(/\bsha\d+:[\da-f]+/g);
      if (!name || !version || !hashes) throw createUnverifiedError(/^[\w.-]*/.exec(line)?.[0] ?? "");
      return { name, version, hashes, hasInstallScript: false, isTopLevel: true, executables: {} };
    });
  return { requested: { ...requested }, python, packages };
}

function hasStringValues(value: unknown): boolean {
  return isJsonObject(value) && Object.values(value).every((member) => typeof member === "string");
}

function createUnverifiedError(name: string): Error {
  return new Error(`the package "${name}" is not a registry release with an integrity hash`);
}
