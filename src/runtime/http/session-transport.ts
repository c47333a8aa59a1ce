import type { JSONRPCMessage, JSONRPCResponse, Transport, TransportSendOptions } from "@modelcontextprotocol/client";
import { settlesWithin } from "../core/abort.ts";
import { StaleSessionError } from "../errors.ts";
import type { ConnectContext } from "../session/session.ts";
import { TransportWrapper } from "../session/transport-wrapper.ts";
import { classifySendError, getHttpStatus } from "./errors.ts";
import type { HttpOptions } from "./options.ts";

const PING_TIMEOUT_MS = 5000;
const INVALID_REQUEST = -32600;
const SESSION_MESSAGE = /session|not initialized/i;

/** What a failure implies about its session. `uncertain` needs a ping to decide. */
type SessionStatus = "valid" | "uncertain" | "expired";

/** Classifies the failures of an established HTTP session, and ends a session that has expired on the server. */
export class SessionTransport extends TransportWrapper {
  /** Until it is set, errors pass unchanged, because the SDK's version negotiation inspects them. */
  isConnected = false;
  private isExpired = false;
  private readonly pendingIds = new Set<string>();
  private readonly pingCallbacks = new Map<string, (isRejected: boolean) => void>();
  private pingCount = 0;
  private readonly context: ConnectContext;
  private readonly options: HttpOptions;

  constructor(inner: Transport, context: ConnectContext, options: HttpOptions) {
    super(inner);
    this.context = context;
    this.options = options;
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!this.isConnected) return this.inner.send(message, options);
    const id = "method" in message && "id" in message ? String(message.id) : undefined;
    if (id !== undefined) {
      this.pendingIds.add(id);
      options?.requestSignal?.addEventListener("abort", () => this.settleRequest(id));
    } else if ("method" in message && message.method === "notifications/cancelled")
      this.settleRequest(String(message.params?.["requestId"]));
    try {
      await this.inner.send(message, options);
    } catch (error) {
      const isExpired = await this.detectExpiry(classifyHttpError(error, id));
      this.settleRequest(id);
      if (!isExpired) throw classifySendError(error, this.context, this.options);
      // `sendRequest` retries the first such error, so a user sees only the second.
      throw new StaleSessionError("The request was not executed: the MCP session expired again after reconnecting.");
    }
  }

  protected override receiveResponse(message: JSONRPCResponse): void {
    const id = String(message.id);
    const status = "error" in message ? classifyRpcError(message.error) : "valid";
    const onPingResponse = this.pingCallbacks.get(id);
    const deliver = (): void => {
      this.onmessage?.(message);
      this.settleRequest(id);
    };
    if (onPingResponse) onPingResponse(status !== "valid");
    else if (status === "valid" || !this.pendingIds.has(id)) deliver();
    // HTTP 200 does not prove that the request was not executed, so it fails. The next one opens a new session.
    else void this.detectExpiry(status).then(deliver);
  }

  private async detectExpiry(status: SessionStatus): Promise<boolean> {
    if (this.sessionId === undefined || status === "valid") return false;
    if (status === "uncertain" && !(await this.isPingRejected())) return false;
    this.isExpired = true;
    this.context.onDisconnect("the MCP session expired on the server.");
    return true;
  }

  // The original error may come from a tool that ran. A ping runs nothing, so its rejection is about the session.
  private async isPingRejected(): Promise<boolean> {
    const id = `session-check-${++this.pingCount}`;
    const isRejected = new Promise<boolean>((resolve) => {
      this.pingCallbacks.set(id, resolve);
      this.inner
        .send({ jsonrpc: "2.0", id, method: "ping" })
        .catch((error: unknown) => resolve(classifyHttpError(error, undefined) !== "valid"));
    });
    const hasSettled = await settlesWithin(isRejected, PING_TIMEOUT_MS);
    this.pingCallbacks.delete(id);
    return hasSettled && isRejected;
  }

  private settleRequest(id: string | undefined): void {
    if (id !== undefined) this.pendingIds.delete(id);
    // Closing earlier would turn the other requests' "not sent" into "outcome unknown".
    if (this.isExpired && this.pendingIds.size === 0) setTimeout(() => void this.close());
  }
}

/**
 * Classifies an HTTP error. The specification's 404 means an expired session, unless its body is a response to request
 * `id`. Servers built from the SDK's examples send 400 with the generic code -32000 and a message about the session,
 * as a tool might too.
 */
function classifyHttpError(error: unknown, id: string | undefined): SessionStatus {
  const status = getHttpStatus(error);
  if (status !== 400 && status !== 404) return "valid";
  const text = String((error as { data?: { text?: unknown } }).data?.text);
  if (status === 404 && !new RegExp(`"id":\\s*"?${String(id)}"?\\s*[,}]`).test(text)) return "expired";
  return SESSION_MESSAGE.test(text) ? "uncertain" : "valid";
}

/** Classifies a JSON-RPC error that arrived with HTTP 200, which is how some servers report an expired session. */
function classifyRpcError({ code, message }: { code: number; message: string }): SessionStatus {
  const mentionsSession = SESSION_MESSAGE.test(message);
  if (code === INVALID_REQUEST && mentionsSession) return "expired";
  return code === INVALID_REQUEST || mentionsSession ? "uncertain" : "valid";
}
