import type { Declaration } from "../config/declaration.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import { redact } from "../runtime/core/secrets.ts";
import { httpEndpoint } from "../runtime/http.ts";
import { ServerConnection } from "./server-connection.ts";

/** Receives a server's stderr and non-protocol output. */
export interface ServerLog {
  write(text: string): void;
  /** Called when a process has exited. */
  flush(): void;
}

/** A running server, with the keys that `status --json` prints. It contains no secret. */
export interface RunningServer {
  name: string;
  /** Absent for the default session. */
  session: string | undefined;
  /** A command's working directory, or a URL without its query. */
  place: string;
  pid: number | undefined;
  /** The number of commands that hold a lease. */
  users: number;
  startedAt: number;
  lastUsedAt: number;
}

/** Why the next server with a pool key will lack the state of the previous one. */
export interface RestartRecord {
  reason: string;
  isCrash: boolean;
  /** Whether an idle timeout of 0 stopped the server. */
  hadZeroTimeout?: boolean;
}

/** The server that one project's entry last started in one session. */
export interface SourceRecord {
  poolKey: string;
  entryHash: string;
}

/** Stores a record for each pool key, beyond the lifetime of a pool. */
export interface RestartRecords {
  read(key: string): RestartRecord | undefined;
  write(key: string, record: RestartRecord): void;
  /** Stores `record`, and returns the one that it replaces. */
  replaceSource(sourceKey: string, record: SourceRecord): SourceRecord | undefined;
}

interface PooledServerOptions {
  session: string | undefined;
  /** The server does not start until this resolves. */
  startAfter: Promise<unknown> | undefined;
  restartRecords: RestartRecords | undefined;
  /** Called when the server starts, disconnects or stops, with a message for the log. */
  onEvent: ((message: string) => void) | undefined;
  log: ServerLog | undefined;
}

/** A pool's record of one connection: its leases, its idle timer and its log. */
export class PooledServer {
  readonly key: string;
  readonly name: string;
  readonly session: string | undefined;
  readonly connection: ServerConnection;
  /** The declarations through which the server was acquired. */
  declarations: Declaration[] = [];
  private readonly options: PooledServerOptions;
  private onLastRelease: (() => void) | undefined;
  private isClosed = false;
  private pid: number | undefined;
  private leaseCount = 0;
  private startedAt = 0;
  private lastUsedAt = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(key: string, server: ResolvedServer, options: PooledServerOptions) {
    const { session, startAfter, restartRecords, log } = options;
    this.key = key;
    this.name = server.name;
    this.session = session;
    this.options = options;
    this.connection = new ServerConnection(server, { startAfter })
      .on("log", (text) => log?.write(text))
      .on("spawn", (pid) => {
        log?.flush();
        this.pid = pid;
      })
      .on("connect", () => {
        this.startedAt = Date.now();
        // A process that is killed cannot write a record, so this one is written in advance.
        restartRecords?.write(key, { reason: "the daemon exited unexpectedly, or was replaced.", isCrash: true });
        this.reportState("started.");
      })
      .on("connectFailed", () => log?.flush())
      .on("disconnect", (reason) => {
        log?.flush();
        restartRecords?.write(key, { reason, isCrash: true });
        this.reportState(`disconnected: ${reason}`);
      });
  }

  /** Whether the server has session state, or a loss of state that no command has reported yet. */
  get hasState(): boolean {
    return this.connection.isConnected || this.connection.restartReason !== undefined;
  }

  /** Whether `closeWhenReleased` is waiting for a lease. */
  get isDraining(): boolean {
    return this.onLastRelease !== undefined && !this.isClosed;
  }

  hasDeclaration(declaration: Declaration): boolean {
    return this.declarations.some((other) => hasSameSource(other, declaration));
  }

  removeDeclaration(declaration: Declaration): void {
    this.declarations = this.declarations.filter((other) => !hasSameSource(other, declaration));
  }

  acquire({ secrets, env }: ResolvedServer): void {
    // A failed installation is repeated with this client's registry credentials, which are not part of the key.
    if (!this.connection.isConnected) this.connection.server.env = env;
    clearTimeout(this.idleTimer);
    this.leaseCount++;
    // A value that is a literal in one config may come from a variable in another.
    for (const [secret, placeholder] of secrets) this.connection.server.secrets.set(secret, placeholder);
  }

  release(idleTimeoutMs: number, onIdle: () => void): void {
    this.lastUsedAt = Date.now();
    if (--this.leaseCount > 0) return;
    if (this.onLastRelease) this.onLastRelease();
    else if (!this.isClosed) this.idleTimer = setTimeout(onIdle, idleTimeoutMs).unref();
  }

  getStatus(): RunningServer {
    const { name, entry, secrets } = this.connection.server;
    const { session, pid, leaseCount, startedAt } = this;
    const location = "url" in entry ? redact(httpEndpoint(entry).label, secrets) : (entry.cwd as string);
    const lastUsedAt = leaseCount > 0 ? Date.now() : this.lastUsedAt;
    return { name, session, place: location, pid, users: leaseCount, startedAt, lastUsedAt };
  }

  /** Closes the connection without interrupting a call. */
  async closeWhenReleased(reason: string): Promise<void> {
    if (this.leaseCount > 0) {
      const { promise, resolve } = Promise.withResolvers<void>();
      this.onLastRelease = resolve;
      await promise;
    }
    await this.close(reason);
  }

  async close(reason: string, hadZeroTimeout = false): Promise<void> {
    const { restartRecords, log } = this.options;
    const wasConnected = this.connection.isConnected && !this.isClosed;
    this.isClosed = true;
    clearTimeout(this.idleTimer);
    if (wasConnected) restartRecords?.write(this.key, { reason: `${reason}.`, isCrash: false, hadZeroTimeout });
    await this.connection.close("server_stopped");
    log?.flush();
    if (wasConnected) this.reportState(`stopped: ${reason}.`);
  }

  private reportState(state: string): void {
    const processLabel = this.pid ? ` (process ${this.pid})` : "";
    this.options.onEvent?.(`Server "${this.name}"${processLabel} ${state}`);
  }
}

/** Whether two declarations are versions of the same entry of the same project. */
export function hasSameSource(a: Declaration, b: Declaration): boolean {
  // A URL on the command line belongs to no project.
  return a.name === b.name && a.file === b.file && (a.file === undefined || a.root === b.root);
}
