export type JsonObject = Record<string, unknown>;

/** The largest message that is sent to or received from a server. */
export const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;
export const MESSAGE_TOO_LARGE = "a message is larger than the limit of 256 MiB";

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Replaces the leaves of a JSON value. Unchanged subtrees are not copied. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null) return replace(value);
  const source = value as JsonObject;
  let copy: JsonObject | undefined;
  for (const key of Object.keys(source)) {
    const child = mapLeaves(source[key], replace);
    if (child === source[key]) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...source }) as JsonObject;
    copy[key] = child;
  }
  return copy ?? value;
}

export function omitKeys(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Encodes text as JSON `\uXXXX` escapes. */
export function toUnicodeEscapes(text: string): string {
  return text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
