import { setTimeout as delay } from "node:timers/promises";
import type { Declaration } from "../config/declaration.ts";
import { type ResolvedServer, resolveServer } from "../config/resolve-server.ts";
import { McpinError } from "../runtime/errors.ts";
import { requireIdleTimeoutMs } from "./idle-timeout.ts";
import { getEntryHash, getPoolKey, getSourceKey } from "./pool-key.ts";
import {
  PooledServer,
  type RestartRecord,
  type RestartRecords,
  type RunningServer,
  type ServerLog,
} from "./pooled-server.ts";
import type { ConnectionLease } from "./server-connection.ts";

const EDIT_REASON = "its configuration changed";

/** Shares connections between commands, and closes each after its idle timeout. */
export interface Pool {
  /** Leases the server's connection. Its idle timeout starts when the last lease is released. */
  acquire(server: ResolvedServer, options?: AcquireOptions): ConnectionLease;
  /** The running servers. */
  list(): RunningServer[];
  /** The running server with the same pool key, if any. */
  find(server: ResolvedServer, session?: string): RunningServer | undefined;
  /** Stops the matching servers, pending calls included. Returns how many were running. */
  stop(filter: StopFilter): Promise<number>;
  /** Stops every server. `reason` completes the sentence "Its state was lost, because ...". */
  close(reason?: string): Promise<void>;
}

export interface AcquireOptions {
  /** A server is never shared between sessions. Absent means the default session. */
  session?: string | undefined;
  /** The source of `server`. With it, servers that an earlier version of the declaration started are stopped first. */
  declaration?: Declaration;
  /** The session ends with the lease, so the server stops on release and leaves no restart record. */
  isPrivate?: boolean;
  /** Called if the start is delayed because an outdated predecessor is still in use. */
  onWait?(): void;
  /** Sets `restartReason` only after a crash, and not after an idle timeout, a stop or an edit. */
  reportsCrashesOnly?: boolean | undefined;
}

interface StopFilter {
  /** Absent means the default session. */
  session?: string | undefined;
  /** Absent means every server of the session. */
  name?: string | undefined;
  /** Selects servers by a declaration through which they were acquired. */
  matchesDeclaration?: ((declaration: Declaration) => boolean) | undefined;
}

export interface PoolOptions {
  /** How long a successor waits for an outdated server's leases, which may last for hours under `serve`. */
  drainTimeoutMs?: number;
  restartRecords?: RestartRecords;
  /** Receives a message, without secrets, for each start, stop and crash. */
  onEvent?(message: string): void;
  openLog?(server: ResolvedServer): ServerLog;
}

