import { resolve } from "node:path";
import { readConfigFile } from "../../config/config-file.ts";
import { getUserProjectFile, type Search } from "../../config/config-sources.ts";
import { findProjectFile } from "../../config/project.ts";
import { isDisabled } from "../../config/read-entry.ts";
import { isJsonObject } from "../../runtime/core/json.ts";

/** The file whose pinned servers are served by default: the one given with `-c`, the project's, or the user's. */
export function findServedFile(search: Search): string {
  if (search.config !== undefined) return resolve(search.cwd, search.config);
  return findProjectFile(search.cwd) ?? getUserProjectFile(search);
}

/** The names of the enabled servers that `path` pins. Throws if the file cannot be parsed. */
export function listPinnedNames(path: string): string[] {
  const file = readConfigFile(path);
  if (file?.error) throw file.error;
  return [...(file?.entries ?? [])]
    .filter(([, entry]) => isJsonObject(entry) && entry["vendor"] !== undefined && !isDisabled(entry))
    .map(([name]) => name);
}
