/// <reference types="node" />
import { homedir } from "node:os";
import { resolveWorkingDirectory } from "./stdio/project-root.ts";

/**
 * Returns the value of `${workspaceFolder}` in a bound argument: the directory in which the project's commands start.
 * @param projectFile The path or URL of a file in the project.
 * @throws {McpinError} `missing_file` if neither `mcpin.json` nor `MCPIN_ROOT` marks that directory.
 */
export function getProjectRoot(projectFile: string | undefined): string {
  return resolveWorkingDirectory({ command: ".", projectFile });
}

/** Returns the value of `${userHome}` in a bound argument. */
export function getUserHome(): string {
  return homedir();
}
