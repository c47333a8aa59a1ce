import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { repositoryDirectory } from "./paths.ts";
import { createProject } from "./project.ts";

/** A git repository of the working tree as it is, with nothing built or installed. */
export async function createRepositoryCopy() {
  const copy = createProject("repository");
  const listArguments = ["ls-files", "--cached", "--others", "--exclude-standard"];
  const paths = execFileSync("git", listArguments, { cwd: repositoryDirectory, encoding: "utf8" }).trim().split("\n");
  for (const path of paths) cpSync(join(repositoryDirectory, path), copy.resolvePath(path));
  await copy.run("git init -q && git add -A && git -c user.name=test -c user.email=test@example.test commit -qm All");
  return copy;
}
