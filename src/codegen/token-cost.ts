import { estimateTokenCount } from "tokenx";
import type { ToolDefinition } from "../catalog/catalog.ts";
import { closeRootSchema, partitionInvalidTools, readInputSchema } from "../catalog/input-schema.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { asObject, toModelSchema } from "../runtime/schema/model-schema.ts";
import { getDefinitionName, mapSubschemas, type Schema } from "../runtime/schema/subschemas.ts";
import { planSharing } from "./zod/definitions.ts";

const SAMPLE_LENGTH = 5000;

/** Estimates the token count of the tools generated from `definitions`, as the model receives them. */
export function estimateTokens(definitions: readonly ToolDefinition[]): number {
  const { tools } = partitionInvalidTools({ tools: [...definitions] }, () => true);
  // Code generation has cached the normalized schemas, which omit unused definitions.
  const lengths = tools.map((tool) => JSON.stringify([tool.name, tool.description, readInputSchema(tool)]).length);
  const totalLength = sumLengths(lengths);
  if (totalLength === 0) return 0;
  // Evenly spaced tools predict the tokens per character in a fraction of the time.
  const step = Math.ceil(totalLength / SAMPLE_LENGTH);
  const isSampled = (_: unknown, index: number): boolean => index % step === 0;
  const sample = tools.filter(isSampled).map(serializeForModel).join("");
  return Math.round((estimateTokenCount(sample) * totalLength) / sumLengths(lengths.filter(isSampled)));
}

function serializeForModel(tool: ToolDefinition): string {
  const inputSchema = toModelSchema(predictZodSchema(closeRootSchema(readInputSchema(tool))));
  return JSON.stringify({ name: tool.name, description: tool.description || tool.title, inputSchema });
}

/** Applies the two changes of size that translation to Zod makes: inlined definitions, and unions as type arrays. */
function predictZodSchema(root: JsonObject): JsonObject {
  const sharing = planSharing(root);
  const definitions = asObject(root["$defs"]) as Record<string, Schema>;

  function convertSchema(schema: Schema): Schema {
    if (typeof schema === "boolean") return schema;
    const { $ref, ...siblings } = schema;
    const name = $ref === undefined ? "" : getDefinitionName($ref);
    if (sharing.get(name) === "inline")
      return { ...asObject(convertSchema(definitions[name] ?? true)), ...mapSubschemas(siblings, convertSchema) };
    const { anyOf, ...keywords } = schema;
    if (Array.isArray(anyOf) && anyOf.every(hasOnlyType)) return { ...keywords, type: anyOf.map(({ type }) => type) };
    return mapSubschemas(schema, convertSchema);
  }

  const sharedDefinitions = Object.entries(definitions).filter(([name]) => sharing.get(name) !== "inline");
  return convertSchema({ ...root, $defs: Object.fromEntries(sharedDefinitions) }) as JsonObject;
}

function hasOnlyType(schema: unknown): schema is { type: unknown } {
  return isJsonObject(schema) && Object.keys(schema).join() === "type";
}

function sumLengths(lengths: readonly number[]): number {
  return lengths.reduce((sum, length) => sum + length, 0);
}
