import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import { compileValidator } from "../../runtime/schema/validate.ts";
import { formatSuggestions } from "../../text/suggestions.ts";
import { formatJsonType } from "../formats/field-reader.ts";

/** The position of a value in a policy. */
export interface PolicyLocation {
  /** Names the server and its file. */
  label: string;
  /** The keys from the server's entry to the value. */
  keys: readonly string[];
}

export function appendKeys({ label, keys }: PolicyLocation, ...childKeys: string[]): PolicyLocation {
  return { label, keys: [...keys, ...childKeys] };
}

/** `detail` is the predicate of a sentence whose subject is the key, with its punctuation. */
export function createPolicyError({ label, keys }: PolicyLocation, detail: string): McpinError {
  return new McpinError("invalid_policy", `${label}: "${keys.join(".")}" ${detail}`);
}

/** Validates `value` against `schema`. YAML frontmatter parses every scalar as a string, so those are converted. */
export function readField(value: unknown, schema: JsonObject, location: PolicyLocation): unknown {
  const converted = typeof value === "string" ? convertScalar(value, schema["type"]) : value;
  const issue = compileValidator(schema)(converted);
  if (issue === undefined) return converted;
  const allowedValues = (schema["enum"] ?? []) as string[];
  const suggestion = typeof value === "string" ? formatSuggestions(value, allowedValues) : "";
  const received = typeof value === "object" ? formatJsonType(value) : JSON.stringify(value);
  throw createPolicyError(location, `is invalid: ${issue}, got ${received}.${suggestion}`);
}

export function readObject(value: unknown, location: PolicyLocation): JsonObject {
  if (isJsonObject(value)) return value;
  throw createPolicyError(location, `must be an object, got ${formatJsonType(value)}.`);
}

/** Converts each member of the object `value`. */
export function readMembers<Member>(
  value: unknown,
  location: PolicyLocation,
  readMember: (member: unknown, location: PolicyLocation, key: string) => Member,
): Record<string, Member> {
  return Object.fromEntries(
    Object.entries(readObject(value, location)).map(([key, member]) => [
      key,
      readMember(member, appendKeys(location, key), key),
    ]),
  );
}

function convertScalar(text: string, type: unknown): unknown {
  if (type === "boolean" && /^(?:true|false)$/.test(text)) return text === "true";
  return (type === "number" || type === "integer") && /^-?\d[\d.eE+-]*$/.test(text) && Number.isFinite(Number(text))
    ? Number(text)
    : text;
}
