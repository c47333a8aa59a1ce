import type { Client } from "@modelcontextprotocol/client";
import { createInterruptedError, raceWithAbort } from "../core/abort.ts";
import { MAX_TIMER_MS } from "../core/delay.ts";
import type { JsonObject } from "../core/json.ts";
import { isReadOnlyMethod, retryTransientFailures } from "../core/retry.ts";
import { copyError, redactError, StaleSessionError, toPostSendError } from "../errors.ts";
import { type InputHandler, PendingRequest, type Relay } from "./pending-request.ts";
import { classifyRequestError } from "./request-errors.ts";
import type { DirectRequestOptions, Progress } from "./request-transport.ts";
import { sessionStates } from "./session.ts";

export type { Progress };

const DEFAULT_TIMEOUT_MS = 60_000;
const ELICITING_METHODS = ["tools/call", "resources/read", "prompts/get"];

// The SDKs' result schemas drop unknown keys, and reject a whole result for one invalid item.
// Version 2 validates through `~standard`, version 1 through `safeParse`.
const ANY_RESULT_SCHEMA = {
  "~standard": { version: 1, vendor: "mcpin", validate: (value: unknown) => ({ value }) },
  safeParse: (data: unknown) => ({ success: true, data }),
};

/** A connected `Client` of @modelcontextprotocol/client 2 or @modelcontextprotocol/sdk 1. */
export interface McpClient {
  request(request: never, resultSchema: never, options: never): Promise<unknown>;
}

export type GetClient = () => McpClient | PromiseLike<McpClient>;

export interface RequestOptions {
  /** Aborting it sends a cancellation and rejects immediately with `interrupted`. */
  abortSignal?: AbortSignal | undefined;
  /** How long to wait for a response. Progress restarts the timer. Default: the connection's, or 60 s. */
  timeoutMs?: number | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Handles the server's elicitations, during which the timeout is suspended. An injected client uses its own handler. */
  onInput?: InputHandler | undefined;
  /** Set by `mcpin serve`. */
  relay?: Relay | undefined;
}

/** The per-request options that both SDK versions accept. */
export interface SdkRequestOptions extends DirectRequestOptions {
  timeout: number;
  resetTimeoutOnProgress: true;
  /** Enforces the timeout. Absent for an injected client, which does that itself. */
  pendingRequest: PendingRequest | undefined;
}

/**
 * Runs `send` on a connected client, and converts every failure to an `McpinError`. `send` runs a second time only if
 * the session had ended before the server accepted the request, or if it expired and the request `isReadOnly`.
 */
export async function sendRequest<Result>(
  getClient: GetClient,
  subject: string,
  options: RequestOptions,
  send: (client: McpClient, sdkOptions: SdkRequestOptions) => Promise<Result>,
  { isReadOnly = false } = {},
): Promise<Result> {
  const signal = options.abortSignal;
  for (let attempt = 1; ; attempt++) {
    if (signal?.aborted) throw createInterruptedError(signal);
    const client = await raceWithAbort(getClient(), signal);
    if (signal?.aborted) throw createInterruptedError(signal);
    const state = sessionStates.get(client);
    const timeoutMs = Math.min(options.timeoutMs ?? state?.timeoutMs ?? DEFAULT_TIMEOUT_MS, MAX_TIMER_MS);
    const pendingRequest = state && new PendingRequest(state, options.onInput ?? state.onInput, timeoutMs, signal);
    if (pendingRequest) pendingRequest.relay = options.relay;
    try {
      if (state?.disconnectReason) throw new StaleSessionError(`${subject} was not sent: ${state.disconnectReason}`);
      return await send(client, createSdkOptions(options, timeoutMs, pendingRequest));
    } catch (error) {
      if (signal?.aborted) throw createInterruptedError(signal);
      options.relay?.onError(error);
      const disconnectReason = state?.disconnectReason;
      const hasTimedOut = pendingRequest?.signal.aborted === true;
      const failure = classifyRequestError(error, { subject, isReadOnly, timeoutMs, hasTimedOut, disconnectReason });
      const isExpiredRead = isReadOnly && failure.reason === "rpc_error" && disconnectReason !== undefined;
      if (attempt === 1 && (error instanceof StaleSessionError || isExpiredRead)) continue;
      if (!state) throw failure;
      const message = [failure.message, ...(pendingRequest?.notices ?? [])].join("\n");
      throw redactError(copyError(failure, message), state.redact);
    } finally {
      pendingRequest?.end();
    }
  }
}

/** Sends one request, resolves its elicitations, and returns the server's result without validation. */
export async function sendRawRequest(
  client: McpClient,
  method: string,
  params: JsonObject,
  sdkOptions: SdkRequestOptions,
): Promise<JsonObject> {
  const send = (sentParams: JsonObject): Promise<JsonObject> => {
    if (!isReadOnlyMethod(method)) return sendOnce(client, method, sentParams, sdkOptions);
    const deadline = Date.now() + sdkOptions.timeout;
    return retryTransientFailures(() => sendOnce(client, method, sentParams, sdkOptions), deadline, sdkOptions.signal);
  };
  const { pendingRequest } = sdkOptions;
  if (!pendingRequest || !ELICITING_METHODS.includes(method)) return send(params);
  pendingRequest.canElicit = true;
  const { relay } = pendingRequest;
  const fullParams = relay ? relay.extendParams(params, (client as Client).getProtocolEra() === "modern") : params;
  const result = await send(fullParams);
  if (result["resultType"] !== "input_required") return result;
  relay?.onInputRequired(result);
  const { continueWithInput } = await import("./elicitation.ts");
  return continueWithInput(result, (extraParams) => send({ ...fullParams, ...extraParams }), pendingRequest).catch(
    (error: unknown) => {
      throw toPostSendError(error, "It could not be continued");
    },
  );
}

function sendOnce(
  client: McpClient,
  method: string,
  params: JsonObject,
  options: SdkRequestOptions,
): Promise<JsonObject> {
  const transport = sessionStates.get(client)?.transport;
  if (transport) return transport.request(method, params, options);
  return client.request(
    { method, params } as never,
    ANY_RESULT_SCHEMA as never,
    options as never,
  ) as Promise<JsonObject>;
}

function createSdkOptions(
  { abortSignal, onProgress }: RequestOptions,
  timeoutMs: number,
  pendingRequest: PendingRequest | undefined,
): SdkRequestOptions {
  const onprogress = (progress: Progress): void => {
    pendingRequest?.restartTimer();
    onProgress?.(progress);
  };
  const signal = pendingRequest?.signal ?? abortSignal;
  return { signal, timeout: timeoutMs, resetTimeoutOnProgress: true, onprogress, pendingRequest };
}
