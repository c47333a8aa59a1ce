import { raceWithAbort } from "../../runtime/core/abort.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";

/**
 * An upstream request that can outlast the client request that started it. A 2025 server waits for input within its
 * request, whereas a 2026 client supplies input in a new one.
 */
export class SuspendableRequest {
  readonly controller = new AbortController();
  private readonly inputs = new Map<string, { request: JsonObject; respond(response: JsonObject): void }>();
  private inputCount = 0;
  private waiter: PromiseWithResolvers<JsonObject | undefined> | undefined;
  private outcome: Promise<JsonObject> | undefined;

  /** The requests that wait for the client's responses, by key. */
  get inputRequests(): JsonObject {
    return Object.fromEntries(this.inputs.entries().map(([key, { request }]) => [key, request]));
  }

  start(outcome: Promise<JsonObject>): void {
    const settle = (): void => {
      this.outcome = outcome;
      this.waiter?.resolve(outcome);
    };
    outcome.then(settle, settle);
  }

  async requestInput(method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const key = `input-${++this.inputCount}`;
    const { promise, resolve } = Promise.withResolvers<JsonObject>();
    this.inputs.set(key, { request: { method, params }, respond: resolve });
    this.waiter?.resolve(undefined);
    try {
      return await raceWithAbort(promise, signal);
    } finally {
      this.inputs.delete(key);
    }
  }

  supplyResponses(responses: JsonObject): void {
    for (const [key, { respond }] of this.inputs) {
      if (!isJsonObject(responses[key])) continue;
      respond(responses[key]);
      this.inputs.delete(key);
    }
  }

  /** Resolves to the result, or to `undefined` as soon as input is needed. Until then, `signal` cancels the request. */
  async waitForResult(signal: AbortSignal): Promise<JsonObject | undefined> {
    if (this.outcome || this.inputs.size > 0) return this.outcome;
    const abort = (): void => this.controller.abort();
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    this.waiter = Promise.withResolvers();
    try {
      return await this.waiter.promise;
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }
}
