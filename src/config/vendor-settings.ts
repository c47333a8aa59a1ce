import { isAbsolute } from "node:path";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";

export const RUNTIME_MODES = ["package", "copy"] as const;

/** Whether generated code imports `mcpin/runtime/*`, or a copy of it in the project. */
export type RuntimeMode = (typeof RUNTIME_MODES)[number];

/** Where and how a server is vendored. Both paths use forward slashes. */
export interface VendorSettings {
  /** The output directory that holds the servers' directories, relative to the project's root. */
  out: string;
  /** The server's directory, relative to `out`. */
  folder: string;
  lockOnly?: boolean | undefined;
  /** `false` runs a package runner's command as it is written, without a package lock. */
  packageLock?: false | undefined;
  /** Default: `copy`. */
  runtime?: RuntimeMode | undefined;
  /** The config file that `add` copied the entry from, relative to the project's root. */
  source?: string | undefined;
}

/** Reads the `vendor` field of an entry. `location` names the server and its file, for messages. */
export function readVendorSettings(raw: unknown, location: string): VendorSettings | undefined {
  if (raw === undefined) return undefined;
  const vendor: JsonObject = isJsonObject(raw) ? raw : {};
  const { out, folder: directory, lockOnly, packageLock, runtime, source } = vendor;
  if (typeof out !== "string" || typeof directory !== "string" || !isSubdirectory(directory)) {
    throw new McpinError(
      "invalid_config",
      `${location}: "vendor.out" must be a path such as "mcps", and "vendor.folder" a directory inside it.`,
    );
  }
  const mode = RUNTIME_MODES.find((candidate) => candidate === runtime);
  if (runtime !== undefined && !mode) {
    throw new McpinError(
      "invalid_config",
      `${location}: "vendor.runtime" must be "package" or "copy", got ${JSON.stringify(runtime)}.`,
    );
  }
  if (source !== undefined && typeof source !== "string")
    throw new McpinError("invalid_config", `${location}: "vendor.source" must be the path of a config file.`);
  if (packageLock !== undefined && typeof packageLock !== "boolean")
    throw new McpinError(
      "invalid_config",
      `${location}: "vendor.packageLock" must be true or false, got ${JSON.stringify(packageLock)}.`,
    );
  return {
    out,
    folder: directory,
    lockOnly: lockOnly === true || undefined,
    packageLock: packageLock === false ? false : undefined,
    runtime: mode,
    source,
  };
}

function isSubdirectory(path: string): boolean {
  return !isAbsolute(path) && path.split(/[\\/]/).every((segment) => !/^\.{0,2}$/.test(segment));
}
