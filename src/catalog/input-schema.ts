import { listInPlaceSchemas, normalizeSchema } from "../json-schema/normalize-schema.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { describeError } from "../runtime/errors.ts";
import { getDefinitionName, isValidationKeyword } from "../runtime/schema/subschemas.ts";
import type { Catalog, ToolDefinition } from "./catalog.ts";

const UNDECLARED_KEY_KEYWORDS = ["additionalProperties", "patternProperties", "unevaluatedProperties", "propertyNames"];

const normalizedSchemas = new WeakMap<JsonObject, JsonObject>();

/** Returns a tool's normalized input schema, with `type: "object"` at the root. Throws as `normalizeSchema` does. */
export function readInputSchema({ inputSchema }: Pick<ToolDefinition, "inputSchema">): JsonObject {
  const cachedSchema = normalizedSchemas.get(inputSchema);
  if (cachedSchema) return cachedSchema;
  const fullSchema = normalizeSchema(inputSchema);
  const inlinedSchema = inlineRootReference(fullSchema);
  // A second pass removes the definition that became the root, unless it is still referenced.
  const root = { ...(inlinedSchema === fullSchema ? fullSchema : normalizeSchema(inlinedSchema)), type: "object" };
  normalizedSchemas.set(inputSchema, root);
  return root;
}

/** Moves tools with an invalid input schema to `malformed`. Only tools that satisfy `isCandidate` are checked. */
export function partitionInvalidTools(catalog: Catalog, isCandidate: (tool: ToolDefinition) => boolean): Catalog {
  const malformed = [...(catalog.malformed ?? [])];
  const tools = catalog.tools.filter((tool) => {
    try {
      return !isCandidate(tool) || readInputSchema(tool);
    } catch (error) {
      malformed.push({ name: tool.name, problem: describeInvalidInputSchema(error) });
      return false;
    }
  });
  return { ...catalog, tools, malformed };
}

/** The `MalformedTool.problem` of a tool whose input schema was rejected with `error`. */
export function describeInvalidInputSchema(error: unknown): string {
  return `its input schema cannot be used, because ${describeError(error)}`;
}

/**
 * Adds `additionalProperties: false` to a root that declares properties and has no keyword for undeclared keys. This
 * is the only way in which validation is stricter than the server's schema.
 */
export function closeRootSchema(schema: JsonObject): JsonObject {
  const properties = (schema["properties"] ?? {}) as JsonObject;
  if (Object.keys(properties).length === 0) return schema;
  const isUndeclared = (key: string): boolean => !Object.hasOwn(properties, key);
  const coversUndeclaredKeys = (member: JsonObject): boolean =>
    UNDECLARED_KEY_KEYWORDS.some((keyword) => keyword in member) ||
    (member !== schema && listReferencedKeys(member).some(isUndeclared));
  if (listInPlaceSchemas(schema).some(coversUndeclaredKeys)) return schema;
  const undeclaredKeys = listReferencedKeys(schema).filter(isUndeclared);
  return {
    ...schema,
    properties: { ...properties, ...Object.fromEntries(undeclaredKeys.map((key) => [key, {}])) },
    additionalProperties: false,
  };
}

/** Whether the input schema refers to `argument`, even if only in `required`, a branch or a conditional. */
export function declaresArgument(tool: ToolDefinition, argument: string): boolean {
  return listInPlaceSchemas(readInputSchema(tool)).some((member) => listReferencedKeys(member).includes(argument));
}

function listReferencedKeys({ properties = {}, required = [], dependentRequired = {} }: JsonObject): string[] {
  return [
    ...Object.keys(properties as JsonObject),
    ...(required as string[]),
    ...Object.values(dependentRequired as Record<string, string[]>).flat(),
  ];
}

// Schema generators often emit a root that is only a `$ref` to the definition of the arguments.
function inlineRootReference(schema: JsonObject): JsonObject {
  const { $ref, $defs, type: _type, ...siblingKeywords } = schema;
  const target = $ref === undefined ? undefined : ($defs as JsonObject)[getDefinitionName($ref)];
  return isJsonObject(target) && !Object.keys(siblingKeywords).some(isValidationKeyword)
    ? inlineRootReference({ ...target, ...siblingKeywords, $defs })
    : schema;
}
