import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";

/** Whether two JSON values are equal, ignoring key order. It is faster than comparing their canonical JSON. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  let keyCountDifference = 0;
  for (const key in a) {
    if (!isSameJson(a[key], getOwnValue(b, key))) return false;
    if (a[key] !== undefined) keyCountDifference++;
  }
  for (const key in b) if (b[key] !== undefined) keyCountDifference--;
  return keyCountDifference === 0;
}

export function getKeyUnion(a: object, b: object): string[] {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])];
}

/** Reads an own property. `key` comes from a server, so it may be `constructor` or `__proto__`. */
export function getOwnValue(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Each key whose values differ in `a` and `b`, with both values. */
export function listChangedFields(a: JsonObject, b: JsonObject): [key: string, before: unknown, after: unknown][] {
  return getKeyUnion(a, b)
    .map((key): [string, unknown, unknown] => [key, getOwnValue(a, key), getOwnValue(b, key)])
    .filter(([, before, after]) => !isSameJson(before, after));
}
