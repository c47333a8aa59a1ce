import { asSchema, type FlexibleSchema, jsonSchema, type Schema } from "ai";
import { z } from "zod";
import type { JsonObject } from "../core/json.ts";
import { recordInvalidInput } from "../instrumentation/vendored-rejections.ts";
import { toModelSchema } from "../schema/model-schema.ts";

type MaybePromise<Value> = Value | PromiseLike<Value>;
type Issues = readonly z.core.$ZodIssue[];
export type ValidationResult =
  { success: true; value: unknown } | { success: false; error: Error & { issues?: Issues } };

/** What an input schema is built from. A wrapper derives a new source from that of the wrapped tool. */
export interface SchemaSource {
  /** The JSON Schema before `toModelSchema`. */
  getJsonSchema(): MaybePromise<JsonObject>;
  /** With `preferSync`, the result is a promise only if the schema has an asynchronous check. */
  validate(value: unknown, preferSync?: boolean): MaybePromise<ValidationResult>;
}

/** A Zod schema of `Value`. Comparing each schema with `z.ZodType<Value>` would double the time to check a tool. */
export interface ZodSchemaOf<Value> {
  _zod: { output: Value };
  safeParseAsync: unknown;
}

const schemaSources = new WeakMap<object, SchemaSource>();

/**
 * Converts a Zod schema to a tool's input schema, which is both shown to the model and used for validation.
 * @param zodSchema The Zod schema of the tool's arguments.
 */
export function toolSchema<Input>(zodSchema: ZodSchemaOf<Input>): Schema<Input> {
  const schema = zodSchema as z.ZodType<Input>;
  return createInputSchema({
    // The AI SDK's own conversion would close every open object.
    getJsonSchema: () => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }),
    validate(value, preferSync) {
      // Zod's Standard Schema validator runs an asynchronous check twice, so it is not the default.
      const result = preferSync
        ? mapMaybePromise(schema["~standard"].validate(value), (parsed) =>
            parsed.issues ? createValidationFailure(parsed.issues as Issues) : rejectDroppedKey(value, parsed.value),
          )
        : schema
            .safeParseAsync(value)
            .then(({ error, data }) => (error ? createValidationFailure(error.issues) : rejectDroppedKey(value, data)));
      return result instanceof Promise ? result.catch(rejectStackOverflow) : result;
    },
  }) as Schema<Input>;
}

/** Creates an AI SDK schema that is also a Standard Schema. Mastra uses the latter, and rejects a promise from it. */
export function createInputSchema(source: SchemaSource): Schema<unknown> {
  const schema: Schema<unknown> = jsonSchema(() => mapMaybePromise(source.getJsonSchema(), toModelSchema) as never, {
    async validate(value) {
      const result = await source.validate(value);
      if (!result.success) await recordInvalidInput(schema);
      return result;
    },
  });
  schemaSources.set(schema, source);
  // The consumer may modify the JSON Schema, which the AI SDK schema caches.
  const cloneJsonSchema = (): unknown => structuredClone(schema.jsonSchema);
  const standardSchema = {
    version: 1,
    vendor: "mcpin",
    jsonSchema: { input: cloneJsonSchema, output: cloneJsonSchema },
    validate: (value: unknown) =>
      mapMaybePromise(source.validate(value, true), (result) => {
        if (result.success) return { value: result.value };
        void recordInvalidInput(schema);
        return { issues: result.error.issues ?? [{ message: result.error.message }] };
      }),
  };
  return Object.assign(schema, { "~standard": standardSchema });
}

/** Returns the source of any schema that the AI SDK accepts, whether or not `createInputSchema` created it. */
export function getSchemaSource(inputSchema: FlexibleSchema<unknown>): SchemaSource {
  const schema = asSchema(inputSchema);
  return (
    schemaSources.get(schema) ?? {
      getJsonSchema: () => schema.jsonSchema as MaybePromise<JsonObject>,
      validate: (value) => schema.validate?.(value) ?? { success: true, value },
    }
  );
}

/** Creates a failed validation result whose message is written for the model. */
export function createValidationFailure(issues: Issues): ValidationResult {
  return { success: false, error: Object.assign(new Error(z.prettifyError({ issues }).toWellFormed()), { issues }) };
}

/** Like `then`, but synchronous if `value` is not a promise. */
export function mapMaybePromise<Value, Result>(
  value: MaybePromise<Value>,
  transform: (value: Value) => Result,
): MaybePromise<Result> {
  const promise = value as PromiseLike<Value>;
  return typeof promise.then === "function" ? promise.then(transform) : transform(value as Value);
}

/** Whether Zod overflowed the stack: on deep nesting, or on a very long string once V8 has stopped optimizing patterns. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}

// The check may be a user's restriction, so it is not left to the server.
function rejectStackOverflow(error: unknown): ValidationResult {
  if (!isStackOverflow(error)) throw error;
  const message = "The arguments are too large to check, so nothing was sent. Use shorter strings or less nesting.";
  return createValidationFailure([{ code: "custom", path: [], message }]);
}

// Zod silently omits the key `__proto__`, unvalidated, from each object that it copies.
function rejectDroppedKey(input: unknown, parsed: unknown): ValidationResult {
  const path = findDroppedKey(input, parsed);
  if (!path) return { success: true, value: parsed };
  const message = 'Forbidden key: "__proto__"';
  return createValidationFailure([{ code: "unrecognized_keys", keys: ["__proto__"], path, message }]);
}

function findDroppedKey(input: unknown, parsed: unknown): string[] | undefined {
  if (input === parsed || typeof input !== "object" || typeof parsed !== "object" || !input || !parsed)
    return undefined;
  if (Object.hasOwn(input, "__proto__") && !Object.hasOwn(parsed, "__proto__")) return [];
  for (const [key, child] of Object.entries(input)) {
    const path = findDroppedKey(child, (parsed as JsonObject)[key]);
    if (path) return [key, ...path];
  }
  return undefined;
}
