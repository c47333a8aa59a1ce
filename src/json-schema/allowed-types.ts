import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { getDefinitionName, type Schema } from "../runtime/schema/subschemas.ts";
import type { Applicators } from "../runtime/schema/validate.ts";
import { getEnumValues } from "./enum-values.ts";

export type JsonType = "string" | "number" | "boolean" | "null" | "array" | "object";

/** The JSON types that a value may have. `undefined` means that the schema does not constrain the type. */
export type AllowedTypes = ReadonlySet<JsonType> | undefined;

type TypeQuery = (schema: JsonObject) => AllowedTypes;

/**
 * The types that a normalized input schema allows for an argument, and for that argument's items.
 * If a schema has `enum` or `const`, `string` is allowed only if `text`, when given, is one of the values.
 */
export function getAllowedTypes(
  root: JsonObject,
  key: string,
  text?: string,
): { value: AllowedTypes; item: AllowedTypes } {
  const definitions = (root["$defs"] ?? {}) as Record<string, Schema>;

  // Applies `query` to a schema and to its in-place subschemas, visiting each once.
  function createVisitor(
    query: TypeQuery,
    unionTypes: (results: AllowedTypes[]) => AllowedTypes,
  ): (schema: unknown) => AllowedTypes {
    const results = new Map<unknown, AllowedTypes>();
    const visit = (schema: unknown): AllowedTypes => {
      if (!isJsonObject(schema)) return schema === false ? new Set() : undefined;
      if (results.has(schema)) return results.get(schema);
      const { $ref, allOf = [], anyOf, oneOf } = schema as Applicators;
      const branchTypes = [anyOf, oneOf].map((branches) => branches && unionTypes(branches.map(visit)));
      const result = intersectTypes([
        query(schema),
        $ref ? visit(definitions[getDefinitionName($ref)]) : undefined,
        ...allOf.map(visit),
        ...branchTypes,
      ]);
      results.set(schema, result);
      return result;
    };
    return visit;
  }

  const getValueTypes = createVisitor((schema) => getLocalTypes(schema, text), unionAllTypes);
  const getItemTypes = createVisitor((schema) => getValueTypes(schema["items"]), unionConstrainedTypes);
  const getPropertyTypes = (query: (schema: unknown) => AllowedTypes): AllowedTypes =>
    createVisitor((schema) => query(getPropertySchema(schema, key)), unionConstrainedTypes)(root);
  return { value: getPropertyTypes(getValueTypes), item: getPropertyTypes(getItemTypes) };
}

export function getJsonType(value: unknown): JsonType {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return typeof value === "bigint" ? "number" : (typeof value as JsonType);
}

function getPropertySchema({ properties, patternProperties, additionalProperties }: JsonObject, key: string): unknown {
  if (isJsonObject(properties) && Object.hasOwn(properties, key)) return properties[key];
  // A server's patterns are evaluated only by the validator, which has a timeout.
  if (isJsonObject(patternProperties))
    return { anyOf: [...Object.values(patternProperties), additionalProperties ?? false] };
  return additionalProperties === false ? undefined : additionalProperties;
}

function getLocalTypes(schema: JsonObject, text: string | undefined): AllowedTypes {
  const enumValues = getEnumValues(schema);
  const declaredTypes = schema["type"] === undefined ? undefined : [schema["type"]].flat();
  if (Array.isArray(enumValues))
    return new Set(
      enumValues.filter((value) => typeof value !== "string" || value === (text ?? value)).map(getJsonType),
    );
  if (declaredTypes) return new Set(declaredTypes.map((type) => (type === "integer" ? "number" : type) as JsonType));
  return ["pattern", "format", "minLength", "maxLength"].some((keyword) => keyword in schema)
    ? new Set(["string"])
    : undefined;
}

function unionAllTypes(results: readonly AllowedTypes[]): AllowedTypes {
  return results.includes(undefined) ? undefined : unionConstrainedTypes(results);
}

// A branch that does not constrain the property or the items describes other arguments, or a non-array.
function unionConstrainedTypes(results: readonly AllowedTypes[]): AllowedTypes {
  const constrained = results.filter((result) => result !== undefined);
  return constrained.length > 0 ? new Set(constrained.flatMap((types) => [...types])) : undefined;
}

function intersectTypes(results: readonly AllowedTypes[]): AllowedTypes {
  const [first, ...others] = results.filter((result) => result !== undefined);
  return first && new Set([...first].filter((type) => others.every((types) => types.has(type))));
}
