import type {
  JSONRPCMessage,
  JSONRPCNotification,
  JSONRPCRequest,
  Transport,
  TransportSendOptions,
} from "@modelcontextprotocol/client";
import { encodeHeaderValue } from "../call/param-headers.ts";
import { parseSentMessage } from "../http-body/json-body.ts";
import { TransportWrapper } from "../session/transport-wrapper.ts";
import type { Exchange } from "./exchange.ts";
import type { HttpOptions } from "./options.ts";
import type { Target } from "./target.ts";

const PROTOCOL_VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
const ACCEPTED_TYPES = ["application/json", "text/event-stream"];

/** The protocol version that a message declares, as each does since 2026-07-28. */
export function getEnvelopeVersion({ params }: JSONRPCRequest | JSONRPCNotification): string | undefined {
  const version = params?._meta?.[PROTOCOL_VERSION_KEY];
  return typeof version === "string" ? version : undefined;
}

/**
 * Posts a tool call without the SDK's transport, whose headers, signals and validation take longer than the request.
 * Any response other than the call's result goes to that transport, for its redirects, errors and stream resumption.
 */
export class CallTransport extends TransportWrapper {
  private readonly url: URL;
  private readonly headers: Record<string, string>;
  private readonly exchange: Exchange;
  private readonly acceptsPlainHeaders: boolean;
  private readonly receivedResponses = new Map<unknown, Response>();

  /** The `fetch` of `inner` must try `takeResponse` first. `inner` must have no `authProvider`. */
  constructor(inner: Transport, exchange: Exchange, target: Target, { acceptsPlainHeaders }: HttpOptions) {
    super(inner);
    this.acceptsPlainHeaders = acceptsPlainHeaders === true;
    this.exchange = exchange;
    this.url = target.url;
    const configuredTypes =
      target.headers
        .get("accept")
        ?.toLowerCase()
        .split(/\s*,\s*/) ?? [];
    this.headers = { "content-type": "application/json" };
    target.headers.forEach((value, name) => {
      this.headers[name] ??= value;
    });
    this.headers["accept"] = [...new Set([...configuredTypes, ...ACCEPTED_TYPES])].join(", ");
  }

  override setProtocolVersion(version: string): void {
    this.headers["mcp-protocol-version"] = version;
    super.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!("method" in message && "id" in message) || message.method !== "tools/call" || options?.resumptionToken)
      return this.inner.send(message, options);
    const { id, method, params = {} } = message;
    const headers = { ...this.headers };
    const { sessionId } = this;
    if (sessionId) headers["mcp-session-id"] = sessionId;
    const version = getEnvelopeVersion(message);
    if (version) {
      headers["mcp-protocol-version"] = version;
      headers["mcp-method"] = method;
      headers["mcp-name"] = encodeHeaderValue(String(params["name"]));
    }
    for (const name in options?.headers) {
      // The SDK decides which other headers an application may set.
      if (!/^mcp-param-[\w!#$%&'*+.^`|~-]+$/i.test(name)) return this.inner.send(message, options);
      headers[name.toLowerCase()] = options.headers[name] as string;
    }
    const signal = options?.requestSignal ?? null;
    const init: RequestInit = {
      method: "POST",
      headers: this.acceptsPlainHeaders ? headers : new Headers(headers),
      body: JSON.stringify(message),
      signal,
      redirect: "manual",
    };
    const response = await this.exchange(this.url, init, { id, isToolCall: true });
    if (!response) return;
    this.receivedResponses.set(id, response);
    try {
      await this.inner.send(message, options);
    } finally {
      this.receivedResponses.delete(id);
    }
  }

  /** The response to a call that was already posted, once. The SDK's transport must not post that call again. */
  takeResponse(init: RequestInit): Response | undefined {
    const sent = this.receivedResponses.size > 0 ? parseSentMessage(init) : undefined;
    const response = sent?.["method"] === "tools/call" ? this.receivedResponses.get(sent["id"]) : undefined;
    if (response) this.receivedResponses.delete(sent?.["id"]);
    return response;
  }
}
