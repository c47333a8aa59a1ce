import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Declaration, StdioEntry } from "../config/declaration.ts";
import { resolveServer } from "../config/resolve-server.ts";
import { listVariables } from "../config/template.ts";
import { findVariable } from "../config/variables.ts";
import type { Environment } from "../runtime/core/environment.ts";
import { redact } from "../runtime/core/secrets.ts";
import type { PackageContext } from "../runtime/stdio/package-manager.ts";
import { parseRunnerCommand, type RunnerCommand } from "../runtime/stdio/package-runner.ts";

/**
 * The settings with which the packages of `declaration`, a package runner's command, are resolved or installed.
 * The server does not start, so its variables may be unset and its `envFile` missing, as in an image build.
 */
export function createPackageContext(declaration: Declaration, env: Environment, signal: AbortSignal): PackageContext {
  const { name, root } = declaration;
  const { envFile, ...entry } = declaration.entry as StdioEntry;
  const unsetVariables = listVariables(entry).filter(
    (variable) => findVariable(variable.name, declaration, env) === undefined,
  );
  const resolved = resolveServer(
    { ...declaration, entry: envFile && existsSync(resolve(root, envFile)) ? declaration.entry : entry },
    { ...env, ...Object.fromEntries(unsetVariables.map((variable) => [variable.name, ""])) },
  );
  const { command, args, env: serverEnv, cwd } = resolved.entry as StdioEntry;
  return {
    name,
    signal,
    redact: (text) => redact(text, resolved.secrets),
    runner: parseRunnerCommand(command, args) as RunnerCommand,
    options: { command, args, env: serverEnv, cwd, parentEnv: env },
  };
}
