import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { JSONRPCMessage, JSONRPCRequest, Transport, TransportSendOptions } from "@modelcontextprotocol/server";
import { InFlightMap } from "../../runtime/core/in-flight-map.ts";
import { createErrorResponse, toProtocolError } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { GatewayServer } from "../gateway-server.ts";
import { HANDLERS } from "../methods/handlers.ts";
import { HttpError } from "./http-error.ts";
import { sendEvent, sendKeepAlive, sendResponse } from "./response-stream.ts";

interface Exchange {
  response: ServerResponse;
  /** Present for a tool call without a task, which the SDK does not dispatch. */
  controller: AbortController | undefined;
  onEnd(): void;
}

/** The session of a 2025 client: the transport of its SDK server, directly on `node:http`. */
export class Session implements Transport {
  readonly sessionId: string = randomUUID();
  readonly server: GatewayServer;
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  private readonly gateway: Gateway;
  private readonly exchanges = new InFlightMap<unknown, Exchange>();
  private standaloneStream: ServerResponse | undefined;
  private lastActiveTime = performance.now();

  constructor(gateway: Gateway) {
    this.gateway = gateway;
    this.server = new GatewayServer(gateway, "legacy").publishChanges();
  }

  async start(): Promise<void> {}

  /** Dispatches a request, and resolves when it has a response or is cancelled. A disconnection does not cancel it. */
  handleRequest(request: JSONRPCRequest, response: ServerResponse): Promise<void> {
    const { id, method, params = {} } = request;
    if (this.exchanges.get(id))
      throw new HttpError(409, "A request with this id is already in flight in this session.");
    const controller = method === "tools/call" && params["task"] === undefined ? new AbortController() : undefined;
    return new Promise((onEnd) => {
      const exchange = { response, controller, onEnd };
      this.exchanges.set(id, exchange);
      if (!controller) return this.onmessage?.(request);
      // The SDK's dispatch validates each message several times, which costs more than the rest of a call.
      HANDLERS["tools/call"](this.gateway, params, this.server.createSessionContext(id, controller.signal))
        .then((result) => this.exchanges.get(id) === exchange && this.endExchange(id, { jsonrpc: "2.0", id, result }))
        .catch(
          (error) =>
            this.exchanges.get(id) === exchange &&
            this.endExchange(id, createErrorResponse(id, toProtocolError(error))),
        );
    });
  }

  /** Receives a notification, or the response to a server request. */
  handleMessage(message: JSONRPCMessage): void {
    this.lastActiveTime = performance.now();
    this.onmessage?.(message);
    if ("method" in message && message.method === "notifications/cancelled")
      this.cancelExchange(message.params?.["requestId"]);
  }

  /** Opens the stream for notifications that relate to no request. It replaces one whose client has reconnected. */
  openStream(response: ServerResponse): void {
    if (!sendKeepAlive(response)) throw new HttpError(406, "Expected the Accept header to include text/event-stream.");
    this.endStream();
    this.standaloneStream = response;
    response.on("close", () => {
      this.lastActiveTime = performance.now();
      if (this.standaloneStream === response) this.standaloneStream = undefined;
    });
  }

  endStream(): void {
    this.standaloneStream?.end();
  }

  keepStreamAlive(): void {
    if (this.standaloneStream) sendKeepAlive(this.standaloneStream);
  }

  /** Whether the client has had no open response, and has sent nothing, for `timeoutMs`. */
  isIdleFor(timeoutMs: number): boolean {
    if (this.standaloneStream || this.exchanges.listValues().some(({ response }) => !response.destroyed)) return false;
    return performance.now() - this.lastActiveTime >= timeoutMs;
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!("method" in message)) return this.endExchange(message.id, message);
    const relatedId = options?.relatedRequestId;
    const stream = relatedId === undefined ? this.standaloneStream : this.exchanges.get(relatedId)?.response;
    if (!(stream && sendEvent(stream, message))) throw new Error("the client has no open event stream");
  }

  async close(): Promise<void> {
    for (const id of this.exchanges.listKeys()) this.cancelExchange(id);
    this.endStream();
    this.onclose?.();
  }

  private cancelExchange(id: unknown): void {
    const exchange = this.exchanges.get(id);
    exchange?.controller?.abort();
    // A cancelled request gets no response, which only an event stream can express.
    if (exchange) sendKeepAlive(exchange.response);
    this.endExchange(id, undefined);
  }

  private endExchange(id: unknown, message: object | undefined): void {
    const exchange = this.exchanges.get(id);
    if (!exchange) return;
    if (message) sendResponse(exchange.response, message);
    else exchange.response.end();
    this.exchanges.take(id);
    this.lastActiveTime = performance.now();
    exchange.onEnd();
  }
}
