import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";

/** Reads the first of `keys` whose value is neither `undefined` nor `null`. */
type ReadField<Value> = (...keys: string[]) => Value | undefined;

/** Validating accessors for the fields of a config object. */
export interface FieldReader {
  readString: ReadField<string>;
  readBoolean: ReadField<boolean>;
  readStringArray: ReadField<string[]>;
  /** Reads a string, or an array of strings joined with spaces. */
  readSpaceDelimited: ReadField<string>;
  readStringMap: ReadField<Record<string, string>>;
  /** `false`, with which some clients disable a feature, is read as absent. */
  readObject: ReadField<JsonObject>;
  readPositiveNumber(maximum: number, ...keys: string[]): number | undefined;
  throwError(detail: string): never;
}

/** `label` names the server and its file in errors. They give a value's type only, since the value may be a secret. */
export function createFieldReader(raw: JsonObject, label: string): FieldReader {
  const throwError = (detail: string): never => {
    throw new McpinError("invalid_config", `${label}: ${detail}.`);
  };
  const throwTypeError = (key: string, expected: string, value: unknown): never =>
    throwError(`"${key}" must be ${expected}, got ${formatJsonType(value)}`);
  const createAccessor =
    <Value>(convert: (value: unknown, key: string) => Value | undefined): ReadField<Value> =>
    (...keys) => {
      const key = keys.find((candidate) => raw[candidate] !== undefined && raw[candidate] !== null);
      return key === undefined ? undefined : convert(raw[key], key);
    };
  // Ports and flags are often written without quotes.
  const toText = (value: unknown, key: string): string =>
    ["string", "number", "bigint", "boolean"].includes(typeof value)
      ? String(value)
      : throwTypeError(key, "a string", value);
  const toStringArray = (value: unknown, key: string): string[] =>
    Array.isArray(value)
      ? value.map((item, index) => toText(item, `${key}[${index}]`))
      : throwTypeError(key, "an array", value);
  const toObject = (value: unknown, key: string): JsonObject =>
    isJsonObject(value) ? value : throwTypeError(key, "an object", value);
  return {
    readString: createAccessor(toText),
    // Every scalar in YAML frontmatter is parsed as a string.
    readBoolean: createAccessor((value, key) =>
      /^(?:true|false)$/i.test(String(value)) ? /^true$/i.test(String(value)) : throwTypeError(key, "a boolean", value),
    ),
    readStringArray: createAccessor(toStringArray),
    readSpaceDelimited: createAccessor((value, key) => toStringArray([value].flat(), key).join(" ")),
    readStringMap: createAccessor((value, key) =>
      Object.fromEntries(
        Object.entries(toObject(value, key)).map(([name, item]) => [name, toText(item, `${key}.${name}`)]),
      ),
    ),
    readObject: createAccessor((value, key) => (value === false ? undefined : toObject(value, key))),
    readPositiveNumber: (maximum, ...keys) =>
      createAccessor((value, key) => {
        const number = typeof value === "object" || typeof value === "boolean" ? Number.NaN : Number(value);
        if (number > 0 && number <= maximum) return number;
        const received = Number.isNaN(number) ? formatJsonType(value) : number;
        return throwError(`"${key}" must be a positive number of at most ${maximum}, got ${received}`);
      })(...keys),
    throwError,
  };
}

export function formatJsonType(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "object") return Array.isArray(value) ? "an array" : "an object";
  return `a ${typeof value}`;
}
