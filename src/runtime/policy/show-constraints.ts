import { toCanonicalJson } from "../core/canonical-json.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { type Schema, SUBSCHEMA_KEYWORDS } from "../schema/subschemas.ts";

/** Adds each argument's constraints to an input schema, for display. */
export function addConstraints(schema: JsonObject, constraints: readonly [string, Schema[]][]): JsonObject {
  if (constraints.length === 0) return schema;
  const properties = new Map(Object.entries((schema["properties"] ?? {}) as Record<string, Schema>));
  for (const [argument, schemas] of constraints)
    properties.set(argument, schemas.reduce(addConstraint, properties.get(argument) ?? true));
  return { ...schema, properties: Object.fromEntries(properties) };
}

// Signatures and models read plain keywords best, so `allOf` holds only what cannot be merged.
function addConstraint(schema: Schema, constraint: Schema): Schema {
  if (!isJsonObject(schema)) return schema && constraint;
  if (!isJsonObject(constraint)) return constraint && schema;
  const merged = { ...schema };
  const unmerged: JsonObject = {};
  for (const [keyword, value] of Object.entries(constraint)) {
    const existing = schema[keyword];
    if (SUBSCHEMA_KEYWORDS.has(keyword) || keyword.endsWith("Contains")) unmerged[keyword] = value;
    else if (existing === undefined || keyword === "description" || keyword === "title") merged[keyword] = value;
    else if (keyword === "enum") merged[keyword] = (value as unknown[]).filter((item) => includesJson(existing, item));
    else if (/^(?:exclusive)?max/i.test(keyword)) merged[keyword] = Math.min(existing as number, value as number);
    else if (/^(?:exclusive)?min/i.test(keyword)) merged[keyword] = Math.max(existing as number, value as number);
    else unmerged[keyword] = value;
  }
  if (Object.keys(unmerged).length > 0) merged["allOf"] = [...((schema["allOf"] ?? []) as Schema[]), unmerged];
  return merged;
}

function includesJson(values: unknown, value: unknown): boolean {
  return (values as unknown[]).map(toCanonicalJson).includes(toCanonicalJson(value));
}
