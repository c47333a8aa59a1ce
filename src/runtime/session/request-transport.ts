import type * as Sdk from "@modelcontextprotocol/client";
import { decodeBigNumbers } from "../core/big-numbers.ts";
import { InFlightMap } from "../core/in-flight-map.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { normalizeHandshakeResult } from "../core/normalize-message.ts";
import { TransportWrapper } from "./transport-wrapper.ts";

const HANDSHAKE_METHODS = ["initialize", "server/discover"];
// The SDK numbers its own requests from zero, and some servers accept only 32-bit integers.
const FIRST_REQUEST_ID = 1_000_000_000;

export interface Progress {
  progress: number;
  total?: number | undefined;
  message?: string | undefined;
}

export interface DirectRequestOptions {
  /** Aborting it sends a cancellation, and rejects the request. */
  signal: AbortSignal | undefined;
  onprogress: (progress: Progress) => void;
  headers?: Record<string, string>;
}

interface ResponseHandler {
  resolve(result: JsonObject): void;
  reject(error: unknown): void;
  onCancel(): void;
  options: DirectRequestOptions;
}

/**
 * Sends the runtime's own requests beside those of the SDK's client, which keeps the handshake, notifications, server
 * requests and an application's direct use. That client rejects a whole result for one invalid tool or content block,
 * and its validation takes longer than the rest of a small call.
 */
export class RequestTransport extends TransportWrapper {
  /** The last `initialize` or `server/discover` result, normalized. */
  handshakeResult: JsonObject | undefined;
  /** The `_meta` entries of every message since protocol 2026-07-28. */
  envelope: JsonObject | undefined;
  private handshakeId: string | undefined;
  private nextId = FIRST_REQUEST_ID;
  private isClosed = false;
  private readonly handlers = new InFlightMap<number, ResponseHandler>();
  private readonly sdk: typeof Sdk;

  constructor(inner: Sdk.Transport, sdk: typeof Sdk) {
    super(inner);
    this.sdk = sdk;
  }

  /** Sends one request, and resolves to its result without validation. Its errors are those of the SDK. */
  request(method: string, params: JsonObject, options: DirectRequestOptions): Promise<JsonObject> {
    return new Promise((resolve, reject) => {
      const { signal, headers } = options;
      if (this.isClosed) throw new Error("Not connected");
      if (signal?.aborted) throw this.createAbortError(signal);
      const id = this.nextId++;
      const onCancel = (): void => this.cancelRequest(id, signal as AbortSignal);
      this.handlers.set(id, { resolve, reject, onCancel, options });
      signal?.addEventListener("abort", onCancel);
      // Without a token the server sends no progress, and nothing restarts the timeout.
      const _meta = { ...this.envelope, ...(params["_meta"] as JsonObject | undefined), progressToken: id };
      this.inner
        .send({ jsonrpc: "2.0", id, method, params: { ...params, _meta } }, headers && { headers })
        .catch((error: unknown) => this.takeHandler(id)?.reject(error));
    });
  }

  send(message: Sdk.JSONRPCMessage, options?: Sdk.TransportSendOptions): Promise<void> {
    if ("method" in message && "id" in message && HANDSHAKE_METHODS.includes(message.method))
      this.handshakeId = String(message.id);
    return this.inner.send(message, options);
  }

  protected override receiveResponse(message: Sdk.JSONRPCResponse): void {
    if (isOwnId(message.id)) this.settleRequest(message);
    else this.onmessage?.("result" in message ? { ...message, result: this.decodeSdkResult(message) } : message);
  }

  protected override receiveServerMessage(message: Sdk.JSONRPCRequest | Sdk.JSONRPCNotification): void {
    const isProgress = message.method === "notifications/progress" && !("id" in message);
    if (isProgress && isOwnId(message.params?.["progressToken"])) this.reportProgress(message.params as JsonObject);
    else super.receiveServerMessage(message);
  }

  protected override receiveClose(): void {
    this.isClosed = true;
    super.receiveClose();
    const { SdkError, SdkErrorCode } = this.sdk;
    for (const id of this.handlers.listKeys())
      this.takeHandler(id)?.reject(new SdkError(SdkErrorCode.ConnectionClosed, "Connection closed"));
  }

  private settleRequest(message: Sdk.JSONRPCResponse): void {
    // Only the first response to a request counts.
    const handler = this.takeHandler(Number(message.id));
    const outcome =
      "error" in message
        ? this.sdk.ProtocolError.fromError(message.error.code, message.error.message, message.error.data)
        : readResult(message.result, this.envelope !== undefined);
    if (outcome instanceof Error) handler?.reject(outcome);
    else handler?.resolve(outcome);
  }

  private reportProgress({ progressToken, ...progress }: JsonObject): void {
    const handler = this.handlers.get(Number(progressToken));
    if (!handler || !isValidProgress(progress)) return;
    // The SDK delivers other notifications one microtask later, and their order must stay.
    Promise.resolve(progress)
      .then(handler.options.onprogress)
      .catch((error: unknown) => this.onerror?.(error as Error));
  }

  private takeHandler(id: number): ResponseHandler | undefined {
    const handler = this.handlers.take(id);
    handler?.options.signal?.removeEventListener("abort", handler.onCancel);
    return handler;
  }

  private cancelRequest(requestId: number, signal: AbortSignal): void {
    this.takeHandler(requestId)?.reject(this.createAbortError(signal));
    const params = { requestId, reason: String(signal.reason), ...(this.envelope && { _meta: this.envelope }) };
    // The request has already failed, whether or not the server learns of it.
    this.inner.send({ jsonrpc: "2.0", method: "notifications/cancelled", params }).catch(() => undefined);
  }

  private createAbortError(signal: AbortSignal): Error {
    return new this.sdk.SdkError(this.sdk.SdkErrorCode.RequestTimeout, String(signal.reason));
  }

  private decodeSdkResult({ id, result }: Sdk.JSONRPCResultResponse): JsonObject {
    const decoded = decodeBigNumbers(result) as JsonObject;
    if (String(id) !== this.handshakeId) return decoded;
    this.handshakeResult = normalizeHandshakeResult(decoded);
    return this.handshakeResult;
  }
}

// Some servers return an id as a string.
function isOwnId(id: unknown): boolean {
  return (typeof id === "number" || typeof id === "string") && Number(id) >= FIRST_REQUEST_ID;
}

/** Returns the result, which keeps its `resultType` only if it is not complete, or an error if it is invalid. */
function readResult(result: JsonObject, isModern: boolean): JsonObject | Error {
  if (!("resultType" in result) || result["resultType"] === "task") return result;
  const { resultType, ...fields } = result;
  if (!isModern || (resultType ?? "complete") === "complete") return fields;
  if (resultType !== "input_required")
    return new Error(`Its result has the unsupported type ${JSON.stringify(resultType)}.`);
  const inputRequests = isJsonObject(fields["inputRequests"]) ? fields["inputRequests"] : {};
  const { requestState } = fields;
  if (typeof requestState === "string") return { resultType, inputRequests, requestState };
  if (Object.keys(inputRequests).length > 0) return { resultType, inputRequests };
  return new Error("Its `input_required` result has neither `inputRequests` nor `requestState`.");
}

function isValidProgress(params: JsonObject): params is JsonObject & Progress {
  const { progress, total = 0, message = "" } = params;
  return typeof progress === "number" && typeof total === "number" && typeof message === "string";
}
