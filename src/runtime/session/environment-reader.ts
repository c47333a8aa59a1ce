import { createVariableReader, type Environment, type ReadVariable } from "../core/environment.ts";
import type { Secrets } from "../core/secrets.ts";

/** Reads the variables of `server` from `env` or, by default, from `process.env`. Their values are added to `secrets`. */
export function createEnvironmentReader(server: string, env: Environment | undefined, secrets: Secrets): ReadVariable {
  const source = env ?? (globalThis as { process?: { env: Environment } }).process?.env;
  return createVariableReader({ server, findVariable: (variable) => source?.[variable] }, secrets);
}
