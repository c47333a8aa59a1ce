import type { JsonObject } from "../core/json.ts";
import { McpinError } from "../errors.ts";
import type { PendingRequest } from "./pending-request.ts";

/** Relays a sampling request, if every call that it may belong to has the same handler. Their timeouts are suspended. */
export async function handleSampling(
  params: JsonObject,
  candidates: readonly PendingRequest[],
  cancelSignal: AbortSignal,
): Promise<JsonObject> {
  const active = candidates.filter((pending) => !pending.hasEnded);
  const handler = active[0]?.relay?.onSampling;
  if (!handler || candidates.some((pending) => pending.relay?.onSampling !== handler))
    throw new McpinError(
      "elicitation_failed",
      'A sampling request was rejected: it needs `"sampling": true` in the server\'s entry, and exactly one calling client of `mcpin serve` that supports sampling.',
    );
  const controller = new AbortController();
  const resumeTimers = active.map((pending) =>
    pending.suspendTimerFor(active.length === 1 ? controller : new AbortController()),
  );
  try {
    return await handler(params, AbortSignal.any([cancelSignal, controller.signal]));
  } finally {
    for (const resumeTimer of resumeTimers) resumeTimer();
  }
}
