import { join, resolve } from "node:path";

/** Returns the user's private directory for the daemon's socket, logs, cached catalogs and credentials. Create it with mode 0700. */
export function getMcpinHome(env: Readonly<Record<string, string | undefined>>, cwd: string): string {
  if (env["MCPIN_HOME"]) return resolve(cwd, env["MCPIN_HOME"]);
  // Every warm call runs this, and most do not need to load `node:os`.
  return join(env["HOME"] || process.getBuiltinModule("node:os").homedir(), ".mcpin");
}
