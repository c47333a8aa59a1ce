import type {
  JSONRPCMessage,
  JSONRPCNotification,
  JSONRPCRequest,
  JSONRPCResponse,
  Transport,
  TransportSendOptions,
} from "@modelcontextprotocol/client";

/** A transport that delegates to another. Subclasses intercept its messages. */
export abstract class TransportWrapper implements Transport {
  onclose: Transport["onclose"];
  onerror: Transport["onerror"];
  onmessage: Transport["onmessage"];
  readonly hasPerRequestStream: boolean;
  protected readonly inner: Transport;

  constructor(inner: Transport) {
    this.inner = inner;
    this.hasPerRequestStream = inner.hasPerRequestStream === true;
    inner.onclose = () => this.receiveClose();
    inner.onerror = (error) => this.onerror?.(error);
    inner.onmessage = (message) => {
      try {
        if ("method" in message) this.receiveServerMessage(message);
        else this.receiveResponse(message);
      } catch (error) {
        // A malformed message must not throw in a stream's listener, which would end the process.
        this.onerror?.(error as Error);
      }
    };
    // The client's response cache detects a changed access token through a symbol property of its transport.
    for (const key of Object.getOwnPropertySymbols(inner)) Reflect.set(this, key, Reflect.get(inner, key));
  }

  abstract send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void>;

  protected receiveResponse(message: JSONRPCResponse): void {
    this.onmessage?.(message);
  }

  protected receiveServerMessage(message: JSONRPCRequest | JSONRPCNotification): void {
    this.onmessage?.(message);
  }

  protected receiveClose(): void {
    this.onclose?.();
  }

  get sessionId(): string | undefined {
    return this.inner.sessionId;
  }

  start(): Promise<void> {
    return this.inner.start();
  }

  close(): Promise<void> {
    return this.inner.close();
  }

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion?.(version);
  }
}
