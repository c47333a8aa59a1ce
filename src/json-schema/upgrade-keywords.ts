import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { SUBSCHEMA_KEYWORDS } from "../runtime/schema/subschemas.ts";

const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];
// These keywords identify a schema or contain definitions. Assigning `__proto__` would set the prototype.
const REMOVED_KEYWORDS = new Set([
  "__proto__",
  "$schema",
  "$id",
  "id",
  "$anchor",
  "$dynamicAnchor",
  "$recursiveAnchor",
  "$vocabulary",
  "$defs",
  "definitions",
]);
const NULLABLE_KEYWORDS = ["const", "default", "example"];

const isString = (value: unknown): value is string => typeof value === "string";
const isStringArray = (value: unknown): value is string[] => Array.isArray(value) && value.every(isString);
const isType = (value: unknown): boolean => TYPES.includes(value as string);
const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

type Check = (value: unknown) => boolean;
const createChecks = (keywords: string, check: Check): [string, Check][] =>
  keywords.split(" ").map((keyword) => [keyword, check]);

const VALIDATION_CHECKS = new Map<string, Check>([
  ...createChecks("minimum maximum exclusiveMinimum exclusiveMaximum", Number.isFinite),
  ...createChecks("minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties", isCount),
  ...createChecks("pattern $ref $dynamicRef $recursiveRef", isString),
  ...[...SUBSCHEMA_KEYWORDS].flatMap(([keyword, layout]) =>
    layout === "single" ? [] : createChecks(keyword, layout === "named" ? isJsonObject : Array.isArray),
  ),
  ["type", (value) => (Array.isArray(value) ? value.every(isType) : isType(value))],
  ["multipleOf", (value) => Number.isFinite(value) && (value as number) > 0],
  ["uniqueItems", (value) => typeof value === "boolean"],
  ["enum", Array.isArray],
  ["required", isStringArray],
  ["dependentRequired", (value) => isJsonObject(value) && Object.values(value).every(isStringArray)],
]);

// Providers check a schema against the metaschema, so an annotation of the wrong type is dropped.
const ANNOTATION_CHECKS = new Map<string, Check>([
  ...createChecks("title description format $comment contentMediaType contentEncoding", isString),
  ...createChecks("deprecated readOnly writeOnly", (value) => typeof value === "boolean"),
  ["examples", Array.isArray],
]);

/**
 * Converts one schema's local keywords from any draft or OpenAPI dialect to draft 2020-12. Subschemas are not
 * converted. Throws if a validation keyword has an invalid value.
 */
export function upgradeKeywords(source: JsonObject): JsonObject {
  const schema: JsonObject = {};
  for (const keyword in source) {
    const value = source[keyword];
    if (REMOVED_KEYWORDS.has(keyword) || (value === null && !NULLABLE_KEYWORDS.includes(keyword))) continue;
    if (ANNOTATION_CHECKS.get(keyword)?.(value) !== false) schema[keyword] = value;
  }
  upgradeType(schema);
  upgradeBound(schema, "exclusiveMinimum", "minimum");
  upgradeBound(schema, "exclusiveMaximum", "maximum");
  upgradeItems(schema);
  upgradeProperties(schema);
  for (const keyword in schema) {
    if (VALIDATION_CHECKS.get(keyword)?.(schema[keyword]) !== false) continue;
    throw new Error(`its "${keyword}" has the invalid value ${JSON.stringify(schema[keyword]).slice(0, 80)}`);
  }
  return schema;
}

function upgradeType(schema: JsonObject): void {
  const { type, nullable } = schema;
  if (nullable !== undefined) delete schema["nullable"];
  if (type === undefined || (isString(type) && type !== "any" && nullable !== true)) return;
  const types = [...new Set([type, nullable === true ? "null" : []].flat())];
  if (types.length === 0 || types.includes("any")) delete schema["type"];
  else schema["type"] = types.length === 1 ? types[0] : types;
}

function upgradeBound(schema: JsonObject, exclusiveKeyword: string, inclusiveKeyword: string): void {
  const isExclusive = schema[exclusiveKeyword];
  if (typeof isExclusive !== "boolean") return;
  delete schema[exclusiveKeyword];
  if (!isExclusive || !(inclusiveKeyword in schema)) return;
  schema[exclusiveKeyword] = schema[inclusiveKeyword];
  delete schema[inclusiveKeyword];
}

function upgradeItems(schema: JsonObject): void {
  const { items, additionalItems } = schema;
  if (additionalItems !== undefined) delete schema["additionalItems"];
  if (!Array.isArray(items)) return;
  delete schema["items"];
  if (items.length > 0) schema["prefixItems"] = items;
  if (additionalItems !== undefined) schema["items"] = additionalItems;
}

function upgradeProperties(schema: JsonObject): void {
  const { properties, required, dependencies } = schema;
  // PHP serializes an empty object as an empty array.
  if (Array.isArray(properties) && properties.length === 0) schema["properties"] = {};
  // Draft 3 puts `required: true` on the property itself.
  if (typeof required === "boolean") delete schema["required"];
  const requiredNames = isJsonObject(properties)
    ? Object.keys(properties).filter((name) => (properties[name] as JsonObject | null)?.["required"] === true)
    : [];
  if (isStringArray(required) || requiredNames.length > 0)
    schema["required"] = [...new Set([...(isStringArray(required) ? required : []), ...requiredNames])];

  if (!isJsonObject(dependencies)) return;
  delete schema["dependencies"];
  for (const keyword of ["dependentRequired", "dependentSchemas"]) {
    const movedEntries = Object.entries(dependencies).filter(
      ([, dependency]) => Array.isArray(dependency) === (keyword === "dependentRequired"),
    );
    if (movedEntries.length > 0)
      schema[keyword] = { ...(schema[keyword] as JsonObject | undefined), ...Object.fromEntries(movedEntries) };
  }
}
