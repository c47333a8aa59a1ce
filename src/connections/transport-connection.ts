import type { ResolvedServer } from "../config/resolve-server.ts";
import { type Connection, type ConnectionOptions, createConnection } from "../runtime/connection.ts";
import type { StdioOptions } from "../runtime/stdio/options.ts";
import { stdioEndpoint } from "../runtime/stdio.ts";
import { createPackageLock } from "../runtime/stdio-package.ts";

type TransportHooks = Pick<StdioOptions, "onLog" | "onSpawn" | "onInstall"> &
  Pick<ConnectionOptions, "allowsSampling" | "onDisconnect" | "onInput">;

/** The runtime's lazy connection for a server's transport: stdio for a command, HTTP for a URL. */
export function createTransportConnection(server: ResolvedServer, hooks: TransportHooks): Connection {
  const { name, entry, lockfile, secrets, umask } = server;
  const { onLog, onSpawn, onInstall, onDisconnect, onInput } = hooks;
  const options = {
    timeoutMs: entry.timeoutSeconds && entry.timeoutSeconds * 1000,
    startupTimeoutMs: entry.startupTimeoutSeconds && entry.startupTimeoutSeconds * 1000,
    secrets,
    onDisconnect,
    onInput,
    allowsSampling: hooks.allowsSampling,
  };
  if ("command" in entry) {
    const { command, args, env, cwd } = entry;
    const packageLock = lockfile && createPackageLock(lockfile.manager, lockfile.text);
    return createConnection(
      name,
      // A pool replaces `server.env`, so that a failed installation is repeated with the next client's settings.
      () =>
        stdioEndpoint({
          command,
          args,
          env,
          cwd,
          packageLock,
          parentEnv: server.env,
          umask,
          onLog,
          onSpawn,
          onInstall,
        }),
      options,
    );
  }
  // Imported lazily, so that a stdio server never loads the credential store.
  let remote: Promise<Connection> | undefined;
  return {
    async getClient() {
      remote ??= import("./remote-connection.ts").then((module) => module.openRemoteConnection(server, options));
      return (await remote).getClient();
    },
    close: async () => (await remote?.catch(() => undefined))?.close(),
  };
}
