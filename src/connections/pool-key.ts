import type { Declaration } from "../config/declaration.ts";
import { omitPolicy } from "../config/policy/policy.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import { getBaseEnvironment } from "../runtime/stdio/base-environment.ts";
import { hashSha256 } from "../system/sha256.ts";
import { resolveExecutable } from "./resolve-executable.ts";
import { isRunnerSetting, removeRunnerDirectories } from "./runner-environment.ts";

// The variables that affect an HTTP connection: proxies, certificates, Node options, and non-daemon MCPIN_* settings.
const URL_SETTING =
  /_PROXY$|_CA(?:_|$)|^NODE_OPTIONS$|^SSL_CERT_|^MCPIN_(?!(?:IDLE_SECONDS|NO_DAEMON|HOME|SESSION|AUDIT)$)/i;

/** A hash that is equal for two commands only if they are in one session and would use an equivalent server. */
export function getPoolKey(
  { name, accountName, entry, env, umask, lockfile }: ResolvedServer,
  session?: string,
): string {
  // These settings do not affect the connection, so editing them does not restart the server.
  const { includeTools: _include, excludeTools: _exclude, shared: _shared, lock: _lock, ...settings } = entry;
  const identity: unknown[] = [name, accountName, session];
  if ("url" in settings)
    identity.push(settings, sortByName(Object.entries(env).filter(([key]) => URL_SETTING.test(key))));
  else {
    const inherited = Object.entries(getBaseEnvironment(env)).filter(
      ([key, value]) => key !== "TERM" && !isRunnerSetting(key, value, env),
    );
    const variables = { ...Object.fromEntries(inherited), ...settings.env };
    const pathKey = (process.platform === "win32" && Object.keys(variables).findLast(isPathKey)) || "PATH";
    const searchPath = variables[pathKey] ?? "";
    const executable = resolveExecutable(settings.command, settings.cwd as string, searchPath, env["PATHEXT"]);
    variables[pathKey] = removeRunnerDirectories(searchPath);
    identity.push({ ...settings, env: sortByName(Object.entries(variables)) }, executable, umask, lockfile?.hash);
  }
  return hashSha256(JSON.stringify(identity));
}

/** A hash that is equal for all versions of one project's entry in one session. */
export function getSourceKey({ name, file, root }: Declaration, session?: string): string {
  return hashSha256(JSON.stringify([name, file, root, session]));
}

/** A hash that changes when an entry or its package lock is edited, and not with a client's variables. */
export function getEntryHash({ entry }: Declaration, { lockfile }: ResolvedServer): string {
  return hashSha256(JSON.stringify([omitPolicy(entry), lockfile?.hash]));
}

function isPathKey(key: string): boolean {
  return key.toUpperCase() === "PATH";
}

function sortByName<Value>(variables: [string, Value][]): [string, Value][] {
  return variables.sort(([a], [b]) => (a < b ? -1 : 1));
}
