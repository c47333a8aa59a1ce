import { isDeepStrictEqual } from "node:util";
import type { Client, Notification } from "@modelcontextprotocol/client";
import type { Declaration } from "../../config/declaration.ts";
import { requireDeclaration, type Search } from "../../config/find-server.ts";
import type { ResolvedServer } from "../../config/resolve-server.ts";
import type { ConnectionLease, ServerConnection } from "../../connections/server-connection.ts";
import { selectLock } from "../../lock/select-lock.ts";
import { describeError, isMcpinError, McpinError } from "../../runtime/errors.ts";
import { createCallRecorder } from "../../tools/call-recorder.ts";
import { createToolSet, type ToolSet } from "../../tools/tool-set.ts";
import { getServerPrefix, NAME_SEPARATOR } from "./qualified-names.ts";

export interface UpstreamOptions {
  search: Search;
  acquireConnection(server: ResolvedServer, declaration: Declaration): ConnectionLease;
  onConnect(connection: ServerConnection): void;
  onNotification(upstream: Upstream, notification: Notification, client: Client): void;
}

/** One version of a server's declaration, lock and policy. It is closed once it is replaced and its requests have ended. */
export interface Revision {
  readonly declaration: Declaration;
  readonly toolSet: ToolSet;
  readonly inputs: unknown;
  requestCount: number;
}

/** A served server. It follows its config and lock, and starts nothing before a request needs the server. */
export class Upstream {
  readonly name: string;
  readonly prefix: string;
  /** Why the config, lock or policy cannot be used. Meanwhile the server lists nothing and accepts no request. */
  error: McpinError | undefined;
  connection: ServerConnection | undefined;
  private readonly options: UpstreamOptions;
  private revision: Revision | undefined;

  constructor(name: string, options: UpstreamOptions) {
    this.name = name;
    this.prefix = getServerPrefix(name);
    this.options = options;
  }

  get current(): Revision | undefined {
    return this.error ? undefined : this.revision;
  }

  /** Reads the config and the lock again. Returns whether anything changed. */
  reload(): boolean {
    const { error: previousError, revision: previousRevision } = this;
    try {
      this.loadRevision();
      this.error = undefined;
    } catch (error) {
      // A timer calls this, so an exception would end the daemon and all of its clients.
      this.error = isMcpinError(error) ? error : new McpinError("invalid_config", describeError(error));
    }
    return this.revision !== previousRevision || this.error?.message !== previousError?.message;
  }

  /** Runs `send` with the current revision, whose connection stays open until it settles. */
  async run<Result>(send: (revision: Revision) => Promise<Result>): Promise<Result> {
    if (this.connection?.isClosed) this.reload();
    const revision = this.current;
    if (!revision) throw this.error ?? new McpinError("unknown_server", `"${this.name}" is no longer served.`);
    revision.requestCount++;
    try {
      return await send(revision);
    } finally {
      revision.requestCount--;
      this.closeIfUnused(revision);
    }
  }

  /** Records a call that was rejected before it reached the tool set, of which there may be none. */
  recordRejection(servedName: string, error: unknown): void {
    const qualifier = this.prefix + NAME_SEPARATOR;
    const tool = servedName.startsWith(qualifier) ? servedName.slice(qualifier.length) : servedName;
    createCallRecorder(this.name, { search: this.options.search, entryPoint: "serve" }).recordRejection(
      { tool },
      error,
    );
  }

  close(): void {
    this.setRevision(undefined);
  }

  private loadRevision(): void {
    const { search } = this.options;
    const declaration = requireDeclaration(this.name, search);
    const selection = selectLock(declaration, search);
    if (!selection.lock && this.revision?.toolSet.lock) {
      const message = `The server "${this.name}" is no longer pinned. Pin it again with \`mcpin add\`, or restart \`mcpin serve\`.`;
      throw new McpinError("missing_lock", message, { server: this.name });
    }
    const inputs = [declaration, selection];
    // `mcpin stop` closes a pooled connection, and the next request needs a new one.
    const isCurrent = !this.connection?.isClosed && isDeepStrictEqual(inputs, this.revision?.inputs);
    if (isCurrent && selection.lock) return;
    // Without a lock, this also enforces a `requirePinned` that was set since the last load.
    const toolSet = createToolSet(declaration, {
      entryPoint: "serve",
      search,
      acquireConnection: (server) => this.acquireConnection(server, declaration),
    });
    if (!isCurrent) this.setRevision({ declaration, toolSet, inputs, requestCount: 0 });
  }

  private setRevision(revision: Revision | undefined): void {
    const previous = this.revision;
    // The new lease is taken first, so that a server whose command is unchanged keeps running.
    if (revision && this.connection?.isConnected) revision.toolSet.getConnection();
    else this.observe(undefined);
    this.revision = revision;
    if (previous) this.closeIfUnused(previous);
  }

  private closeIfUnused(revision: Revision): void {
    if (revision !== this.revision && revision.requestCount === 0) void revision.toolSet.close();
  }

  private acquireConnection(server: ResolvedServer, declaration: Declaration): ConnectionLease {
    const lease = this.options.acquireConnection(server, declaration);
    this.observe(lease.connection);
    return lease;
  }

  private observe(connection: ServerConnection | undefined): void {
    this.connection?.off("notification", this.onNotification).off("connect", this.onConnect);
    this.connection = connection?.on("notification", this.onNotification).on("connect", this.onConnect);
  }

  private readonly onConnect = (): void => this.options.onConnect(this.connection as ServerConnection);

  private readonly onNotification = (notification: Notification, client: Client): void =>
    this.options.onNotification(this, notification, client);
}
