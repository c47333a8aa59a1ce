import { isJsonObject, type JsonObject } from "../core/json.ts";

/** A JSON Schema of draft 2020-12. */
export type Schema = JsonObject | boolean;

const SINGLE_SCHEMA_KEYWORDS = [
  "items",
  "contains",
  "additionalProperties",
  "propertyNames",
  "unevaluatedItems",
  "unevaluatedProperties",
  "not",
  "if",
  "then",
  "else",
];
const SCHEMA_ARRAY_KEYWORDS = ["allOf", "anyOf", "oneOf", "prefixItems"];
const SCHEMA_MAP_KEYWORDS = ["properties", "patternProperties", "dependentSchemas", "$defs"];

/** The layout of each keyword that contains subschemas: one schema, an array, or a map by name. */
export const SUBSCHEMA_KEYWORDS: ReadonlyMap<string, "single" | "listed" | "named"> = new Map([
  ...SINGLE_SCHEMA_KEYWORDS.map((keyword) => [keyword, "single"] as const),
  ...SCHEMA_ARRAY_KEYWORDS.map((keyword) => [keyword, "listed"] as const),
  ...SCHEMA_MAP_KEYWORDS.map((keyword) => [keyword, "named"] as const),
]);

const ASSERTION_KEYWORDS = new Set(
  [
    "$ref type enum const required dependentRequired minProperties maxProperties",
    "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern",
    "minItems maxItems uniqueItems minContains maxContains",
  ].flatMap((group) => group.split(" ")),
);

/** Whether a keyword affects validation. All others, including `format` and `default`, are annotations. */
export function isValidationKeyword(keyword: string): boolean {
  return ASSERTION_KEYWORDS.has(keyword) || SUBSCHEMA_KEYWORDS.has(keyword);
}

/** A copy of a schema with each direct subschema replaced. */
export function mapSubschemas(
  schema: JsonObject,
  replace: (subschema: Schema, keyword: string) => unknown,
): JsonObject {
  const copy = { ...schema };
  for (const keyword in schema) {
    const layout = SUBSCHEMA_KEYWORDS.get(keyword);
    if (!layout) continue;
    const value = schema[keyword];
    if (layout === "single") copy[keyword] = replace(value as Schema, keyword);
    else if (layout === "listed" && Array.isArray(value))
      copy[keyword] = value.map((item: Schema) => replace(item, keyword));
    else if (layout === "named" && isJsonObject(value)) {
      copy[keyword] = Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, replace(item as Schema, keyword)]),
      );
    }
  }
  return copy;
}

/** The name in a `#/$defs/<name>` reference, the only kind that a normalized schema has. */
export function getDefinitionName(reference: unknown): string {
  return String(reference).slice("#/$defs/".length);
}
