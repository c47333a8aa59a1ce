import { dirname, join, resolve } from "node:path";
import { type ConfigFile, readConfigFile } from "../config/config-file.ts";
import { getUserProjectFile, type Search } from "../config/config-sources.ts";
import type { Declaration } from "../config/declaration.ts";
import { LOCK_FILE, PROJECT_FILE } from "../config/file-names.ts";
import { getVendorDirectory, type VendoredDeclaration } from "../config/project.ts";
import { readEntry } from "../config/read-entry.ts";
import { compareServers, describeDifference } from "../config/same-server.ts";
import { readVendorSettings } from "../config/vendor-settings.ts";
import { isJsonObject } from "../runtime/core/json.ts";
import { copyError, McpinError } from "../runtime/errors.ts";
import { listAncestorDirectories } from "../runtime/stdio/project-root.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import { type Lock, readLock } from "./lock.ts";
import { findSkillLock, readCachedLock } from "./skill-lock.ts";

/** A lock, and the entry of mcpin.json or of a skill that owns it. The entry's policy follows the lock. */
interface Pin {
  declaration: Declaration;
  lock: Lock;
}

export interface LockSelection {
  /** The effective lock. */
  lock: Lock | undefined;
  pins: Pin[];
}

const pinsByProject = new WeakMap<ConfigFile, Declaration[]>();
const intersections = new WeakMap<Lock, WeakMap<Lock, Lock>>();

/**
 * The effective lock of a declaration, with the entries that own it: its own lock, its skill's, or that of the same
 * server in an enclosing project or at user scope. If several apply, only the tools that all of them pin remain.
 * It requires no variable. Throws `usage` if a lock may apply and cannot be read or trusted, or if the declaration
 * runs a pinned server with other arguments.
 */
export function resolvePins(declaration: Declaration, search: Search): LockSelection {
  if (declaration.entry.lock === false && !declaration.vendor) return { lock: undefined, pins: [] };
  const pins = declaration.vendor ? [readVendoredPin(declaration)] : findPins(declaration, search);
  return { lock: pins.length > 0 ? pins.map(({ lock }) => lock).reduce(intersectLocks) : undefined, pins };
}

/** The entries of an enclosing mcpin.json whose vendor directory is `lockDirectory`. */
export function findLockOwners(lockDirectory: string): Declaration[] {
  return listAncestorDirectories(lockDirectory).flatMap((directory) => {
    const project = readConfigFile(join(directory, PROJECT_FILE));
    if (!project) return [];
    if (project.error) throw project.error;
    return [...project.entries].flatMap(([name, rawEntry]) => {
      const vendor =
        isJsonObject(rawEntry) && readVendorSettings(rawEntry["vendor"], `The server "${name}" in ${project.path}`);
      if (!vendor || resolve(directory, vendor.out, vendor.folder) !== lockDirectory) return [];
      assertTrustedOwner(project.path);
      return project.declare(name, directory);
    });
  });
}

function readVendoredPin(declaration: Declaration): Pin {
  const path = join(getVendorDirectory(declaration as VendoredDeclaration), LOCK_FILE);
  assertTrustedOwner(path, declaration.file);
  // `readLock` throws the error for a missing file.
  return { declaration, lock: readCachedLock(path) ?? readLock(path) };
}

function findPins(declaration: Declaration, search: Search): Pin[] {
  const { same, variants } = findProjectOwners(declaration, search);
  const skill = findSkillLock(declaration, search);
  const skillPins = skill?.applies ? [{ declaration, lock: skill.lock }] : [];
  if (same.length > 0) return [...same.map(readVendoredPin), ...skillPins];
  // A skill's own lock pins it, but cannot lift the restrictions that the project puts on the same program.
  if (skill?.relation === "same") return [...variants.map(readVendoredPin), ...skillPins];
  const pinned = variants[0] ?? (skill?.relation === "variant" && !skill.applies ? skill.pinned : undefined);
  if (!pinned) return skillPins;
  const { name, file } = declaration;
  throw new McpinError(
    "lock_mismatch",
    `The server "${name}"${file ? ` in ${file}` : ""} is the server that ${pinned.file} pins as "${pinned.name}", but it ${describeDifference(pinned, declaration, search.env)}. Use the pinned arguments, or ask the project's owner to pin this declaration too.`,
    { server: name, path: pinned.file },
  );
}

/** The entries of the nearest project that pins the declaration, or else those that pin it with other arguments. */
function findProjectOwners(declaration: Declaration, search: Search): { same: Declaration[]; variants: Declaration[] } {
  const variants: Declaration[] = [];
  const directories = [declaration.root, search.cwd].flatMap(listAncestorDirectories);
  for (const directory of new Set([...directories, dirname(getUserProjectFile(search))])) {
    const project = readConfigFile(join(directory, PROJECT_FILE));
    if (!project) continue;
    if (project.error) throw copyError(project.error, `${project.error.message} It may pin "${declaration.name}".`);
    const { same = [], variant = [] } = Object.groupBy(listPinnedDeclarations(project, directory), (pin) =>
      compareServers(pin, declaration, search.env),
    );
    const matches = same.length > 0 ? same : variant;
    if (matches.length === 0) continue;
    assertTrustedOwner(project.path, declaration.file);
    const sameName = matches.filter(({ name }) => name === declaration.name);
    const owners = (sameName.length > 0 ? sameName : matches).map(({ name }) => project.declare(name, directory));
    if (same.length > 0) return { same: owners, variants: [] };
    variants.push(...owners);
  }
  return { same: [], variants };
}

// Only the fields that identify the server are read, so that an error in another field cannot unpin it.
function listPinnedDeclarations(project: ConfigFile, root: string): Declaration[] {
  return pinsByProject.getOrInsertComputed(project, () =>
    [...project.entries].flatMap(([name, rawEntry]) => {
      if (!isJsonObject(rawEntry) || rawEntry["vendor"] === undefined) return [];
      const { url, serverUrl, httpUrl, command, args, cwd } = rawEntry;
      const identity = { url, serverUrl, httpUrl, command, args, cwd };
      return [
        { name, root, file: project.path, entry: readEntry(identity, `The server "${name}" in ${project.path}`) },
      ];
    }),
  );
}

// The result is memoized, because data derived from a lock is cached by object identity.
function intersectLocks(first: Lock, second: Lock): Lock {
  return intersections
    .getOrInsertComputed(first, () => new WeakMap())
    .getOrInsertComputed(second, () => {
      const names = new Set(second.tools.map(({ definition }) => definition.name));
      return { ...first, tools: first.tools.filter(({ definition }) => names.has(definition.name)) };
    });
}
