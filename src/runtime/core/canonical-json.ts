import { isJsonObject } from "./json.ts";

/**
 * JSON text that is identical for two values that differ only in key order. Properties whose value is `undefined` are
 * omitted. Unlike `JSON.stringify`, it accepts a `bigint`, and distinguishes `undefined` and `Infinity` from `null`.
 */
export function toCanonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toCanonicalJson).join(",")}]`;
  if (!isJsonObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const members = Object.keys(value)
    .filter((key) => value[key] !== undefined)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${toCanonicalJson(value[key])}`);
  return `{${members.join(",")}}`;
}
