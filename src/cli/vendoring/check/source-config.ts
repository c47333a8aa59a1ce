import { dirname, resolve } from "node:path";
import type { Declaration } from "../../../config/declaration.ts";
import { findDeclaration } from "../../../config/find-server.ts";
import type { VendoredDeclaration } from "../../../config/project.ts";
import { getServerIdentity, toLockedServer } from "../../../config/server-identity.ts";
import { isMcpinError } from "../../../runtime/errors.ts";
import { findStats } from "../../../system/read-file.ts";
import type { Context } from "../../context.ts";
import { toPortablePath } from "../../portable-path.ts";
import type { Mismatch } from "../reports/check-report.ts";
import { removeSecrets } from "../vendored-servers.ts";

/** Compares a server with the client config that `add` copied it from, which that client goes on running. */
export function findSourceMismatches(server: VendoredDeclaration, { cwd, env }: Context): Mismatch[] {
  // Without a recorded source, `.mcp.json` is compared only if it declares the same server.
  const config = resolve(server.root, server.vendor.source ?? ".mcp.json");
  const source = findStats(config) && readSource(server.name, config, env);
  if (!source) return [];
  const pinned = toLockedServer(removeSecrets(server).entry);
  const current = toLockedServer(removeSecrets({ ...server, entry: source.entry }).entry);
  if (JSON.stringify(pinned) === JSON.stringify(current)) return [];
  if (!server.vendor.source && getServerIdentity(pinned) !== getServerIdentity(current)) return [];
  const projectFile = toPortablePath(cwd, server.file as string);
  const problem = `declares "${server.name}" with another command or URL than ${projectFile}; make them equal`;
  return [{ path: toPortablePath(cwd, config), problem }];
}

function readSource(name: string, config: string, env: Context["env"]): Declaration | undefined {
  try {
    return findDeclaration(name, { cwd: dirname(config), env, config });
  } catch (error) {
    if (isMcpinError(error) && error.reason === "disabled_server") return undefined;
    throw error;
  }
}
