import { listAncestorDirectories } from "./project-root.ts";
import { fs, path } from "./untraced-modules.ts";

const RELATIVE_PATH_SETTING = /^([ \t]*(?:cafile|cache|userconfig|\S+:(?:cert|key)file)[ \t]*=[ \t]*)([\w.].*)/gm;

/** The `.npmrc` of the project around `cwd`, with absolute paths, for an npm that runs in another directory. */
export function readProjectNpmrc(cwd: string): string {
  const hasFile = (directory: string, name: string): boolean => fs.existsSync(path.join(directory, name));
  const root = listAncestorDirectories(cwd).find(
    (directory) =>
      hasFile(directory, ".npmrc") &&
      (directory === cwd || hasFile(directory, "package.json") || hasFile(directory, "mcpin.json")),
  );
  if (root === undefined) return "";
  return readNpmrc(path.join(root, ".npmrc")).replace(
    RELATIVE_PATH_SETTING,
    (_line, key: string, value: string) => key + path.resolve(root, value),
  );
}

/** The text of an `.npmrc`. As for npm, a file that cannot be read is empty. */
export function readNpmrc(file: string): string {
  try {
    return fs.readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** The names of the variables that an `.npmrc` refers to, such as `NPM_TOKEN`. */
export function listNpmrcVariables(text: string): string[] {
  return (text.match(/\$\{\w+/g) ?? []).map((reference) => reference.slice(2));
}