export function createPool({ drainTimeoutMs = 10_000, restartRecords, onEvent, openLog }: PoolOptions = {}): Pool {
  const servers = new Map<string, PooledServer>();
  const pendingCloses = new Map<PooledServer, Promise<void>>();
  let isClosed = false;
  let privateCount = 0;

  function waitForPredecessor([pooled, closed]: [PooledServer, Promise<void>]): Promise<void> {
    const drainTimeout = delay(drainTimeoutMs, undefined, { ref: false });
    return Promise.race([closed, drainTimeout.then(() => (pooled.isDraining ? undefined : closed))]);
  }

  function createPooledServer(key: string, server: ResolvedServer, options: AcquireOptions): PooledServer {
    const { session, reportsCrashesOnly, isPrivate } = options;
    // A predecessor may hold a port or a file lock until it has exited.
    const predecessors = [...pendingCloses].filter(
      ([pooled]) => pooled.name === server.name && pooled.session === session,
    );
    if (predecessors.some(([pooled]) => pooled.isDraining)) options.onWait?.();
    const startAfter = predecessors.length > 0 ? Promise.all(predecessors.map(waitForPredecessor)) : undefined;
    const pooled = new PooledServer(key, server, {
      session,
      startAfter,
      restartRecords: isPrivate ? undefined : restartRecords,
      onEvent,
      log: openLog?.(server),
    });
    const record = isPrivate ? undefined : findRestartRecord(key, server, options);
    // A client whose own idle timeout is 0 expects no state from such a server.
    const isExpected = record?.hadZeroTimeout && requireIdleTimeoutMs(server.env) === 0;
    if (!isExpected && (record?.isCrash || !reportsCrashesOnly)) pooled.connection.restartReason = record?.reason;
    return pooled;
  }

  // An entry that was edited while its server was stopped has a new key, which has no record.
  function findRestartRecord(
    poolKey: string,
    server: ResolvedServer,
    { declaration, session }: AcquireOptions,
  ): RestartRecord | undefined {
    const record = restartRecords?.read(poolKey);
    if (!restartRecords || !declaration?.file) return record;
    const entryHash = getEntryHash(declaration, server);
    const previous = restartRecords.replaceSource(getSourceKey(declaration, session), { poolKey, entryHash });
    if (record || !previous || previous.entryHash === entryHash || servers.has(previous.poolKey)) return record;
    return restartRecords.read(previous.poolKey);
  }

  function evictServer(pooled: PooledServer, closed: Promise<void>): Promise<void> {
    if (servers.get(pooled.key) === pooled) servers.delete(pooled.key);
    const pendingClose = closed.finally(() => pendingCloses.delete(pooled));
    pendingCloses.set(pooled, pendingClose);
    return pendingClose;
  }

  // Servers of one declaration may differ because their clients' variables do. Such a server is not outdated.
  function evictOutdatedServers(
    key: string,
    { lockfile }: ResolvedServer,
    declaration: Declaration,
    session: string | undefined,
  ): void {
    for (const pooled of servers.values()) {
      if (pooled.session !== session || !pooled.hasDeclaration(declaration)) continue;
      const currentKey = findCurrentKey(declaration, lockfile, pooled);
      if (currentKey === pooled.key) continue;
      // If the edit needs a variable that the earlier client lacked, the current client is the one to notify.
      const successorKey = currentKey ?? key;
      if (pooled.hasState && !servers.has(successorKey))
        restartRecords?.write(successorKey, { reason: `${EDIT_REASON}.`, isCrash: false });
      // Another project may declare the same server, and still use it.
      if (pooled.declarations.length > 1) pooled.removeDeclaration(declaration);
      else void evictServer(pooled, pooled.closeWhenReleased(EDIT_REASON));
    }
  }

  const listAllServers = (): PooledServer[] => [...servers.values(), ...pendingCloses.keys().filter(isDraining)];

  return {
    acquire(server, options = {}) {
      const { session, declaration } = options;
      const idleTimeoutMs = options.isPrivate ? 0 : requireIdleTimeoutMs(server.env);
      if (isClosed)
        throw new McpinError(
          "daemon_unavailable",
          "The daemon was stopped, so nothing was sent. Run the command again.",
        );
      // Nothing looks such a server up, and loading node:crypto for its key would delay its start.
      const key = options.isPrivate && !session ? `private-${++privateCount}` : getPoolKey(server, session);
      const isNewDeclaration = declaration !== undefined && !servers.get(key)?.hasDeclaration(declaration);
      if (isNewDeclaration && declaration.file) evictOutdatedServers(key, server, declaration, session);
      const pooled = servers.getOrInsertComputed(key, () => createPooledServer(key, server, options));
      if (isNewDeclaration) pooled.declarations.push(declaration);
      pooled.acquire(server);
      const onIdle = (): void =>
        void evictServer(pooled, pooled.close(`it was idle for ${idleTimeoutMs / 1000} s`, idleTimeoutMs === 0));
      return { connection: pooled.connection, release: () => pooled.release(idleTimeoutMs, onIdle) };
    },
    list: () =>
      listAllServers()
        .filter(isRunning)
        .map((pooled) => pooled.getStatus()),
    find(server, session) {
      const pooled = servers.get(getPoolKey(server, session));
      return pooled && isRunning(pooled) ? pooled.getStatus() : undefined;
    },
    async stop({ session, name, matchesDeclaration }) {
      const matches = listAllServers().filter(
        (pooled) =>
          pooled.session === session &&
          pooled.name === (name ?? pooled.name) &&
          (!matchesDeclaration || pooled.declarations.some(matchesDeclaration)),
      );
      const runningCount = matches.filter(isRunning).length;
      await Promise.all(matches.map((pooled) => evictServer(pooled, pooled.close("a stop was requested"))));
      return runningCount;
    },
    async close(reason = "its owner stopped") {
      isClosed = true;
      for (const pooled of listAllServers()) void evictServer(pooled, pooled.close(reason));
      await Promise.all(pendingCloses.values());
    },
  };
}

/** The key that the client that started `pooled` would get from `declaration` now, unless it would get an error. */
function findCurrentKey(
  declaration: Declaration,
  lockfile: ResolvedServer["lockfile"],
  { connection, session }: PooledServer,
): string | undefined {
  const { env, umask } = connection.server;
  try {
    return getPoolKey({ ...resolveServer(declaration, env), umask, lockfile }, session);
  } catch {
    return undefined;
  }
}

function isRunning({ connection }: PooledServer): boolean {
  return connection.isConnected;
}

function isDraining(pooled: PooledServer): boolean {
  return pooled.isDraining;
}
