import { MAX_SCHEMA_LEVELS } from "../json-schema/limits.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { getDefinitionName, isValidationKeyword, type Schema } from "../runtime/schema/subschemas.ts";
import {
  type ConvertSchema,
  createIntersection,
  createShape,
  createTypedShape,
  createUnion,
  type Shape,
} from "./zod3-types.ts";

// Definitions are inlined where they are used. After this many subschemas, a repeated one becomes a reference.
const MAX_INLINED_SUBSCHEMAS = 2000;

/**
 * The Zod 3 definition that Tutti's serializer (zod-to-json-schema for `openApi3`) turns back into a model schema.
 * It validates nothing. A constraint that the serializer cannot emit in valid form is appended to the description.
 */
export function toZod3Shape(root: JsonObject): Shape {
  const definitions = (root["$defs"] ?? {}) as Record<string, Schema>;
  const shapesByDefinition = new Map<string, Shape>();
  const inProgress = new Set<string>();
  let convertedCount = 0;

  // The serializer emits a `$ref` when it visits a definition for the second time.
  function resolveReference(name: string): Shape {
    const cachedShape = shapesByDefinition.get(name);
    if (cachedShape && (inProgress.has(name) || convertedCount > MAX_INLINED_SUBSCHEMAS))
      return wrapInLazy(cachedShape);
    if (inProgress.size >= MAX_SCHEMA_LEVELS) return createShape("ZodUnknown");
    const target = createShape("ZodLazy", { getter: () => body });
    shapesByDefinition.set(name, target);
    inProgress.add(name);
    const body = convertSchema(definitions[name] ?? true);
    inProgress.delete(name);
    return target;
  }

  const convertSchema: ConvertSchema = (schema) => {
    convertedCount++;
    if (typeof schema === "boolean") return createShape(schema ? "ZodUnknown" : "ZodNever");
    const { $defs: _, $ref, allOf, anyOf, oneOf, description, ...rest } = foldNullBranch(schema);
    const localShape = createTypedShape(rest, convertSchema);
    const name = $ref === undefined ? undefined : getDefinitionName($ref);
    // An object has one description, so a second one needs another nesting level.
    const hasTwoDescriptions = name && description && (definitions[name] as JsonObject | undefined)?.["description"];
    const parts = [
      ...(localShape ? [localShape] : []),
      ...(name === undefined
        ? []
        : [hasTwoDescriptions ? createUnion([resolveReference(name)]) : resolveReference(name)]),
      ...((allOf ?? []) as Schema[]).map(convertSchema),
      ...[anyOf, oneOf].flatMap((branches) =>
        branches ? [createUnion((branches as Schema[]).map(convertSchema))] : [],
      ),
    ];
    const unexpressedKeywords = Object.entries(rest).filter(
      ([keyword]) => isValidationKeyword(keyword) || keyword === "format",
    );
    const constraintNote =
      unexpressedKeywords.length > 0 &&
      `It must also match this JSON Schema: ${JSON.stringify(Object.fromEntries(unexpressedKeywords))}`;
    const combinedShape = parts.length > 0 ? parts.reduce(createIntersection) : createShape("ZodUnknown");
    const shapeWithDefault =
      "default" in rest
        ? createShape("ZodDefault", { innerType: combinedShape, defaultValue: () => rest["default"] })
        : combinedShape;
    return wrapInLazy(shapeWithDefault, [description, constraintNote].filter(Boolean).join("\n\n"));
  };
  return convertSchema(root);
}

function wrapInLazy(inner: Shape, description?: string): Shape {
  return createShape("ZodLazy", { getter: () => inner, description });
}

// `anyOf: [{ type: "string" }, { type: "null" }]` is how Python servers write an optional value.
function foldNullBranch(schema: JsonObject): JsonObject {
  const { anyOf, ...rest } = schema;
  if (!Array.isArray(anyOf) || anyOf.length !== 2 || Object.keys(rest).some(isValidationKeyword)) return schema;
  const [nonNullBranch, ...extraBranches] = anyOf.filter((branch) => JSON.stringify(branch) !== '{"type":"null"}');
  if (extraBranches.length > 0 || !isJsonObject(nonNullBranch) || typeof nonNullBranch["type"] !== "string")
    return schema;
  const excludesNull = ["enum", "const", "$ref", "allOf", "anyOf", "oneOf", "not", "if"].some(
    (key) => key in nonNullBranch,
  );
  const hasConflict = Object.keys(rest).some((key) => key in nonNullBranch && key !== "title");
  return excludesNull || hasConflict ? schema : { ...nonNullBranch, ...rest, type: [nonNullBranch["type"], "null"] };
}
