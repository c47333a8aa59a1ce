import { isJsonObject, type JsonObject, omitKeys } from "../core/json.ts";
import { asArray, asObject, listBranches } from "../schema/model-schema.ts";
import { getDefinitionName } from "../schema/subschemas.ts";

// OpenAI's subset of JSON Schema: https://platform.openai.com/docs/guides/structured-outputs#supported-schemas
const STRUCTURAL_KEYWORDS = "$defs $ref anyOf oneOf properties required additionalProperties items description".split(
  " ",
);
const SUPPORTED_KEYWORDS = [
  "type title enum const minItems maxItems",
  "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf",
].flatMap((line) => line.split(" "));
const SUPPORTED_FORMATS = "date-time time date duration email hostname ipv4 ipv6 uuid".split(" ");
const UNSUPPORTED_PATTERN = /\(\?[^:]|\\[1-9]|\[\[:/;
// Strict mode would make values that these keywords describe impossible to send.
const INCOMPATIBLE_KEYWORDS = ["allOf", "prefixItems", "patternProperties"];
const LIMITS = { depth: 10, propertyCount: 5000, enumValueCount: 1000, characterCount: 120_000 };
const LARGE_ENUM = { valueCount: 250, maxCharacterCount: 15_000 };

/**
 * Converts the model's copy of an input schema to OpenAI's strict subset: every object is closed, and an optional
 * property becomes required and nullable. Returns `undefined` if the schema has no strict form, as with a map.
 */
export function toStrictSchema(root: JsonObject): JsonObject | undefined {
  const definitions = asObject(root["$defs"]);
  const totals = { propertyCount: 0, enumValueCount: 0, characterCount: Object.keys(definitions).join("").length };
  let isConvertible = true;

  function convertSchema(schema: unknown, depth: number): JsonObject {
    if (!isJsonObject(schema) || !hasStrictForm(schema, definitions, schema === root) || depth > LIMITS.depth) {
      isConvertible = false;
      return {};
    }
    const node = convertLocalKeywords(schema);
    const values = "const" in schema ? [schema["const"]] : asArray(schema["enum"]);
    totals.enumValueCount += values.length;
    totals.characterCount += values.join("").length;
    // A `$ref` may have no sibling keywords.
    if ("$ref" in schema) {
      const reference = { $ref: schema["$ref"] };
      return "description" in node ? { description: node["description"], anyOf: [reference] } : reference;
    }
    const branches = schema["anyOf"] ?? schema["oneOf"];
    if (Array.isArray(branches))
      return { ...omitKeys(node, ["type"]), anyOf: branches.map((branch) => convertSchema(branch, depth)) };
    if (hasType(schema, "array")) node["items"] = convertSchema(schema["items"], depth + 1);
    return hasType(schema, "object") ? { ...node, ...convertProperties(schema, depth) } : node;
  }

  function convertProperties(schema: JsonObject, depth: number): JsonObject {
    const entries = Object.entries(asObject(schema["properties"])).map(([name, property]) => {
      const converted = convertSchema(property, depth + 1);
      return [name, asArray(schema["required"]).includes(name) ? converted : makeNullable(converted)] as const;
    });
    const required = entries.map(([name]) => name);
    totals.propertyCount += required.length;
    totals.characterCount += required.join("").length;
    return { properties: Object.fromEntries(entries), required, additionalProperties: false };
  }

  const strictRoot = convertSchema(root, 0);
  const definitionEntries = Object.entries(definitions).map(([name, schema]) => [name, convertSchema(schema, 1)]);
  const exceedsLimit = Object.entries(totals).some(([name, total]) => total > LIMITS[name as keyof typeof totals]);
  if (!isConvertible || exceedsLimit) return undefined;
  return definitionEntries.length > 0 ? { ...strictRoot, $defs: Object.fromEntries(definitionEntries) } : strictRoot;
}

function hasStrictForm(schema: JsonObject, definitions: JsonObject, isRoot: boolean): boolean {
  if (INCOMPATIBLE_KEYWORDS.some((keyword) => keyword in schema)) return false;
  const values = "const" in schema ? [schema["const"]] : asArray(schema["enum"]);
  if (values.some((value) => typeof value === "object" && value !== null)) return false;
  if (values.length > LARGE_ENUM.valueCount && values.join("").length > LARGE_ENUM.maxCharacterCount) return false;

  const propertyNames = Object.keys(asObject(schema["properties"]));
  const combinators = ["$ref", "anyOf", "oneOf"].filter((keyword) => keyword in schema);
  if (combinators.length > 0) {
    const isResolvable = !("$ref" in schema) || Object.hasOwn(definitions, getDefinitionName(schema["$ref"]));
    return combinators.length === 1 && propertyNames.length === 0 && isResolvable && !isRoot;
  }
  if (!hasType(schema, "object")) return "type" in schema || values.length > 0;
  const { additionalProperties, required } = schema;
  const isMap = isJsonObject(additionalProperties) || (propertyNames.length === 0 && additionalProperties !== false);
  return !isMap && asArray(required).every((name) => propertyNames.includes(name as string));
}

/** Keeps the supported keywords, and moves the others to the description. The tool's validation still enforces them. */
function convertLocalKeywords(schema: JsonObject): JsonObject {
  const isSupported = ([keyword, value]: [string, unknown]): boolean => {
    if (keyword === "format") return hasType(schema, "string") && SUPPORTED_FORMATS.includes(value as string);
    if (keyword === "pattern") return !UNSUPPORTED_PATTERN.test(value as string);
    return SUPPORTED_KEYWORDS.includes(keyword);
  };
  const entries = Object.entries(omitKeys(schema, STRUCTURAL_KEYWORDS));
  const node = Object.fromEntries(entries.filter(isSupported));
  const unsupportedEntries = entries.filter((entry) => !isSupported(entry));
  const unsupportedJson = unsupportedEntries.length > 0 && JSON.stringify(Object.fromEntries(unsupportedEntries));
  const description = [schema["description"], unsupportedJson].filter(Boolean).join("\n");
  const values = "const" in schema ? [schema["const"]] : asArray(schema["enum"]);
  const types = [...new Set(values.map((value) => (value === null ? "null" : typeof value)))];
  return {
    ...(types.length > 0 && { type: types.length === 1 ? types[0] : types }),
    ...node,
    ...(description && { description }),
  };
}

function makeNullable(schema: JsonObject): JsonObject {
  if (acceptsNull(schema, {})) return schema;
  const { description, ...keywords } = schema;
  const branches = Array.isArray(schema["anyOf"]) && Object.keys(keywords).length === 1 ? schema["anyOf"] : [keywords];
  return { ...(description !== undefined && { description }), anyOf: [...branches, { type: "null" }] };
}

export function acceptsNull(schema: unknown, definitions: JsonObject): boolean {
  return listBranches(schema, ["anyOf", "oneOf"], definitions).some(
    (branch) => hasType(branch, "null") && allowsValue(branch, null),
  );
}

/** Whether the `const` or `enum` of `schema`, if it has one, includes the primitive `value`. */
export function allowsValue(schema: JsonObject, value: unknown): boolean {
  return "const" in schema ? schema["const"] === value : !("enum" in schema) || asArray(schema["enum"]).includes(value);
}

function hasType(schema: JsonObject, type: string): boolean {
  return [schema["type"]].flat().includes(type);
}
