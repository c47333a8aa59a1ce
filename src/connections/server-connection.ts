import { EventEmitter } from "node:events";
import type { Client, Notification } from "@modelcontextprotocol/client";
import type { Catalog } from "../catalog/catalog.ts";
import { isSameJson } from "../catalog/drift/compare-json.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import type { Connection, ConnectionOptions } from "../runtime/connection.ts";
import { raceWithAbort } from "../runtime/core/abort.ts";
import { McpinError } from "../runtime/errors.ts";
import { ToolListCache } from "../runtime/policy/tool-list-cache.ts";
import type { McpClient } from "../runtime/session/request.ts";
import { fetchToolList, type ToolList } from "./fetch-catalog.ts";
import { fetchDefinitions } from "./fetch-definitions.ts";
import { partitionInvalidHeaderTools } from "./header-annotations.ts";
import { redactCatalog } from "./redact-catalog.ts";
import { createTransportConnection } from "./transport-connection.ts";

export interface ConnectionEvents {
  /** The server's locked packages have to be installed before it starts. */
  install: [message: string];
  /** A stdio server's process was spawned. */
  spawn: [pid: number | undefined];
  /** A stdio server wrote to stderr, or wrote non-protocol output. */
  log: [text: string];
  /** The handshake completed, at the first start or at a restart. */
  connect: [];
  connectFailed: [];
  /** The server exited or dropped the session. The next request reconnects. */
  disconnect: [reason: string];
  /** The server sent a notification that the runtime does not handle, such as a log message. */
  notification: [notification: Notification, client: Client];
  /** `getCatalog` is about to return this catalog. */
  catalog: [catalog: Catalog];
}

export interface CatalogOptions {
  /** Bypasses the cached tools, and also fetches the prompts and resource templates. */
  refresh?: boolean | undefined;
  abortSignal?: AbortSignal | undefined;
}

interface ServerConnectionOptions extends Pick<ConnectionOptions, "onInput"> {
  /** The server does not start until this resolves. */
  startAfter?: Promise<unknown> | undefined;
}

/** The error reason of a request after `close`: the owner closed the connection, or a pool stopped the server. */
export type CloseReason = "connection_closed" | "server_stopped";

/** A connection to a resolved server. It connects on the first request, reconnects after a crash, and applies no policy. */
export class ServerConnection extends EventEmitter<ConnectionEvents> {
  readonly server: ResolvedServer;
  isConnected = false;
  /** Why the server's session state was lost, until `takeRestartReason` reports it. */
  restartReason: string | undefined;
  private readonly transport: Connection;
  private readonly toolLists = new ToolListCache((client) => this.fetchSessionTools(client as Client));
  private readonly lastToolLists = new WeakMap<Client, ToolList & { ttlMs: number }>();
  private lastClient: Promise<Client> | undefined;
  private startAfter: Promise<void> | undefined;
  private closeReason: CloseReason | undefined;

  constructor(server: ResolvedServer, { onInput, startAfter }: ServerConnectionOptions = {}) {
    super();
    // Each command that shares the connection subscribes to it.
    this.setMaxListeners(0);
    this.server = server;
    this.startAfter = startAfter?.then(() => {
      this.startAfter = undefined;
    });
    this.transport = createTransportConnection(server, {
      onInput,
      allowsSampling: server.entry.sampling,
      onLog: (text) => this.emit("log", text),
      onInstall: (message) => this.emit("install", message),
      onSpawn: (pid) => this.emit("spawn", pid),
      onDisconnect: (reason) => this.handleDisconnect(reason),
    });
  }

  /** The connected client. It is a bound function, because the runtime's request functions take a getter. */
  readonly getClient = (): Promise<Client> => {
    // A holder of a closed connection must not restart the server.
    if (this.closeReason) return Promise.reject(createClosedError(this.server.name, this.closeReason));
    if (this.startAfter) return this.startAfter.then(this.getClient);
    const client = this.transport.getClient();
    if (!this.isConnected || client !== this.lastClient)
      client.then(
        (connected) => this.handleConnect(connected),
        () => this.emit("connectFailed"),
      );
    this.lastClient = client;
    return client;
  };

  get isClosed(): boolean {
    return this.closeReason !== undefined;
  }

  /** The upstream catalog, cached until the server reports a change or restarts, or its `ttlMs` elapses. */
  async getCatalog({ refresh = false, abortSignal }: CatalogOptions = {}): Promise<Catalog> {
    const client = await raceWithAbort(this.getClient(), abortSignal);
    const maxAgeMs = refresh ? 0 : (this.lastToolLists.get(client)?.ttlMs ?? Infinity);
    const listing = Promise.all([this.toolLists.get(client, maxAgeMs), refresh && fetchDefinitions(this.getClient)]);
    const [{ catalog }, definitions] = await raceWithAbort(listing, abortSignal);
    this.emit("catalog", catalog);
    return definitions ? { ...catalog, ...definitions } : catalog;
  }

  /** The unvalidated tools of a session, for the privilege check. It shares the listing of `getCatalog`. */
  readonly listSessionTools = (client: McpClient, maxAgeMs: number): Promise<ToolList> =>
    this.toolLists.get(client, maxAgeMs);

  /** Returns `restartReason` once, after the server has restarted. */
  takeRestartReason(): string | undefined {
    if (!this.isConnected) return undefined;
    const { restartReason } = this;
    this.restartReason = undefined;
    return restartReason;
  }

  /** Ends the session and its processes. Later requests reject with `reason`. */
  async close(reason: CloseReason = "connection_closed"): Promise<void> {
    this.closeReason ??= reason;
    await this.transport.close();
    this.isConnected = false;
  }

  private async fetchSessionTools(client: Client): Promise<ToolList> {
    // This replaces the cache's own handler, so that subscribers learn of the change too.
    client.setNotificationHandler("notifications/tools/list_changed", (notification) => {
      this.toolLists.evict(client);
      this.emit("notification", notification, client);
    });
    const sendsHeaders = "url" in this.server.entry && client.getProtocolEra() === "modern";
    const { items, catalog: fetched } = await fetchToolList(this.getClient);
    const catalog = redactCatalog(fetched, this.server);
    const previous = this.lastToolLists.get(client);
    // Validators and indexes are cached by object identity, and `ttlMs: 0` makes every call list again.
    const toolList =
      previous && isSameJson(previous.items, items)
        ? previous
        : { items, catalog: sendsHeaders ? partitionInvalidHeaderTools(catalog) : catalog };
    this.lastToolLists.set(client, { ...toolList, ttlMs: catalog.ttlMs ?? Infinity });
    return toolList;
  }

  private handleConnect(client: Client): void {
    client.fallbackNotificationHandler ??= async (notification) => void this.emit("notification", notification, client);
    if (this.isConnected || this.closeReason) return;
    this.isConnected = true;
    this.emit("connect");
  }

  private handleDisconnect(reason: string): void {
    const [firstLine = ""] = reason.split("\n", 1);
    this.isConnected = false;
    this.restartReason = firstLine;
    this.emit("disconnect", firstLine);
  }
}

/** The use of a connection by one tool set or command. */
export interface ConnectionLease {
  connection: ServerConnection;
  release(): void | Promise<void>;
}

export function createClosedError(server: string, reason: CloseReason): McpinError {
  const subject =
    reason === "server_stopped" ? `The server "${server}" was stopped` : `The connection to "${server}" was closed`;
  return new McpinError(reason, `${subject}, so nothing was sent.`, { server });
}
