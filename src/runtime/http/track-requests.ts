import type { JSONRPCMessage, JSONRPCResponse, Transport, TransportSendOptions } from "@modelcontextprotocol/client";
import { startBackgroundTimer } from "../core/delay.ts";
import { InFlightMap } from "../core/in-flight-map.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { createMissingResponse } from "../core/responses.ts";
import { STREAM_END_GRACE_MS } from "../http-body/call-stream.ts";
import { TransportWrapper } from "../session/transport-wrapper.ts";
import { getEnvelopeVersion } from "./call-transport.ts";

const DETACHED_KEY = "mcpin/detached";

interface TrackedRequest {
  /** Aborting it closes the request's HTTP response. */
  controller: AbortController;
  /** Whether the SDK's transport is reading its event stream. */
  isAccepted: boolean;
  isSettled: boolean;
  isResumable: boolean;
  detachedResult?: JsonObject;
  closeTimer?: ReturnType<typeof setTimeout>;
}

/**
 * Tracks the HTTP response of each request. A request whose stream ends without a response fails immediately instead
 * of timing out, and a stream that is no longer needed is closed.
 */
export class RequestTrackingTransport extends TransportWrapper {
  private readonly requests = new InFlightMap<string, TrackedRequest>();
  private readonly onRequestAccepted: (message: JSONRPCMessage) => void;

  /** `onRequestAccepted` is called when the headers of a request's event stream have arrived. */
  constructor(inner: Transport, onRequestAccepted: (message: JSONRPCMessage) => void) {
    super(inner);
    this.onRequestAccepted = onRequestAccepted;
  }

  /** Whether a request in flight has an event id, from which its stream can be resumed. */
  hasResumableRequest(): boolean {
    return this.requests.listValues().some(({ isSettled, isResumable }) => isResumable && !isSettled);
  }

  /** Replaces the result of a tracked request with a placeholder until delivery, so that the SDK does not parse it again. */
  detachResult(message: unknown): unknown {
    if (!isJsonObject(message) || !isJsonObject(message["result"])) return message;
    const request = this.requests.get(String(message["id"]));
    if (!request || request.detachedResult) return message;
    request.detachedResult = message["result"];
    return { ...message, result: { [DETACHED_KEY]: true } };
  }

  /** Fails request `id` unless it is settled. Returns whether it did. */
  failRequest(id: unknown, reason: string): boolean {
    const isPending = this.requests.get(String(id))?.isSettled === false;
    if (isPending) this.receiveResponse(createMissingResponse(id, reason));
    return isPending;
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!("method" in message && "id" in message)) {
      if ("method" in message && message.method === "notifications/cancelled") {
        const id = String(message.params?.["requestId"]);
        // Since 2026-07-28, a request is cancelled by closing its response.
        if (this.hasPerRequestStream && getEnvelopeVersion(message)) return this.closeResponse(id);
        this.settleRequest(id);
      }
      return this.inner.send(message, options);
    }
    const id = String(message.id);
    const request: TrackedRequest = {
      controller: new AbortController(),
      isAccepted: false,
      isSettled: false,
      isResumable: false,
    };
    this.requests.set(id, request);
    options?.requestSignal?.addEventListener("abort", () => this.closeResponse(id));
    try {
      await this.inner.send(message, {
        ...options,
        requestSignal: request.controller.signal,
        onresumptiontoken(token) {
          request.isResumable = true;
          options?.onresumptiontoken?.(token);
        },
        onRequestStreamEnd: () => {
          options?.onRequestStreamEnd?.();
          this.failRequest(message.id, "The server closed the stream without a response.");
          this.removeRequest(id);
        },
      });
    } catch (error) {
      this.removeRequest(id);
      throw error;
    }
    request.isAccepted = true;
    if (this.requests.get(id)) this.onRequestAccepted(message);
  }

  protected override receiveResponse(message: JSONRPCResponse): void {
    const id = String(message.id);
    const request = this.requests.get(id);
    const result = "result" in message && DETACHED_KEY in message.result && request?.detachedResult;
    this.onmessage?.(result ? { ...message, result } : message);
    // A result that arrives while its request is being sent has no stream that is left to close.
    if (result && !request?.isAccepted) this.removeRequest(id);
    else this.settleRequest(id);
  }

  protected override receiveClose(): void {
    // The calls fail first: on workerd, aborting another incoming request's response may throw.
    super.receiveClose();
    for (const id of this.requests.listKeys()) this.closeResponse(id);
  }

  private settleRequest(id: string): void {
    const request = this.requests.get(id);
    if (!request || request.isSettled) return;
    request.isSettled = true;
    request.closeTimer = startBackgroundTimer(() => this.closeResponse(id), STREAM_END_GRACE_MS);
  }

  private closeResponse(id: string): void {
    this.requests.get(id)?.controller.abort();
    this.removeRequest(id);
  }

  private removeRequest(id: string): void {
    clearTimeout(this.requests.take(id)?.closeTimer);
  }
}
