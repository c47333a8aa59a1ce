import { hideArguments } from "../call/bindings.ts";
import type { JsonObject } from "../core/json.ts";
import { type ArgumentRules, findConstraintIssue, findRejectedArgument } from "../policy/argument-rules.ts";
import { addConstraints } from "../policy/show-constraints.ts";
import { asObject } from "../schema/model-schema.ts";
import type { Schema } from "../schema/subschemas.ts";
import { omitArguments } from "./bind-arguments.ts";
import { createValidationFailure, mapMaybePromise, type SchemaSource } from "./tool-schema.ts";

/** A tool's schema as the policy leaves it. Validation does not transform, since `execute` parses the complete arguments. */
export function createVisibleSource(
  fullSchema: SchemaSource,
  rules: ArgumentRules,
  boundNames: string[],
): SchemaSource {
  const unboundSchema = boundNames.length > 0 ? omitArguments(fullSchema, boundNames) : fullSchema;
  return {
    getJsonSchema: () => mapMaybePromise(fullSchema.getJsonSchema(), (schema) => createVisibleSchema(schema, rules)),
    validate(value, preferSync) {
      const message = findRejectedArgument(value, rules) ?? findConstraintIssue(value as JsonObject, rules);
      if (message) return createValidationFailure([{ code: "unrecognized_keys", keys: [], path: [], message }]);
      return mapMaybePromise(unboundSchema.validate(value, preferSync), (result) =>
        result.success ? { success: true, value } : result,
      );
    },
  };
}

function createVisibleSchema(fullSchema: JsonObject, { reject = [], constraints = {} }: ArgumentRules): JsonObject {
  const schema = reject.length > 0 ? hideArguments(fullSchema, reject) : fullSchema;
  // A constraint must not show an argument again that the user deleted or renamed.
  const isAccepted = (argument: string): boolean =>
    schema["additionalProperties"] !== false || Object.hasOwn(asObject(schema["properties"]), argument);
  const visibleConstraints = Object.entries(constraints)
    .filter(([argument]) => !reject.includes(argument) && isAccepted(argument))
    .map(([argument, rule]): [string, Schema[]] => [argument, (asObject(rule)["allOf"] ?? [rule]) as Schema[]]);
  return addConstraints(schema, visibleConstraints);
}
