// A copied runtime may include this file without `ai6.ts` or `ai7.ts`, which have the same directive.
/// <reference lib="esnext" />
import { isJsonObject, type JsonObject, omitKeys } from "../core/json.ts";
import { getDefinitionName, mapSubschemas, type Schema } from "./subschemas.ts";

/** The metadata key under which `constrain` stores a rule for the model's copy. */
export const RULE_KEY = "x-mcpin-rule";

const NUMBER_KEYWORDS = "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf".split(" ");

/** The validation keywords that apply only to values of one type. */
export const KEYWORDS_OF_TYPE: Readonly<Record<string, readonly string[]>> = {
  object: [
    "properties required additionalProperties patternProperties propertyNames minProperties maxProperties",
    "dependentRequired dependentSchemas unevaluatedProperties",
  ].flatMap((line) => line.split(" ")),
  array: "items prefixItems minItems maxItems uniqueItems contains minContains maxContains unevaluatedItems".split(" "),
  string: ["minLength", "maxLength", "pattern"],
  number: NUMBER_KEYWORDS,
  integer: NUMBER_KEYWORDS,
  boolean: [],
  null: [],
};
const TYPE_SPECIFIC_KEYWORDS = new Set(Object.values(KEYWORDS_OF_TYPE).flat());
const PREREQUISITE_KEYWORDS = new Map([
  ["then", "if"],
  ["else", "if"],
  ["minContains", "contains"],
  ["maxContains", "contains"],
]);

// Anthropic and OpenAI reject the entire request if the root of a tool's schema has one of these.
const UNSUPPORTED_ROOT_KEYWORDS = ["anyOf", "oneOf", "allOf", "enum", "const", "not", "$ref"];

/** Converts a normalized input schema to the model's copy: valid for providers, and without redundant keywords. */
export function toModelSchema(schema: JsonObject): JsonObject {
  const definitions: JsonObject = {};
  const root = flattenRoot(simplifySchema(schema, definitions) as JsonObject, definitions);
  return replaceLoneSurrogates(Object.keys(definitions).length > 0 ? { ...root, $defs: definitions } : root);
}

/** Returns a simplified copy of `schema`, and moves its `$defs` to `definitions`. */
function simplifySchema(schema: Schema, definitions: JsonObject): Schema {
  if (typeof schema === "boolean") return schema;
  const { $schema: _dialect, $defs, [RULE_KEY]: rule, ...localKeywords } = schema;
  for (const [name, definition] of Object.entries(asObject($defs))) {
    if (Object.hasOwn(definitions, name)) continue;
    definitions[name] = true;
    definitions[name] = simplifySchema(definition as Schema, definitions);
  }
  const node = mapSubschemas(localKeywords, (subschema) => simplifySchema(subschema, definitions));
  removeZodDefaults(node);
  if (isJsonObject(rule)) addRule(node, simplifySchema(rule, definitions) as JsonObject);
  removeInapplicableKeywords(node);

  // Zod closes a tuple with both `maxItems` and `items: false`, but providers expect `items` to be an object.
  if (node["items"] === false && node["maxItems"] === asArray(node["prefixItems"]).length) delete node["items"];

  const types = [node["type"]].flat();
  if (types.includes("array")) node["items"] ??= "unevaluatedItems" in node ? node["unevaluatedItems"] : {};
  if (types.includes("object")) node["properties"] ??= {};
  return node;
}

function removeZodDefaults(node: JsonObject): void {
  if (node["minimum"] === Number.MIN_SAFE_INTEGER) delete node["minimum"];
  if (node["maximum"] === Number.MAX_SAFE_INTEGER) delete node["maximum"];
  if (JSON.stringify(node["propertyNames"]) === '{"type":"string"}') delete node["propertyNames"];
  if (isEmptyObject(node["additionalProperties"])) {
    if (isEmptyObject(node["properties"] ?? {})) node["additionalProperties"] = true;
    else delete node["additionalProperties"];
  }
}

