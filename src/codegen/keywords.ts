import { getEnumValues } from "../json-schema/enum-values.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { isValidationKeyword } from "../runtime/schema/subschemas.ts";
import { isOfType } from "../runtime/schema/validate-value.ts";

/** The keywords that apply further schemas to the same value. */
export const COMBINATORS: readonly string[] = ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

export function getTypes(schema: JsonObject): string[] {
  const { type = [] } = schema;
  return (typeof type === "string" ? [type] : type) as string[];
}

export function pickKeywords(schema: JsonObject, isSelected: (keyword: string) => boolean): JsonObject {
  const picked: JsonObject = {};
  for (const keyword in schema) if (isSelected(keyword)) picked[keyword] = schema[keyword];
  return picked;
}

export function omitKeywords(schema: JsonObject, keywords: readonly string[]): JsonObject {
  return pickKeywords(schema, (keyword) => !keywords.includes(keyword));
}

export function getValidationKeywords(schema: JsonObject): JsonObject {
  return pickKeywords(schema, isValidationKeyword);
}

/** The values of `enum` or `const` that also satisfy `type`, or `undefined` if the schema has neither keyword. */
export function getAllowedValues(schema: JsonObject): unknown[] | undefined {
  const enumValues = getEnumValues(schema);
  const types = getTypes(schema);
  return (
    enumValues &&
    [...new Set(enumValues)].filter((value) => types.length === 0 || types.some((type) => isOfType(value, type)))
  );
}

export function isPrimitive(value: unknown): boolean {
  return value === null || typeof value !== "object";
}
