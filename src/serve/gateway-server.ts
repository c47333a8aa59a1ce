import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type Implementation,
  LOG_LEVEL_META_KEY,
  type Notification,
  type RequestId,
  Server,
  type ServerContext,
  type ServerEvent,
} from "@modelcontextprotocol/server";
import { MAX_TIMER_MS } from "../runtime/core/delay.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { readBuildInfo } from "../system/package-files.ts";
import { toProtocolError } from "./errors.ts";
import type { Gateway } from "./gateway.ts";
import { HANDLERS } from "./methods/handlers.ts";
import type { RequestContext, RequestFromClient } from "./request-context.ts";
import { Subscriptions } from "./subscriptions.ts";
import { SessionTasks, TASKS_CAPABILITY } from "./tasks/session-tasks.ts";
import { NAME_SEPARATOR } from "./upstreams/qualified-names.ts";

// A lock can gain prompts or resources while a client is connected, so every capability is declared.
const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
  // The SDK omits this for a 2026 client, which never asks for a task.
  tasks: TASKS_CAPABILITY,
};

/** The SDK's server for one stdio client, one HTTP session, or one request of a 2026 HTTP client. */
export class GatewayServer extends Server {
  /** The level of a 2025 client. Until it sets one, it receives every message. */
  logLevel: string | undefined;
  private readonly isModern: boolean;
  private readonly subscriptions: Subscriptions;
  private readonly tasks = new SessionTasks();
  private readonly gateway: Gateway;
  /** On stdio, a request to the client needs no related request, so all calls share this function. */
  private sharedRequester: RequestFromClient | undefined;

  constructor(gateway: Gateway, era: "legacy" | "modern") {
    const instructions = getInstructions(gateway);
    super(getServerInfo(), { capabilities: CAPABILITIES, ...(instructions && { instructions }) });
    this.gateway = gateway;
    this.isModern = era === "modern";
    this.logLevel = this.isModern ? undefined : "debug";
    this.subscriptions = new Subscriptions(gateway);
    // As middleware, because the SDK would parse the result of a handler and drop the fields that it does not know.
    for (const [method, handler] of Object.entries(HANDLERS))
      this.use(method as "tools/call", async ({ params }, context) => {
        const { inputResponses, requestState } = context.mcpReq;
        const fullParams = { ...params, inputResponses, requestState: requestState() };
        const requestContext = this.adaptContext(context);
        const result =
          !this.isModern && method === "tools/call" && "task" in fullParams
            ? this.tasks.create((...args) => handler(gateway, ...args), fullParams, requestContext)
            : handler(gateway, fullParams, requestContext);
        return result.catch(throwProtocolError) as never;
      });
    if (!this.isModern) this.addSessionHandlers();
  }

  /** Sends change notifications until the transport closes. */
  publishChanges(): this {
    const unsubscribe = this.gateway.events.subscribe((event) => void this.sendChange(event)?.catch(() => undefined));
    this.onclose = () => {
      unsubscribe();
      this.subscriptions.clear();
      this.tasks.clear();
    };
    return this;
  }

  /** Marks the client as the only one of its gateway. */
  asSoleClient(): this {
    this.gateway.soleClient = this;
    this.sharedRequester = this.createRequester(undefined);
    return this;
  }

  /** A client that has disconnected is not an error. */
  notify(notification: Notification, relatedRequestId?: RequestId): void {
    this.notification(notification, relatedRequestId === undefined ? {} : { relatedRequestId }).catch(() => undefined);
  }

  /** The context of a 2025 client's request. */
  createSessionContext(id: RequestId, signal: AbortSignal): RequestContext {
    return {
      isModern: false,
      client: this,
      capabilities: this.getClientCapabilities() ?? {},
      logLevel: this.logLevel,
      signal,
      notify: (notification) => this.notify(notification, id),
      requestFromClient: this.sharedRequester ?? this.createRequester(id),
      projectResult: (result, outputSchema) => this.projectCallToolResult(result as CallToolResult, outputSchema),
    };
  }

  private adaptContext({ mcpReq: { id, signal, envelope }, http }: ServerContext): RequestContext {
    if (!this.isModern) return this.createSessionContext(id, signal);
    const meta = envelope as JsonObject;
    return {
      isModern: true,
      client: this,
      capabilities: meta[CLIENT_CAPABILITIES_META_KEY] as JsonObject,
      logLevel: meta[LOG_LEVEL_META_KEY] as string | undefined,
      signal,
      notify: (notification) => this.notify(notification, id),
      headers: http?.req && Object.fromEntries(http.req.headers),
    };
  }

  private createRequester(relatedRequestId: RequestId | undefined): RequestFromClient {
    // A person may take any time to respond. The upstream server or the client ends the wait by cancelling.
    const options = { timeout: MAX_TIMER_MS, ...(relatedRequestId !== undefined && { relatedRequestId }) };
    return (method, params, signal) =>
      this.request({ method: method as "elicitation/create", params }, { ...options, signal });
  }

  private addSessionHandlers(): void {
    for (const [method, handler] of Object.entries(this.tasks.handlers))
      this.use(
        method as "tools/call",
        ({ params }, context) => handler({ ...params }, this.adaptContext(context)) as never,
      );
    this.setRequestHandler("logging/setLevel", ({ params }) => {
      this.logLevel = params.level;
      this.gateway.requestLogLevel(params.level);
      return {};
    });
    this.setRequestHandler("resources/subscribe", ({ params }) =>
      this.subscriptions.add(params.uri).then(() => ({}), throwProtocolError),
    );
    this.setRequestHandler("resources/unsubscribe", ({ params }) => {
      this.subscriptions.delete(params.uri);
      return {};
    });
  }

  // For a 2026 client, the SDK filters these by the client's `subscriptions/listen` requests.
  private sendChange(event: ServerEvent): Promise<void> | undefined {
    if (event.kind === "tools_list_changed") return this.sendToolListChanged();
    if (event.kind === "prompts_list_changed") return this.sendPromptListChanged();
    if (event.kind === "resources_list_changed") return this.sendResourceListChanged();
    return this.isModern || this.subscriptions.has(event.uri)
      ? this.sendResourceUpdated({ uri: event.uri })
      : undefined;
  }
}

let serverInfo: Implementation | undefined;

export function getServerInfo(): Implementation {
  serverInfo ??= { name: "mcpin", version: readBuildInfo().version };
  return serverInfo;
}

function getInstructions(gateway: Gateway): string {
  const upstreams = gateway.getUpstreams();
  const sections = upstreams.flatMap(({ current, prefix }) => {
    const instructions = current?.toolSet.lock?.instructions;
    if (!instructions) return [];
    return upstreams.length === 1 ? instructions : `For the tools named ${prefix}${NAME_SEPARATOR}*:\n${instructions}`;
  });
  return sections.join("\n\n");
}

function throwProtocolError(error: unknown): never {
  throw toProtocolError(error);
}
