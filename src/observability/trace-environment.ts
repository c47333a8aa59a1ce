import type { Environment } from "../runtime/core/environment.ts";
import type { JsonObject } from "../runtime/core/json.ts";

// W3C Trace Context: version, trace ID, parent ID and flags. Later versions may append fields.
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}(?:-.*)?$/;

/** The `_meta` entries for the trace context in `env`. An invalid `TRACEPARENT` is ignored, as the specification requires. */
export function readTraceEnvironment(env: Environment): JsonObject | undefined {
  const { TRACEPARENT: traceparent = "", TRACESTATE: tracestate, BAGGAGE: baggage } = env;
  const isValid = TRACEPARENT.test(traceparent);
  if (!isValid && !baggage) return undefined;
  return { ...(isValid && { traceparent }), ...(isValid && tracestate && { tracestate }), ...(baggage && { baggage }) };
}
