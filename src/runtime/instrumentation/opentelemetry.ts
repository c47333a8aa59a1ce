import type { JsonObject } from "../core/json.ts";

export interface Span {
  setAttribute(key: string, value: string): unknown;
  setStatus(status: { code: number }): unknown;
  end(): void;
}

type Context = object;

/** The part of @opentelemetry/api 1.x that mcpin uses. */
export interface OpenTelemetry {
  trace: {
    getTracer(name: string): {
      startActiveSpan<Result>(name: string, options: object, run: (span: Span) => Result): Result;
    };
  };
  context?: {
    active(): Context;
    with<Result>(context: Context, run: () => Result): Result;
  };
  propagation?: {
    extract(context: Context, carrier: JsonObject, getter: typeof META_ACCESSOR): Context;
    inject(context: Context, carrier: JsonObject, setter: typeof META_ACCESSOR): void;
  };
}

// Every copy of @opentelemetry/api 1.x keeps the application's providers under this symbol. Reading them there needs no
// import, which a bundler would fail to resolve in an application that does not have the package.
const API_REGISTRY = Symbol.for("opentelemetry.js.api.1");
const SPAN_KIND_CLIENT = 2;

const META_ACCESSOR = {
  keys: (meta: JsonObject): string[] => Object.keys(meta),
  get: (meta: JsonObject, key: string): string | undefined => (typeof meta[key] === "string" ? meta[key] : undefined),
  set(meta: JsonObject, key: string, value: string): void {
    meta[key] = value;
  },
};

/** The application's OpenTelemetry API, if it has registered a tracer provider. */
export function findOpenTelemetry(): OpenTelemetry | undefined {
  const api = (globalThis as { [API_REGISTRY]?: Partial<OpenTelemetry> })[API_REGISTRY];
  return api?.trace ? (api as OpenTelemetry) : undefined;
}

/**
 * Runs `run` in a new client span, which it must end. The span's parent is the one that `meta` names, or else the active
 * span. `run` receives a copy of `meta` with the new span's trace context.
 */
export function runInClientSpan<Result>(
  { trace, context, propagation }: OpenTelemetry,
  name: string,
  attributes: Record<string, string>,
  meta: JsonObject | undefined,
  run: (span: Span, meta: JsonObject) => Result,
): Result {
  const startSpan = (): Result =>
    trace.getTracer("mcpin").startActiveSpan(name, { kind: SPAN_KIND_CLIENT, attributes }, (span) => {
      const tracedMeta = { ...meta };
      if (context) propagation?.inject(context.active(), tracedMeta, META_ACCESSOR);
      return run(span, tracedMeta);
    });
  if (!meta || !context || !propagation) return startSpan();
  return context.with(propagation.extract(context.active(), meta, META_ACCESSOR), startSpan);
}
