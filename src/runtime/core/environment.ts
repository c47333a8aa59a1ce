import { McpinError } from "../errors.ts";
import { addSecret, type Secrets } from "./secrets.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Reads an environment variable and registers its value as a secret. Throws if it is unset and has no `fallback`. */
export type ReadVariable = (name: string, fallback?: string) => string;

/** Where one server's variables come from. */
export interface VariableSource {
  /** The server's name. */
  server: string;
  findVariable(name: string): string | undefined;
  /** The config file that declares the server, for the error message. */
  configPath?: string | undefined;
  /** The `.env` file that `findVariable` also reads, for the error message. */
  envFilePath?: string | undefined;
}

/**
 * Implements `${NAME}` and `${NAME:-fallback}`. As in a shell, the fallback also replaces an empty value.
 * Each value that is read is added to `secrets`, with `${NAME}` as its placeholder.
 */
export function createVariableReader(source: VariableSource, secrets: Secrets): ReadVariable {
  return (variable, fallback) => {
    const value = source.findVariable(variable);
    if (value) addSecret(secrets, value, `\${${variable}}`);
    const resolved = value || (fallback ?? value);
    if (resolved !== undefined) return resolved;
    const { server, configPath, envFilePath } = source;
    const subject = `The MCP server "${server}"${configPath ? ` in ${configPath}` : ""}`;
    const hint = envFilePath ? `Set it in the environment or in ${envFilePath}.` : "Set it and try again.";
    throw new McpinError("missing_variable", `${subject} needs the environment variable ${variable}. ${hint}`, {
      server,
      variable,
    });
  };
}
