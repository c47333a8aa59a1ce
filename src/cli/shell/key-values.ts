import { type AllowedTypes, getAllowedTypes, getJsonType } from "../../json-schema/allowed-types.ts";
import { decodeBigNumbers } from "../../runtime/core/big-numbers.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import { parseExactJson } from "./exact-json.ts";

export type Pair = readonly [key: string, text: string];

/** Splits `key=value` or `key@=file` at the first `=`. */
export function splitPair(token: string): { key: string; text: string; isFile: boolean } {
  const separatorIndex = token.indexOf("=");
  const isFile = token[separatorIndex - 1] === "@";
  const key = token.slice(0, Math.max(0, isFile ? separatorIndex - 1 : separatorIndex));
  if (key) return { key, text: token.slice(separatorIndex + 1), isFile };
  throw new McpinError(
    "invalid_input",
    `Expected key=value, key@=file, one JSON object, or - for JSON on stdin, got "${token}".`,
  );
}

/** Coerces each value to the type in a normalized input schema. A value that does not fit stays a string, for validation to report. */
export function coercePairs(pairs: readonly Pair[], schema: JsonObject): JsonObject {
  const values = new Map<string, unknown>();
  for (const [key, text] of pairs) {
    const types = getAllowedTypes(schema, key, text);
    const value = coerceText(text, types.value);
    const allowsArray = types.value?.has("array") ?? false;
    const toArray = (item: unknown): unknown[] => (Array.isArray(item) ? item : [item]);
    if (values.has(key) && !allowsArray)
      throw new McpinError(
        "invalid_arguments",
        `The argument "${key}" is given twice, but its schema does not allow an array.`,
      );
    // Text that starts with a bracket and is not JSON is more likely a malformed array than an item.
    const isItem = allowsArray && typeof value === "string" && !types.value?.has("string") && !/^\s*\[/.test(text);
    const coercedValue = isItem ? [coerceText(text, types.item)] : value;
    values.set(key, values.has(key) ? [...toArray(values.get(key)), ...toArray(coercedValue)] : coercedValue);
  }
  return Object.fromEntries(values);
}

function coerceText(text: string, types: AllowedTypes): unknown {
  const allowsContainer = types?.has("array") || types?.has("object");
  if (types?.has("string") && !allowsContainer) return text;
  let value: unknown;
  try {
    value = parseExactJson(text);
  } catch {
    return text;
  }
  const type = getJsonType(decodeBigNumbers(value));
  if (type === "string" || (types && !types.has(type))) return text;
  if (type === "array" || type === "object") return value;
  // Without a declared type, 1.10 and 1e5 may be a version and a commit hash.
  return (types ? !types.has("string") : String(value) === text) ? value : text;
}
