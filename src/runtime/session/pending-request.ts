import type { ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client";
import { MAX_TIMER_MS, startBackgroundTimer } from "../core/delay.ts";
import type { InFlightMap } from "../core/in-flight-map.ts";
import type { JsonObject } from "../core/json.ts";
import { captureRequestScope } from "../core/request-scope.ts";

// A server may ignore a cancellation and send its elicitation later, while another call is in flight.
const ABORTED_RETENTION_MS = 5 * 60_000;
const RETENTION_AFTER_ELICITATION_MS = 1000;

let requestCount = 0;

/** An elicitation: a form to fill in, or a URL to visit. Its text comes from the server and is untrusted. */
export type InputRequest = ElicitRequestParams & { server: string };

/** `accept` with a form's `content`, `decline` or `cancel`. Omitted fields take their defaults. */
export type InputAnswer = ElicitResult;

export interface InputHandler {
  /** The signal is aborted when the response is no longer needed. */
  (request: InputRequest, context: { signal: AbortSignal }): InputAnswer | PromiseLike<InputAnswer>;
  /** Receives the reason for an automatic decline. By default the reason is added to the call's result. */
  onNotice?: ((notice: string) => void) | undefined;
}

/** Sends a `sampling/createMessage` request to the client on whose behalf a call is made. */
export type SamplingHandler = (params: JsonObject, signal: AbortSignal) => Promise<JsonObject>;

/** The hooks of a request that is sent on behalf of another MCP client. */
export interface Relay {
  /** Adds that client's metadata and input responses. `isModern` is true since protocol 2026-07-28. */
  extendParams(params: JsonObject, isModern: boolean): JsonObject;
  /** Receives each `input_required` result, and throws if that client resolves it in a later request. */
  onInputRequired(result: JsonObject): void;
  /** Receives the error of the SDK, whose `data` is not redacted. */
  onError(error: unknown): void;
  readonly onSampling: SamplingHandler | undefined;
}

/** One request in flight, with its timeout and its elicitation handler. */
export class PendingRequest {
  readonly server: string;
  readonly timeoutMs: number;
  readonly isInCurrentScope: () => boolean = captureRequestScope();
  readonly onInput: InputHandler | undefined;
  /** Whether the request has a method that allows elicitation. */
  canElicit = false;
  relay: Relay | undefined;
  taskId: unknown;
  hasEnded = false;
  notices: string[] = [];
  private readonly controller = new AbortController();
  private readonly outerSignal: AbortSignal | undefined;
  private readonly sessionRequests: InFlightMap<number, PendingRequest>;
  private readonly key = ++requestCount;
  private readonly elicitations = new Set<AbortController>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private wasEliciting = false;

  constructor(
    session: { name: string; pendingRequests: InFlightMap<number, PendingRequest> },
    onInput: InputHandler | undefined,
    timeoutMs: number,
    signal: AbortSignal | undefined,
  ) {
    this.server = session.name;
    this.sessionRequests = session.pendingRequests;
    this.sessionRequests.set(this.key, this);
    this.onInput = onInput;
    this.timeoutMs = timeoutMs;
    this.outerSignal = signal;
    signal?.addEventListener("abort", this.abort);
    this.restartTimer();
  }

  /** Aborted on a timeout, and when the caller's signal is. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  restartTimer(): void {
    clearTimeout(this.timer);
    // Only this timer keeps the process alive, so it is extended during an elicitation and not stopped.
    if (!this.hasEnded) this.timer = setTimeout(this.abort, this.elicitations.size > 0 ? MAX_TIMER_MS : this.timeoutMs);
  }

  /** Suspends the timer until the returned function is called. `elicitation` is aborted if the request ends first. */
  suspendTimerFor(elicitation: AbortController): () => void {
    this.elicitations.add(elicitation);
    this.restartTimer();
    return () => {
      this.elicitations.delete(elicitation);
      this.restartTimer();
    };
  }

  notify(notice: string): void {
    if (this.onInput?.onNotice) this.onInput.onNotice(notice);
    else if (!this.notices.includes(notice)) this.notices.push(notice);
  }

  end(): void {
    this.hasEnded = true;
    clearTimeout(this.timer);
    this.outerSignal?.removeEventListener("abort", this.abort);
    for (const elicitation of this.elicitations) elicitation.abort();
    const unregister = (): void => void this.sessionRequests.take(this.key);
    if (this.canElicit && this.signal.aborted)
      startBackgroundTimer(unregister, this.wasEliciting ? RETENTION_AFTER_ELICITATION_MS : ABORTED_RETENTION_MS);
    else unregister();
  }

  private readonly abort = (): void => {
    this.wasEliciting = this.elicitations.size > 0;
    this.controller.abort("The request was aborted or timed out.");
    for (const elicitation of this.elicitations) elicitation.abort();
  };
}
