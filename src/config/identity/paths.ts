import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { isRelativePath } from "../../runtime/stdio/project-root.ts";

const OPTION_PREFIX = /^[\w.-]+=/;

/** Joins `path` to `cwd`, which may be relative. A path that starts with a variable or `~` is unchanged. */
export function joinPath(cwd: string, path: string): string {
  if (path.startsWith("~")) return path;
  return (isAbsolute(path) ? join(path) : join(cwd, path)).replace(/(?<=[^:\\/])[\\/]$/, "");
}

/** Joins `arg`, or the value of `--option=value`, to `cwd` if it is spelled as a path. It reads no file. */
export function normalizeArgument(arg: string, cwd: string): string {
  const [prefix, value] = splitArgument(arg);
  const isPath = !value.startsWith("-") && (isAbsolute(value) || isRelativePath(value));
  return isPath ? prefix + joinPath(cwd, value) : arg;
}

/** Interprets `arg`, or the value of `--option=value`, as a path, and resolves its symbolic links. */
export function resolveArgument(arg: string, cwd: string, home: string): string {
  const [prefix, value] = splitArgument(arg);
  if (/^-|^$|^\w{2,}:/.test(value)) return arg;
  return prefix + resolveLinks(resolve(cwd, /^~(?:[\\/]|$)/.test(value) ? home + value.slice(1) : value));
}

/** The file that Node runs for `path`, which may be a directory or lack its extension. */
export function resolveScript(path: string): string {
  if (extname(path) || !isAbsolute(path)) return path;
  try {
    return createRequire(path).resolve(path);
  } catch {
    return path;
  }
}

/** The package that contains the file `path`, if it is installed in `node_modules`, and the file's path in it. */
export function findInstalledPackage(path: string): { name: string; file: string } | undefined {
  if (!isAbsolute(path)) return undefined;
  const realPath = resolveLinks(path).replaceAll("\\", "/");
  const [, name, file] = /^.*\/node_modules\/((?:@[^/]+\/)?[^./][^/]*)\/(.+)$/.exec(realPath) ?? [];
  return name && file ? { name, file } : undefined;
}

function splitArgument(arg: string): [prefix: string, value: string] {
  const prefix = OPTION_PREFIX.exec(arg)?.[0] ?? "";
  return [prefix, arg.slice(prefix.length)];
}

// A server may create its file at startup, so the links of the nearest existing ancestor are resolved.
function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const hasParent = (error as NodeJS.ErrnoException).code === "ENOENT" && dirname(path) !== path;
    return hasParent ? join(resolveLinks(dirname(path)), basename(path)) : path;
  }
}
