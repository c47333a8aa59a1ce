import { resolve } from "node:path";
import { createVariableReader, type Environment } from "../runtime/core/environment.ts";
import { addSecret, type Secrets } from "../runtime/core/secrets.ts";
import { McpinError } from "../runtime/errors.ts";
import type { Lockfile } from "../runtime/stdio/options.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import type { Declaration, ServerEntry, StdioEntry } from "./declaration.ts";
import { extractSecrets } from "./extract-secrets.ts";
import { omitPolicy } from "./policy/policy.ts";
import { fillTemplate, mapTemplates } from "./template.ts";
import { findVariable, getDirectoryVariable, getEnvFilePath, readEnvFile } from "./variables.ts";

/** A server that is ready to start: all variables are expanded, and a command's `cwd` is absolute. */
export interface ResolvedServer {
  name: string;
  /** Selects the stored OAuth login. Absent for a server that no config file declares, such as a bare URL. */
  accountName?: string | undefined;
  entry: ServerEntry;
  /** The client's environment: the source of the server's base environment and of mcpin's own settings. */
  env: Environment;
  secrets: Secrets;
  /** The package lock whose code runs instead of the package runner in `entry`, with the hash of its text. */
  lockfile?: (Lockfile & { hash: string }) | undefined;
  /** The CLI client's umask, when the server is started by the daemon. */
  umask?: number | undefined;
}

/** Expands variables from `env`, then from the `.env` beside the config file. Throws `missing_variable` if one is unset. */
export function resolveServer(declaration: Declaration, env: Environment): ResolvedServer {
  const { name, file } = declaration;
  const label = `The server "${name}"${file ? ` in ${file}` : ""}`;
  const secrets: Secrets = new Map();

  const readVariable = createVariableReader(
    {
      server: name,
      findVariable: (variable) => findVariable(variable, declaration, env),
      configPath: file,
      envFilePath: getEnvFilePath(declaration),
    },
    secrets,
  );

  // The policy is not part of the connection, so editing it does not restart a running server.
  const {
    omitIfEmpty,
    lock: _lock,
    ...expanded
  } = mapTemplates(omitPolicy(declaration.entry), (template) =>
    fillTemplate(
      template,
      (variable) =>
        getDirectoryVariable(variable.name, declaration, env) ?? readVariable(variable.name, variable.fallback),
    ),
  );
  const omitEmptyValues = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).filter(([key, value]) => value !== "" || !omitIfEmpty?.includes(key)));
  const entry =
    "url" in expanded
      ? { ...expanded, headers: omitEmptyValues(expanded.headers) }
      : resolveStdioEntry({ ...expanded, env: omitEmptyValues(expanded.env) }, declaration, label);
  // Node also rejects NUL bytes, but its message would include the value.
  mapTemplates(entry, (text, { field }) => {
    if (text.includes("\0"))
      throw new McpinError("invalid_config", `${label}: "${field}" contains a NUL byte. Remove it.`, { server: name });
    return text;
  });
  // Literal credentials in the config file are secrets too, and so is a password inside a variable's URL.
  for (const value of extractSecrets(entry, name).values.values())
    addSecret(secrets, value, secrets.get(value) ?? "***");
  return { name, accountName: file && name, env, secrets, entry };
}

function resolveStdioEntry({ envFile, ...entry }: StdioEntry, { root, file }: Declaration, label: string): StdioEntry {
  const cwd = resolve(root, entry.cwd ?? "");
  if (!envFile) return { ...entry, cwd };
  const path = resolve(root, envFile);
  assertTrustedOwner(path, file);
  const variables = readEnvFile(path);
  if (!variables)
    throw new McpinError("missing_file", `${label} needs the file ${path}. Create it, or remove "envFile".`, { path });
  return { ...entry, cwd, env: { ...variables, ...entry.env } };
}
