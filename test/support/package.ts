import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { createProject, repository } from "./project.ts";

/** One of the package's built entries, `mcpin` or `mcpin/tutti`, as Node loads it. */
export const loadEntry = (name) => createRequire(import.meta.url)(name);

/** A user's project in which mcpin is installed. */
export function createProjectWithMcpin(options = {}) {
  const project = createProject(options);
  symlinkSync(repository, project.path("node_modules/mcpin"), "junction");
  return project;
}
