import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { type JSONRPCMessage, type JSONRPCRequest, PROTOCOL_VERSION_META_KEY } from "@modelcontextprotocol/server";
import { InFlightMap } from "../../runtime/core/in-flight-map.ts";
import { describeError } from "../../runtime/errors.ts";
import { createErrorResponse } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { parseMessage } from "../parse-message.ts";
import { type AccessOptions, createAccessCheck } from "./access.ts";
import { handleDirectCall, isDirectCall } from "./direct-call.ts";
import { createLimitError, HttpError } from "./http-error.ts";
import { readBody } from "./read-body.ts";
import { sendJson, sendKeepAlive } from "./response-stream.ts";
import { SessionStore } from "./session-store.ts";
import { createStatelessHandler, type StatelessHandler } from "./stateless-handler.ts";

const MAX_REQUESTS = 1000;
const TRANSPORT_ERROR = -32000;

/** The `/mcp` endpoint: it checks access and limits, and routes each message by its protocol era. */
export class Endpoint {
  /** The response of each request in flight, and whether this class keeps it alive. The SDK does that for its own. */
  private readonly requests = new InFlightMap<number, { response: ServerResponse; needsKeepAlive: boolean }>();
  private readonly gateway: Gateway;
  private readonly checkAccess: (headers: IncomingHttpHeaders) => void;
  private readonly sessions: SessionStore;
  private readonly statelessHandler: StatelessHandler;
  private uploadCount = 0;
  private requestCount = 0;

  constructor(gateway: Gateway, options: AccessOptions) {
    this.gateway = gateway;
    this.checkAccess = createAccessCheck(options);
    this.sessions = new SessionStore(gateway);
    this.statelessHandler = createStatelessHandler(gateway);
  }

  /** Whether a request is being received or executed. Open notification streams do not count. */
  get isBusy(): boolean {
    return this.requests.size + this.uploadCount > 0;
  }

  /** Never rejects: a failure affects only this response. */
  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const key = ++this.requestCount;
    let id: unknown;
    try {
      const { method, headers } = request;
      this.checkAccess(headers);
      if (method !== "POST") return await this.handleSessionMethod(request, response);
      if (this.uploadCount >= MAX_REQUESTS) throw createLimitError("1,000 requests in flight");
      this.uploadCount++;
      const outcome = parseMessage(await readBody(request).finally(() => this.uploadCount--));
      if (!("message" in outcome)) return sendJson(response, 400, outcome.errorResponse);
      const { message } = outcome;
      const isModern = isModernMessage(message, headers);
      // Cancellations and responses end requests, so the limit does not apply to them.
      if (!("method" in message && "id" in message) || message.method === "subscriptions/listen") {
        if (isModern) return await this.statelessHandler.handle(message, response);
        if (!("method" in message && "id" in message)) {
          this.sessions.get(headers).handleMessage(message);
          return void response.writeHead(202).end();
        }
      }
      id = message.id;
      if (this.requests.size >= MAX_REQUESTS) throw createLimitError("1,000 requests in flight");
      await this.dispatchRequest(key, message, isModern, response);
    } catch (error) {
      this.sendError(error, id, response);
    } finally {
      this.requests.take(key);
    }
  }

  /** Keeps open responses alive, and ends the sessions that have been idle for `idleTimeoutMs`. */
  sweep(idleTimeoutMs: number): void {
    for (const { response, needsKeepAlive } of this.requests.listValues()) if (needsKeepAlive) sendKeepAlive(response);
    for (const session of this.sessions.list()) {
      if (session.isIdleFor(idleTimeoutMs)) void this.sessions.close(session);
      else session.keepStreamAlive();
    }
  }

  /** Cancels the requests in flight, and ends all sessions and streams. */
  async close(): Promise<void> {
    await Promise.all([
      this.statelessHandler.close(),
      ...[...this.sessions.list()].map((session) => this.sessions.close(session)),
    ]);
  }

  private dispatchRequest(
    key: number,
    request: JSONRPCRequest,
    isModern: boolean,
    response: ServerResponse,
  ): Promise<void> {
    const { headers } = response.req;
    const isDirect = isModern && isDirectCall(request, headers);
    this.requests.set(key, { response, needsKeepAlive: isDirect || !isModern });
    if (isDirect) return handleDirectCall(this.gateway, request, response);
    if (isModern) return this.statelessHandler.handle(request, response);
    if (request.method === "initialize") return this.sessions.open(request, response);
    return this.sessions.get(headers).handleRequest(request, response);
  }

  private async handleSessionMethod({ method, headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    if ((method !== "GET" && method !== "DELETE") || headers["mcp-session-id"] === undefined)
      throw new HttpError(405, "Expected POST or, with an Mcp-Session-Id header, GET or DELETE.", { allow: "POST" });
    const session = this.sessions.get(headers);
    if (method === "GET") return session.openStream(response);
    await this.sessions.close(session);
    response.end();
  }

  private sendError(error: unknown, id: unknown, response: ServerResponse): void {
    if (response.destroyed) return;
    if (!(error instanceof HttpError)) this.gateway.options.onNotice(`A request failed: ${describeError(error)}`);
    if (response.headersSent) return void response.destroy();
    const { status, message, headers } = error instanceof HttpError ? error : new HttpError(500, "Internal error.");
    response.setHeaders(new Map(Object.entries(headers)));
    sendJson(response, status, createErrorResponse(id, { code: TRANSPORT_ERROR, message }));
  }
}

function isModernMessage(message: JSONRPCMessage, headers: IncomingHttpHeaders): boolean {
  const meta = "method" in message ? message.params?._meta : undefined;
  // Versions are dates, so they compare as strings.
  return (meta !== undefined && PROTOCOL_VERSION_META_KEY in meta) || (headers["mcp-protocol-version"] ?? "") >= "2026";
}
