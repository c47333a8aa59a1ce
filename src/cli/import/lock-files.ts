import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { getUserProjectFile, type Search } from "../../config/config-sources.ts";
import { describeError, McpinError } from "../../runtime/errors.ts";
import { lockProjects } from "../vendoring/project-lock.ts";

/** Locks `projectFiles`, and the user's `mcpin.json`, whose lock also guards the backups. */
export function lockUserAndProjects(projectFiles: readonly string[], search: Search): Promise<Disposable> {
  const userFile = getUserProjectFile(search);
  const path = dirname(userFile);
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new McpinError("write_failed", `Could not create ${path}: ${describeError(error)}`, { path });
  }
  return lockProjects([...new Set([userFile, ...projectFiles])]);
}
