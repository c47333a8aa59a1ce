import { getEnumValues } from "../../json-schema/enum-values.ts";
import { toCanonicalJson } from "../../runtime/core/canonical-json.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { isValidationKeyword } from "../../runtime/schema/subschemas.ts";
import { listChangedFields } from "./compare-json.ts";

/** The effect of a change on the set of valid values. A `text` change affects only what the model reads. */
export type Effect = "narrows" | "widens" | "both" | "neither" | "text";

export type KeywordChange = [keyword: string, effect: Effect, before: unknown, after: unknown];

const ALL_TYPES = ["string", "number", "boolean", "null", "array", "object"];
const COUNT_KEYWORD = /^(min|max)(?:Length|Items|Properties|Contains)$/;
const BOUND_KEYWORD = /^(?:exclusiveM|m)(in|ax)imum$/;

/** Compares the local keywords of two schemas. `compareSubschemas` handles applicators and `required`. */
export function compareKeywords(a: JsonObject, b: JsonObject): KeywordChange[] {
  const changes = listChangedFields(a, b).flatMap(([keyword, before, after]): KeywordChange[] => {
    const effect = getKeywordEffect(keyword, a, b);
    return effect ? [[keyword, effect, before, after]] : [];
  });
  return [...changes, ...compareEnumValues(a, b)];
}

/** The types that a valid value can have. */
export function getPossibleTypes(schema: JsonObject): string[] {
  const declaredTypes = [schema["type"] ?? ALL_TYPES].flat() as string[];
  const enumTypes = getEnumValues(schema)?.map(getValueType);
  return enumTypes ? [...new Set(enumTypes)].filter((type) => allowsType(declaredTypes, type)) : declaredTypes;
}

export function allowsType(types: readonly string[], type: string): boolean {
  return types.includes(type) || (type === "integer" && types.includes("number"));
}

function combineEffects(narrows: boolean, widens: boolean): Effect | undefined {
  return narrows ? (widens ? "both" : "narrows") : widens ? "widens" : undefined;
}

function getKeywordEffect(keyword: string, a: JsonObject, b: JsonObject): Effect | undefined {
  const [before, after] = [a[keyword], b[keyword]];
  if (keyword === "type") return compareTypes(a, b);
  if (keyword === "uniqueItems") return combineEffects(!before && !!after, !!before && !after);
  // A server may enforce `format`, although mcpin treats it as an annotation.
  if (keyword === "pattern" || keyword === "format") return combineEffects(after !== undefined, before !== undefined);
  if (keyword === "multipleOf") {
    const isDivisor = (divisor: unknown, dividend: unknown): boolean =>
      divisor === undefined || Number.isInteger((dividend as number) / (divisor as number));
    return combineEffects(!isDivisor(after, before), !isDivisor(before, after)) ?? "neither";
  }
  const countBound = COUNT_KEYWORD.exec(keyword)?.[1];
  if (countBound) {
    const defaultLimit = countBound === "max" ? Infinity : Number(keyword === "minContains");
    const [oldValue, newValue] = [before ?? defaultLimit, after ?? defaultLimit] as [number, number];
    return countBound === "max"
      ? combineEffects(newValue < oldValue, newValue > oldValue)
      : combineEffects(newValue > oldValue, newValue < oldValue);
  }
  const side = BOUND_KEYWORD.exec(keyword)?.[1];
  if (side) return compareBounds(side, a, b);
  // Pinned code would send the argument in the wrong header, and the server would reject the call.
  if (keyword === "x-mcp-header") return "both";
  return isValidationKeyword(keyword) ? undefined : "text";
}

function compareTypes(a: JsonObject, b: JsonObject): Effect | undefined {
  const getDeclaredTypes = (schema: JsonObject): string[] => getPossibleTypes({ type: schema["type"] });
  if (getDeclaredTypes(a).toSorted().join() === getDeclaredTypes(b).toSorted().join()) return undefined;
  const losesType = (from: JsonObject, to: JsonObject): boolean =>
    getPossibleTypes(from).some((type) => !allowsType(getDeclaredTypes(to), type));
  return combineEffects(losesType(a, b), losesType(b, a)) ?? "neither";
}

// `minimum` and `exclusiveMinimum` together define one bound. An upper bound is compared as a negated lower bound.
function compareBounds(side: string, a: JsonObject, b: JsonObject): Effect | undefined {
  const sign = side === "in" ? 1 : -1;
  const getEffectiveBound = (schema: JsonObject): [limit: number, isExclusive: number] => {
    const readBound = (keyword: string): number => (keyword in schema ? sign * (schema[keyword] as number) : -Infinity);
    const [inclusive, exclusive] = [readBound(`m${side}imum`), readBound(`exclusiveM${side}imum`)];
    // Servers that use Zod declare the safe integer range on every integer.
    if (Math.max(inclusive, exclusive) <= (schema["type"] === "integer" ? Number.MIN_SAFE_INTEGER : -Infinity))
      return [-Number.MAX_VALUE, 0];
    return exclusive >= inclusive ? [exclusive, 1] : [inclusive, 0];
  };
  const [oldValue, newValue] = [getEffectiveBound(a), getEffectiveBound(b)];
  const tightening = newValue[0] - oldValue[0] || newValue[1] - oldValue[1];
  return combineEffects(tightening > 0, tightening < 0) ?? (newValue[0] === -Number.MAX_VALUE ? undefined : "neither");
}

function compareEnumValues(a: JsonObject, b: JsonObject): KeywordChange[] {
  const [before, after] = [getEnumValues(a), getEnumValues(b)];
  if (!before && !after) return [];
  if (!("enum" in a || "enum" in b)) {
    const effect = combineEffects(after !== undefined, before !== undefined) as Effect;
    return toCanonicalJson(before) === toCanonicalJson(after) ? [] : [["const", effect, a["const"], b["const"]]];
  }
  if (!before || !after) return [["enum", before ? "widens" : "narrows", before, after]];
  const [removed, added] = [listMissingValues(after, before), listMissingValues(before, after)];
  return [
    ...(removed.length > 0 ? [["enum", "narrows", removed, undefined] as KeywordChange] : []),
    ...(added.length > 0 ? [["enum", "widens", undefined, added] as KeywordChange] : []),
  ];
}

/** The members of `values` that are not in `list`. */
export function listMissingValues<Value>(list: readonly Value[], values: readonly Value[]): Value[] {
  const members = new Set(list.map(toCanonicalJson));
  return values.filter((value) => !members.has(toCanonicalJson(value)));
}

function getValueType(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
}