// Such a keyword has no effect on validation, but Google rejects it, as with `properties` on a string.
function removeInapplicableKeywords(node: JsonObject): void {
  const types = inferTypes(node);
  for (const keyword of Object.keys(node)) {
    const prerequisite = PREREQUISITE_KEYWORDS.get(keyword);
    const isForOtherType =
      TYPE_SPECIFIC_KEYWORDS.has(keyword) && types?.every((type) => !KEYWORDS_OF_TYPE[type]?.includes(keyword));
    if (isForOtherType || (prerequisite && !(prerequisite in node))) delete node[keyword];
  }
}

/** Returns the types of the values that `schema` can accept, or `undefined` if its keywords do not restrict them. */
function inferTypes(schema: unknown): string[] | undefined {
  if (!isJsonObject(schema)) return undefined;
  if ("type" in schema) return [schema["type"]].flat() as string[];
  const values = "const" in schema ? [schema["const"]] : schema["enum"];
  if (Array.isArray(values))
    return values.map((value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value));
  const branchTypes = asArray(schema["anyOf"] ?? schema["oneOf"]).map(inferTypes);
  return branchTypes.length > 0 && branchTypes.every((types) => types !== undefined) ? branchTypes.flat() : undefined;
}

function addRule(node: JsonObject, rule: JsonObject): void {
  if (Object.keys(rule).some((keyword) => keyword in node)) node["allOf"] = [...asArray(node["allOf"]), rule];
  else Object.assign(node, rule);
}

// Moves the branches' properties to the root, and the unsupported keywords to its description.
function flattenRoot(root: JsonObject, definitions: JsonObject): JsonObject {
  const unsupportedEntries = Object.entries(root).filter(([keyword]) => UNSUPPORTED_ROOT_KEYWORDS.includes(keyword));
  if (unsupportedEntries.length === 0) return { ...root, type: "object", properties: root["properties"] ?? {} };

  const propertyEntries = listBranches(root, ["anyOf", "oneOf", "allOf"], definitions).flatMap((branch) =>
    Object.entries(asObject(branch["properties"])),
  );
  const mergedProperties = [...Map.groupBy(propertyEntries, ([name]) => name)].map(([name, entries]) => {
    const variants = [...new Map(entries.map(([, schema]) => [JSON.stringify(schema), schema])).values()];
    return [name, variants.length === 1 ? variants[0] : { anyOf: variants }];
  });
  // `required` under `allOf` or `$ref` applies to every call, unlike `required` in one branch of a union.
  const required = new Set(listBranches(root, ["allOf"], definitions).flatMap((branch) => asArray(branch["required"])));
  const rule = `The arguments must also match this JSON Schema: ${JSON.stringify(Object.fromEntries(unsupportedEntries))}`;
  return {
    ...omitKeys(root, UNSUPPORTED_ROOT_KEYWORDS),
    type: "object",
    properties: { ...Object.fromEntries(mergedProperties), ...asObject(root["properties"]) },
    ...(required.size > 0 && { required: [...required] }),
    description: [root["description"], rule].filter(Boolean).join("\n\n"),
  };
}

/** Lists `root` and each schema that is reachable from it through `$ref` and `keywords`, depth first. */
export function listBranches(root: unknown, keywords: readonly string[], definitions: JsonObject): JsonObject[] {
  const branches = new Set<JsonObject>();
  function visitSchema(schema: unknown): void {
    if (!isJsonObject(schema) || branches.has(schema)) return;
    branches.add(schema);
    if ("$ref" in schema) visitSchema(definitions[getDefinitionName(schema["$ref"])]);
    for (const keyword of keywords) asArray(schema[keyword]).forEach(visitSchema);
  }
  visitSchema(root);
  return [...branches];
}

// `JSON.stringify` escapes a surrogate only if it is unpaired. Escaped backslashes are matched so that they are skipped.
function replaceLoneSurrogates(schema: JsonObject): JsonObject {
  const json = JSON.stringify(schema);
  if (!json.includes("\\ud")) return schema;
  return JSON.parse(
    json.replace(/\\\\|\\ud[89a-f]../g, (match) => (match === "\\\\" ? match : "\uFFFD")),
  ) as JsonObject;
}

function isEmptyObject(value: unknown): boolean {
  return isJsonObject(value) && Object.keys(value).length === 0;
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asObject(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}
