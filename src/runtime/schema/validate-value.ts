import { toCanonicalJson } from "../core/canonical-json.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";

type Bounds = Partial<Record<string, number>>;

const SIZE_KEYWORDS = {
  characters: ["minLength", "maxLength"],
  items: ["minItems", "maxItems"],
  properties: ["minProperties", "maxProperties"],
} as const;

/** Describes how a value violates a schema's assertion keywords. The caller applies subschemas and `pattern`. */
export function findValueIssue(schema: JsonObject, input: unknown): string | false | undefined {
  const value = typeof input === "bigint" ? Number(input) : input;
  const { type: declaredTypes = [] } = schema;
  const types = (Array.isArray(declaredTypes) ? declaredTypes : [declaredTypes]) as string[];
  if (types.length > 0 && !types.some((type) => isOfType(value, type))) return `must be of type ${types.join(" or ")}`;
  if ("const" in schema && toCanonicalJson(value) !== toCanonicalJson(schema["const"]))
    return `must be ${toCanonicalJson(schema["const"])}`;
  const enumIssue = Array.isArray(schema["enum"]) && findEnumIssue(schema["enum"], value);
  if (enumIssue) return enumIssue;
  if (typeof value === "number") return findNumberIssue(schema as Bounds, value);
  if (typeof value === "string") return findLengthIssue(schema, value);
  if (isJsonObject(value)) return findObjectIssue(schema, value);
  if (!Array.isArray(value)) return undefined;
  const hasDuplicates = schema["uniqueItems"] === true && new Set(value.map(toCanonicalJson)).size < value.length;
  return hasDuplicates ? "must not have duplicate items" : findSizeIssue(schema, "items", () => value.length);
}

export function isOfType(value: unknown, type: string): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

const enumCache = new WeakMap<unknown[], { members: Set<string>; issue: string }>();

// Each `enum` is serialized once, however many items are validated against it.
function findEnumIssue(allowedValues: unknown[], value: unknown): string | false {
  let entry = enumCache.get(allowedValues);
  if (!entry) {
    const members = allowedValues.map(toCanonicalJson);
    const issue = `must be ${members.length === 1 ? "" : "one of "}${members.join(", ")}`;
    entry = { members: new Set(members), issue };
    enumCache.set(allowedValues, entry);
  }
  return !entry.members.has(toCanonicalJson(value)) && entry.issue;
}

function findNumberIssue(
  { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf }: Bounds,
  value: number,
): string | false {
  if (minimum !== undefined && value < minimum) return `must be at least ${minimum}`;
  if (maximum !== undefined && value > maximum) return `must be at most ${maximum}`;
  if (exclusiveMinimum !== undefined && value <= exclusiveMinimum) return `must be greater than ${exclusiveMinimum}`;
  if (exclusiveMaximum !== undefined && value >= exclusiveMaximum) return `must be less than ${exclusiveMaximum}`;
  if (multipleOf === undefined) return false;
  // 0.3 is a multiple of 0.1, although the quotient has a rounding error.
  const quotient = value / multipleOf;
  const isMultiple = Math.abs(quotient - Math.round(quotient)) <= 4 * Number.EPSILON * Math.abs(quotient);
  return !isMultiple && `must be a multiple of ${multipleOf}`;
}

function findObjectIssue(schema: JsonObject, value: JsonObject): string | false {
  const hasKey = (key: string): boolean => Object.hasOwn(value, key) && value[key] !== undefined;
  const { required = [], dependentRequired } = schema as {
    required?: string[];
    dependentRequired?: Record<string, string[]>;
  };
  const dependentKeys = dependentRequired
    ? Object.entries(dependentRequired).flatMap(([key, keys]) => (hasKey(key) ? keys : []))
    : [];
  const missingKeys = [...required, ...dependentKeys].filter((key) => !hasKey(key));
  if (missingKeys.length > 0) return `lacks the required ${missingKeys.map(toCanonicalJson).join(", ")}`;
  return findSizeIssue(schema, "properties", () => Object.keys(value).filter(hasKey).length);
}

function findSizeIssue(schema: JsonObject, unit: keyof typeof SIZE_KEYWORDS, getSize: () => number): string | false {
  const [minKeyword, maxKeyword] = SIZE_KEYWORDS[unit];
  const { [minKeyword]: minSize, [maxKeyword]: maxSize } = schema as Bounds;
  if (minSize !== undefined && getSize() < minSize) return `must have at least ${minSize} ${unit}`;
  return maxSize !== undefined && getSize() > maxSize && `must have at most ${maxSize} ${unit}`;
}

// JSON Schema measures a string in code points, of which each is one or two UTF-16 code units.
function findLengthIssue(schema: JsonObject, text: string): string | false {
  const { minLength = 0, maxLength = Infinity } = schema as Bounds;
  if (text.length >= 2 * minLength && text.length <= maxLength) return false;
  return findSizeIssue(schema, "characters", () => text.replace(/[\u{10000}-\u{10ffff}]/gu, "_").length);
}
