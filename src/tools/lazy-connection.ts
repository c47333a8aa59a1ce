import type { Declaration } from "../config/declaration.ts";
import { type ResolvedServer, resolveServer } from "../config/resolve-server.ts";
import { type ConnectionLease, createClosedError, ServerConnection } from "../connections/server-connection.ts";
import type { ToolSetOptions } from "./options.ts";

interface LazyConnection {
  getConnection(): ServerConnection;
  takeRestartReason(): string | undefined;
  close(): Promise<void>;
}

/** Defers resolving a declaration's variables and leasing its connection until a request needs the server. */
export function createLazyConnection(
  declaration: Declaration,
  options: ToolSetOptions,
  readLockfile: () => ResolvedServer["lockfile"],
): LazyConnection {
  const { search, onInput, onLog, acquireConnection = createExclusiveLease } = options;
  let lease: ConnectionLease | undefined;
  let pendingClose: Promise<void> | undefined;

  function createExclusiveLease(server: ResolvedServer): ConnectionLease {
    const connection = new ServerConnection(server, { onInput });
    if (onLog) connection.on("log", onLog);
    return { connection, release: () => connection.close() };
  }

  return {
    getConnection() {
      if (pendingClose) throw createClosedError(declaration.name, "connection_closed");
      lease ??= acquireConnection({ ...resolveServer(declaration, search.env), lockfile: readLockfile() });
      return lease.connection;
    },
    takeRestartReason: () => lease?.connection.takeRestartReason(),
    close() {
      pendingClose ??= Promise.resolve(lease?.release());
      return pendingClose;
    },
  };
}
