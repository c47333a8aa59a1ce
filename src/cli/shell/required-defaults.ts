import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { getDefinitionName } from "../../runtime/schema/subschemas.ts";

const defaultsBySchema = new WeakMap<JsonObject, [key: string, value: unknown][]>();

/** Adds the default of each required argument that `args` omits. An optional argument is left to the server. */
export function addRequiredDefaults(args: JsonObject, schema: JsonObject): JsonObject {
  const defaults = defaultsBySchema.getOrInsertComputed(schema, listRequiredDefaults);
  if (defaults.length === 0) return args;
  return { ...args, ...Object.fromEntries(defaults.filter(([key]) => !Object.hasOwn(args, key))) };
}

function listRequiredDefaults(root: JsonObject): [key: string, value: unknown][] {
  const members = listUnconditionalSchemas([root], root);
  const requiredKeys = new Set(members.flatMap((member) => (member["required"] ?? []) as string[]));
  return [...requiredKeys].flatMap((key) => {
    const propertySchemas = members.map((member) => (member["properties"] as JsonObject | undefined)?.[key]);
    const source = listUnconditionalSchemas(propertySchemas, root).find((schema) => "default" in schema);
    return source ? [[key, source["default"]]] : [];
  });
}

// A branch of `anyOf`, `oneOf` or `if` may not apply to the call, so only `$ref` and `allOf` are followed.
function listUnconditionalSchemas(schemas: readonly unknown[], root: JsonObject): JsonObject[] {
  const members = new Set(schemas.filter(isJsonObject));
  for (const { $ref, allOf = [] } of members) {
    const target = $ref && (root["$defs"] as JsonObject)[getDefinitionName($ref)];
    for (const child of [target, ...(allOf as unknown[])].filter(isJsonObject)) members.add(child);
  }
  return [...members];
}
