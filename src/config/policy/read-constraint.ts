import type { JsonObject } from "../../runtime/core/json.ts";
import { compilePattern } from "../../runtime/schema/match-pattern.ts";
import { type Schema, SUBSCHEMA_KEYWORDS } from "../../runtime/schema/subschemas.ts";
import { formatSuggestions } from "../../text/suggestions.ts";
import { appendKeys, createPolicyError, type PolicyLocation, readField, readMembers } from "./read-field.ts";

const MAX_DEPTH = 32;
const TYPE = { enum: ["string", "number", "integer", "boolean", "null", "array", "object"] };
const STRINGS = { type: "array", items: { type: "string" } };
const describeKeywords = (keywords: string, schema: JsonObject): Record<string, JsonObject> =>
  Object.fromEntries(keywords.split(" ").map((keyword) => [keyword, schema]));

/** The JSON Schema of each constraint keyword that has no subschema. */
export const CONSTRAINT_FIELDS: Readonly<Record<string, JsonObject>> = {
  type: { anyOf: [TYPE, { type: "array", items: TYPE, minItems: 1 }] },
  enum: { type: "array" },
  const: {},
  required: STRINGS,
  dependentRequired: { type: "object", additionalProperties: STRINGS },
  uniqueItems: { type: "boolean" },
  multipleOf: { type: "number", exclusiveMinimum: 0 },
  ...describeKeywords("pattern title description", { type: "string" }),
  ...describeKeywords("minimum maximum exclusiveMinimum exclusiveMaximum", { type: "number" }),
  ...describeKeywords("minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties", {
    type: "integer",
    minimum: 0,
  }),
};

/** The constraint keywords that have subschemas. References are not supported. */
export const CONSTRAINT_APPLICATORS: ReadonlyMap<string, "single" | "listed" | "named"> = new Map(
  [...SUBSCHEMA_KEYWORDS].filter(([keyword]) => keyword !== "$defs"),
);

/** Reads one argument's constraint. JSON Schema ignores what it cannot enforce; here that is an error. */
export function readConstraint(value: unknown, location: PolicyLocation): Schema {
  if (typeof value !== "object" && ["true", "false"].includes(String(value))) return String(value) === "true";
  if (location.keys.length > MAX_DEPTH)
    throw createPolicyError(location, `is nested deeper than the limit of ${MAX_DEPTH} levels.`);
  return readMembers(value, location, readKeyword);
}

function readKeyword(value: unknown, location: PolicyLocation, keyword: string): unknown {
  switch (CONSTRAINT_APPLICATORS.get(keyword)) {
    case "single":
      return readConstraint(value, location);
    case "listed":
      return (readField(value, { type: "array", minItems: 1 }, location) as unknown[]).map((item, index) =>
        readConstraint(item, appendKeys(location, String(index))),
      );
    case "named":
      return readMembers(value, location, (member, memberLocation, key) => {
        if (keyword === "patternProperties") assertEnforceablePattern(key, memberLocation);
        return readConstraint(member, memberLocation);
      });
  }
  if (!Object.hasOwn(CONSTRAINT_FIELDS, keyword)) {
    const keywords = [...Object.keys(CONSTRAINT_FIELDS), ...CONSTRAINT_APPLICATORS.keys()];
    const hint = keyword === "format" ? ' Use "pattern".' : formatSuggestions(keyword, keywords);
    throw createPolicyError(location, `is not a JSON Schema keyword that mcpin enforces.${hint}`);
  }
  const converted = readField(value, CONSTRAINT_FIELDS[keyword] as JsonObject, location);
  if (keyword === "pattern") assertEnforceablePattern(converted as string, location);
  return converted;
}

function assertEnforceablePattern(pattern: string, location: PolicyLocation): void {
  if (!compilePattern(pattern))
    throw createPolicyError(
      location,
      "must be a JavaScript regular expression without backreferences, within the size limits of docs/policy.md.",
    );
}
