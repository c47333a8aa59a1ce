import { join, resolve } from "node:path";
import { readConfigFile } from "../config/config-file.ts";
import type { Declaration } from "../config/declaration.ts";
import { PROJECT_FILE } from "../config/file-names.ts";
import type { LockSelection } from "../lock/resolve-lock.ts";
import { McpinError } from "../runtime/errors.ts";
import { listAncestorDirectories } from "../runtime/stdio/project-root.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import type { ToolSetOptions } from "./options.ts";

/**
 * Throws `unpinned_server` if a project that contains the working directory or the declaration sets `requirePinned`,
 * and has no lock for the server. A lock from outside the project, such as a personal skill's, was not reviewed in it.
 */
export function assertPinnedIfRequired(
  declaration: Declaration,
  { pins }: LockSelection,
  { search, lock }: ToolSetOptions,
): void {
  const lockPaths = lock ? [resolve(search.cwd, lock)] : pins.map((pin) => pin.declaration.root);
  if (search.cwd === declaration.root && lockPaths.includes(search.cwd)) return;
  const directories = new Set([search.cwd, declaration.root].flatMap(listAncestorDirectories));
  for (const directory of directories.difference(new Set(lockPaths.flatMap(listAncestorDirectories)))) {
    const project = readConfigFile(join(directory, PROJECT_FILE));
    if (project?.error && project.mayDeclare("requirePinned")) throw project.error;
    if (!project?.requirePinned) continue;
    assertTrustedOwner(project.path, declaration.file);
    const message = `${project.path} sets "requirePinned", and "${declaration.name}" does not use a lock of that project. Use a pinned server, or ask the project's owner to pin this one.`;
    throw new McpinError("unpinned_server", message, { server: declaration.name, path: project.path });
  }
}
