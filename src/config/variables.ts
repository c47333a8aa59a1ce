import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Environment } from "../runtime/core/environment.ts";
import { McpinError } from "../runtime/errors.ts";
import { parseEnv } from "../runtime/stdio/parse-env.ts";
import { cacheByStat } from "../system/file-cache.ts";
import { readConfigText } from "../system/read-file.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import type { Declaration } from "./declaration.ts";

/** Parses a `.env` file. A directory of that name is a Python virtual environment, and is ignored. */
export const readEnvFile: (path: string) => Record<string, string> | undefined = cacheByStat((path, stats) =>
  stats.isDirectory() ? undefined : parseEnv(readConfigText(path) ?? "", path),
);

export function getUserHome(env: Environment): string {
  return (process.platform === "win32" ? env["USERPROFILE"] : env["HOME"]) || homedir();
}

/** The path of the `.env` that applies to a declaration. */
export function getEnvFilePath({ file, root }: Declaration): string {
  return join(file ? dirname(file) : root, ".env");
}

/** The value of `workspaceFolder` or `userHome`; `undefined` for any other `name`. */
export function getDirectoryVariable(name: string, { root }: Declaration, env: Environment): string | undefined {
  return name === "workspaceFolder" ? root : name === "userHome" ? getUserHome(env) : undefined;
}

/** Looks up the variable `name` in `env`, then in the `.env` beside the declaration's file. */
export function findVariable(name: string, declaration: Declaration, env: Environment): string | undefined {
  const variableFile = getEnvValue(declaration.fileVariables ?? {}, name);
  if (variableFile !== undefined) return readVariableFile(variableFile, declaration, env);
  const envValue = getEnvValue(env, name);
  if (envValue !== undefined) return envValue;
  const path = getEnvFilePath(declaration);
  const value = getEnvValue(readEnvFile(path) ?? {}, name);
  if (value !== undefined) assertTrustedOwner(path, declaration.file);
  return value;
}

/** The values of a declaration's `fileVariables`. Throws `missing_file` if a file does not exist. */
export function readFileVariables(declaration: Declaration, env: Environment): Map<string, string> {
  const variables = Object.entries(declaration.fileVariables ?? {});
  return new Map(variables.map(([name, file]) => [name, readVariableFile(file, declaration, env)]));
}

function readVariableFile(variableFile: string, { name, file, root }: Declaration, env: Environment): string {
  const path = resolve(
    file ? dirname(file) : root,
    variableFile.replace(/^~(?=[\\/])/, () => getUserHome(env)),
  );
  const text = readConfigText(path);
  if (text !== undefined) return text.trim();
  throw new McpinError("missing_file", `The server "${name}" in ${file} needs the file ${path}. Create it.`, {
    server: name,
    path,
  });
}

function getEnvValue(env: Environment, name: string): string | undefined {
  // Windows ignores case, and a copy of its environment does not.
  const key =
    process.platform === "win32" ? Object.keys(env).find((other) => other.toUpperCase() === name.toUpperCase()) : name;
  return key !== undefined && Object.hasOwn(env, key) ? env[key] : undefined;
}
