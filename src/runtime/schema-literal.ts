import { z } from "zod";
import type { JsonObject } from "./core/json.ts";
import { RULE_KEY } from "./schema/model-schema.ts";
import { compileValidator } from "./schema/validate.ts";

/**
 * Adds JSON Schema keywords that have no exact Zod equivalent to `base`. They are shown to the model and enforced. A
 * `pattern` is matched in linear time, or left to the server if that is not possible.
 */
export function constrain<Base extends z.ZodType>(base: Base, rule: JsonObject): Base {
  const validate = compileValidator(rule);
  const refinedSchema = base.superRefine((value, context) => {
    if (value === undefined) return;
    const message = validate(value);
    if (message !== undefined) context.addIssue({ code: "custom", message });
  });
  return refinedSchema.meta({ [RULE_KEY]: rule });
}

/** A Zod schema that validates with the JSON Schema `schema`. `Value` is the type of the accepted values. */
export function schemaLiteral<Value = unknown>(schema: JsonObject): z.ZodType<Value> {
  return constrain(z.unknown(), schema) as z.ZodType<Value>;
}

/** A schema that is shown to the model once, as `$defs[id]`, regardless of how often it is referenced. */
export function shared<Value>(id: string, createSchema: () => z.ZodType<Value>): z.ZodType<Value> {
  const schema: z.ZodType = z.lazy(createSchema);
  return schema.register(z.globalRegistry, { id }) as z.ZodType<Value>;
}

/** A shared schema that refers to itself. TypeScript cannot infer such a type, so it is declared. */
export function recursive<Value>(id: string, createSchema: () => z.ZodType): z.ZodType<Value> {
  return shared(id, createSchema) as z.ZodType<Value>;
}
