import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import type { Search } from "../config/config-sources.ts";
import { describeError, McpinError } from "../runtime/errors.ts";
import { getMcpinHome } from "../system/home.ts";
import type { Edit } from "./edit/revert-edit.ts";

/** The edits that `import --connect` made to the file `path`, newest first. */
export function readBackups(path: string, search: Search): Edit[] {
  const directory = getBackupDirectory(path, search);
  return Array.from({ length: countBackups(directory, path) }, (_, index) => ({
    before: readFileSync(getBackupPath(directory, path, index, "before"), "utf8"),
    after: readFileSync(getBackupPath(directory, path, index, "after"), "utf8"),
  })).reverse();
}

/** Stores `edit` where only the user can read it, since it may contain secrets. Returns the path of the original text. */
export function writeBackup(path: string, edit: Edit, search: Search): string {
  const directory = getBackupDirectory(path, search);
  const index = countBackups(directory, path);
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    for (const side of ["before", "after"] as const)
      writeFileSync(getBackupPath(directory, path, index, side), edit[side], { mode: 0o600, flush: true });
  } catch (error) {
    const message = `Could not write a backup to ${directory}, so ${path} was not changed: ${describeError(error)}`;
    throw new McpinError("write_failed", message, { path: directory });
  }
  return getBackupPath(directory, path, index, "before");
}

function getBackupDirectory(path: string, { env, cwd }: Search): string {
  const realPath = realpathSync(path);
  const name = `${basename(realPath).replace(/^\./, "")}-${hash("sha256", realPath).slice(0, 12)}`;
  return join(getMcpinHome(env, cwd), "backups", name);
}

function getBackupPath(directory: string, path: string, index: number, side: keyof Edit): string {
  return join(directory, `${index + 1}.${side}${extname(path)}`);
}

function countBackups(directory: string, path: string): number {
  let count = 0;
  while (["before", "after"].every((side) => existsSync(getBackupPath(directory, path, count, side as keyof Edit))))
    count++;
  return count;
}
