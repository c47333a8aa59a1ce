import { createPolicyError, type PolicyLocation } from "../config/policy/read-field.ts";
import type { AllowedTypes, JsonType } from "../json-schema/allowed-types.ts";
import { parseBoundValue } from "../runtime/policy/bound-values.ts";
import { mapSubschemas, type Schema } from "../runtime/schema/subschemas.ts";

const IN_PLACE_KEYWORDS = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];
const KEYWORDS_BY_TYPE: [JsonType, RegExp][] = [
  ["string", /^pattern$|Length$/],
  ["number", /imum$|^multipleOf$/],
  ["array", /items$|contains$/i],
  ["object", /properties$|required$|^propertyNames$|^dependentSchemas$/i],
];

/** Adapts `constraint` to the `types` of its argument. Throws if none of its keywords applies to those types. */
export function resolveConstraint(constraint: Schema, types: AllowedTypes, location: PolicyLocation): Schema {
  if (typeof constraint === "boolean" || !types?.size) return constraint;
  const keywords = Object.keys(constraint);
  const constrainedTypes = KEYWORDS_BY_TYPE.filter(([, pattern]) => keywords.some((keyword) => pattern.test(keyword)));
  if (constrainedTypes.length > 0 && !constrainedTypes.some(([type]) => types.has(type))) {
    const hint = types.has("array") ? ' To constrain each item, put the keywords under "items".' : "";
    const expected = constrainedTypes.map(([type]) => type).join(" or ");
    const detail = `applies to the type ${expected}, but the argument's type is ${[...types].join(" or ")}.${hint}`;
    throw createPolicyError(location, detail);
  }
  return types.has("string") ? constraint : parseEnumValues(constraint);
}

// YAML frontmatter has only strings, and `not: { const: "0" }` would accept the number 0.
function parseEnumValues(schema: Schema): Schema {
  if (typeof schema === "boolean") return schema;
  const parseValue = (value: unknown): unknown => {
    const parsed = typeof value === "string" ? parseBoundValue(value) : value;
    return typeof parsed === "string" ? value : parsed;
  };
  const copy = mapSubschemas(schema, (child, keyword) =>
    IN_PLACE_KEYWORDS.includes(keyword) ? parseEnumValues(child) : child,
  );
  if ("const" in copy) copy["const"] = parseValue(copy["const"]);
  if (Array.isArray(copy["enum"])) copy["enum"] = copy["enum"].map(parseValue);
  return copy;
}
