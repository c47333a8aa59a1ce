import type { FlexibleSchema } from "ai";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { registerInputSchema } from "../instrumentation/vendored-rejections.ts";
import { asArray, asObject, listBranches, toModelSchema } from "../schema/model-schema.ts";
import { acceptsNull, allowsValue, toStrictSchema } from "./strict-schema.ts";
import { createInputSchema, getSchemaSource } from "./tool-schema.ts";

/** Implements `toStrictTool`. */
export async function convertTool<Tool extends object>(tool: Tool): Promise<Tool> {
  const { type, strict, inputSchema } = tool as {
    type?: string;
    strict?: boolean;
    inputSchema: FlexibleSchema<unknown>;
  };
  if (type === "provider" || strict === false) return tool;
  const source = getSchemaSource(inputSchema);
  const modelSchema = toModelSchema(closeEmptyRoot(await source.getJsonSchema()));
  const strictSchema = toStrictSchema(modelSchema);
  if (!strictSchema) return tool;
  const definitions = asObject(modelSchema["$defs"]);
  return registerInputSchema({
    ...tool,
    strict: true,
    inputSchema: createInputSchema({
      getJsonSchema: () => strictSchema,
      validate: (value, preferSync) =>
        source.validate(removeOptionalNulls(value, [modelSchema], definitions), preferSync),
    }),
  });
}

/** Implements `toStrictTools`. */
export async function convertToolSet<Tools extends Record<string, object>>(tools: Tools): Promise<Tools> {
  const entries = Object.entries(tools).map(async ([name, tool]) => [name, await convertTool(tool)] as const);
  return Object.fromEntries(await Promise.all(entries)) as Tools;
}

// A root with `properties: {}` is a tool without arguments. A root that is a map has `propertyNames` instead.
function closeEmptyRoot(root: JsonObject): JsonObject {
  const isEmpty = (value: unknown): boolean => JSON.stringify(value) === "{}";
  const hasNoArguments = isEmpty(root["properties"]) && isEmpty(root["additionalProperties"] ?? {});
  return hasNoArguments ? { ...root, additionalProperties: false } : root;
}

/** Removes each null that represents an omitted property. `value` is expected to match one of `schemas`. */
function removeOptionalNulls(value: unknown, schemas: unknown[], definitions: JsonObject): unknown {
  if (typeof value !== "object" || value === null) return value;
  const branches = schemas.flatMap((schema) => listBranches(schema, ["anyOf", "oneOf"], definitions));
  if (Array.isArray(value)) {
    const itemSchemas = branches.map((branch) => branch["items"]);
    return value.map((item) => removeOptionalNulls(item, itemSchemas, definitions));
  }
  const candidates = selectBranches(value as JsonObject, branches);
  const entries = Object.entries(value).flatMap(([name, child]) => {
    const declaringBranches = candidates.filter((branch) => Object.hasOwn(asObject(branch["properties"]), name));
    const getProperty = (branch: JsonObject): unknown => asObject(branch["properties"])[name];
    if (child !== null) return [[name, removeOptionalNulls(child, declaringBranches.map(getProperty), definitions)]];
    const requiringBranches = declaringBranches.filter((branch) => asArray(branch["required"]).includes(name));
    const isOmitted =
      requiringBranches.length < declaringBranches.length &&
      !requiringBranches.some((branch) => acceptsNull(getProperty(branch), definitions));
    return isOmitted ? [] : [[name, child]];
  });
  return Object.fromEntries(entries);
}

// In strict mode an object has exactly the keys of its branch. `const` and `enum` distinguish branches with equal keys.
function selectBranches(value: JsonObject, branches: JsonObject[]): JsonObject[] {
  const matchingBranches = branches.filter((branch) => {
    const properties = Object.entries(asObject(branch["properties"]));
    return (
      properties.length === Object.keys(value).length &&
      properties.every(
        ([name, property]) =>
          Object.hasOwn(value, name) &&
          (value[name] === null || !isJsonObject(property) || allowsValue(property, value[name])),
      )
    );
  });
  return matchingBranches.length > 0 ? matchingBranches : branches;
}
