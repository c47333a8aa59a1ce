import type { Client, Notification } from "@modelcontextprotocol/client";
import { InMemoryServerEventBus } from "@modelcontextprotocol/server";
import type { Search } from "../config/config-sources.ts";
import type { ServerConnection } from "../connections/server-connection.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { describeError, McpinError } from "../runtime/errors.ts";
import { redactJson } from "./relay/redact-json.ts";
import { RequestStates } from "./relay/request-state.ts";
import type { RequestContext } from "./request-context.ts";
import { subscribeToListChanges } from "./upstreams/list-changes.ts";
import { findNotifiedRequest, LOG_LEVELS, requestLogLevel, sendLog } from "./upstreams/logging.ts";
import { findServedFile, listPinnedNames } from "./upstreams/select-servers.ts";
import { Upstream, type UpstreamOptions } from "./upstreams/upstream.ts";

const POLL_INTERVAL_MS = 500;
const MAX_CONFIG_AGE_MS = 100;

export interface GatewayOptions extends Pick<UpstreamOptions, "search" | "acquireConnection"> {
  /** The servers to serve. If it is empty, all that the project pins. */
  names: readonly string[];
  /** Offers the tools `search`, `describe` and `call` in place of the catalog. */
  searchMode?: boolean | undefined;
  /** Replicas with the same secret accept each other's request state. Default: a random one. */
  secret?: string | undefined;
  /** Receives messages for the operator. */
  onNotice(message: string): void;
}

/** The served servers, and the state that all clients of one `serve` command share. */
export class Gateway implements Disposable {
  readonly options: GatewayOptions;
  readonly events = new InMemoryServerEventBus();
  readonly requestStates: RequestStates;
  /** The server that last listed each resource. */
  readonly resourceOwners = new Map<Upstream, Set<unknown>>();
  /** On stdio, the only client. It receives what a private server sends outside any request. */
  soleClient: Pick<RequestContext, "logLevel" | "notify"> | undefined;
  private upstreams: Upstream[] = [];
  private logLevel: string | undefined;
  private reloadTime = 0;
  private readonly search: Search;
  private readonly timer: NodeJS.Timeout;

  /** Throws `usage` if no server can be served. */
  constructor(options: GatewayOptions) {
    const { names, search } = options;
    this.options = options;
    this.search = names.length > 0 ? search : { ...search, config: findServedFile(search) };
    this.requestStates = new RequestStates(options.secret);
    this.setServers(this.listNames());
    for (const upstream of this.upstreams) upstream.reload();
    const errors = this.upstreams.flatMap(({ error }) => error ?? []);
    const message = `No server is pinned in ${this.search.config}. Pin one with \`mcpin add\` or \`mcpin import\`, or name one.`;
    if (errors.length === this.upstreams.length) throw errors[0] ?? new McpinError("unknown_server", message);
    for (const error of errors) options.onNotice(error.message);
    this.reloadTime = performance.now();
    // Polling also follows symbolic links, replaced directories and network file systems, which watchers miss.
    this.timer = setInterval(() => this.getUpstreams(), POLL_INTERVAL_MS).unref();
  }

  /** The served servers, according to config files that were read in the last 100 ms. */
  getUpstreams(): readonly Upstream[] {
    if (performance.now() - this.reloadTime > MAX_CONFIG_AGE_MS) this.reload();
    return this.upstreams;
  }

  /** Asks the servers that run now or later for log messages of this level. */
  requestLogLevel(level: string): void {
    if (this.logLevel === undefined || LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(this.logLevel))
      this.logLevel = level;
    for (const { connection } of this.upstreams) if (connection?.isConnected) this.applyLogLevel(connection);
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    this.reloadTime = Infinity;
    this.requestStates.abortSuspended();
    this.setServers([]);
  }

  private listNames(): readonly string[] {
    const { names } = this.options;
    return names.length > 0 ? [...new Set(names)] : listPinnedNames(this.search.config as string);
  }

  private reload(): void {
    let hasChanged = false;
    try {
      hasChanged = this.setServers(this.listNames());
    } catch {
      // Each server reports the unreadable file as its own error.
    }
    for (const upstream of this.upstreams) {
      if (!upstream.reload()) continue;
      hasChanged = true;
      if (upstream.error) this.options.onNotice(describeError(upstream.error));
    }
    this.reloadTime = performance.now();
    if (!hasChanged) return;
    for (const kind of ["tools_list_changed", "prompts_list_changed", "resources_list_changed"] as const)
      this.events.publish({ kind });
  }

  /** Returns whether a server was removed. */
  private setServers(names: readonly string[]): boolean {
    const removed = this.upstreams.filter(({ name }) => !names.includes(name));
    for (const upstream of removed) {
      upstream.close();
      this.resourceOwners.delete(upstream);
    }
    this.upstreams = names.map(
      (name) => this.upstreams.find((upstream) => upstream.name === name) ?? this.createUpstream(name),
    );
    return removed.length > 0;
  }

  private createUpstream(name: string): Upstream {
    return new Upstream(name, {
      search: this.search,
      acquireConnection: this.options.acquireConnection,
      onConnect: (connection) => {
        this.applyLogLevel(connection);
        // Without the subscription, a cached list still expires.
        subscribeToListChanges(connection).catch(() => undefined);
      },
      onNotification: (upstream, notification, client) => this.routeNotification(upstream, notification, client),
    });
  }

  private applyLogLevel(connection: ServerConnection): void {
    // A server that rejects the level keeps its default.
    if (this.logLevel) requestLogLevel(connection, this.logLevel).catch(() => undefined);
  }

  private routeNotification(upstream: Upstream, { method, params = {} }: Notification, client: Client): void {
    const { declaration, toolSet } = upstream.current ?? {};
    const findRecipient = (): Gateway["soleClient"] =>
      findNotifiedRequest(client) ?? (declaration?.entry.shared ? undefined : this.soleClient);
    if (method === "notifications/message") {
      const recipient = findRecipient();
      // The requests of a shared server may belong to the client of another `serve` command, which routes it too.
      if (recipient && (!this.soleClient || this.isOwnRecipient(recipient)))
        sendLog(recipient, { ...params, data: redactJson(params["data"], upstream.connection) } as JsonObject);
    } else if (method === "notifications/resources/updated")
      this.events.publish({ kind: "resource_updated", uri: String(params["uri"]) });
    else if (method === "notifications/resources/list_changed") this.events.publish({ kind: "resources_list_changed" });
    else if (method === "notifications/prompts/list_changed" && !toolSet?.lock)
      this.events.publish({ kind: "prompts_list_changed" });
    else if (method === "notifications/tools/list_changed" && !toolSet?.lock)
      this.events.publish({ kind: "tools_list_changed" });
  }

  private isOwnRecipient(recipient: object): boolean {
    return recipient === this.soleClient || (recipient as RequestContext).client === this.soleClient;
  }
}
