import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { getDefinitionName, mapSubschemas, type Schema } from "../../runtime/schema/subschemas.ts";

// A definition with several references and more subschemas than this is not inlined, which prevents exponential
// growth.
const MAX_INLINED_SIZE = 40;

/**
 * How a definition appears in the model's schema: inlined at each reference, or once under `$defs`, if shared or
 * recursive.
 */
export type Sharing = "inline" | "shared" | "recursive";

/** Determines the `Sharing` of each definition that a normalized schema refers to. */
export function planSharing(root: JsonObject): Map<string, Sharing> {
  const definitions = (root["$defs"] ?? {}) as Record<string, Schema>;
  const summaries = new Map(Object.entries(definitions).map(([name, schema]) => [name, summarizeSchema(schema)]));
  const rootSummary = summarizeSchema(summaries.size === 0 ? true : root);
  const allSummaries = [rootSummary, ...summaries.values()];
  const referenceCounts = new Map<string, number>();
  for (const name of allSummaries.flatMap(({ references }) => references))
    referenceCounts.set(name, (referenceCounts.get(name) ?? 0) + 1);
  const describedNames = new Set(allSummaries.flatMap(({ describedReferences }) => describedReferences));
  // If such a definition were inlined, the description at the reference would overwrite its own.
  const hasTwoDescriptions = (name: string): boolean =>
    describedNames.has(name) && isJsonObject(definitions[name]) && "description" in definitions[name];

  const sharing = new Map<string, Sharing>();
  const sizes = new Map<string, number>();
  // Every cycle has a definition that is revisited while it is being measured. Declaring its type breaks the cycle.
  const measureDefinition = (name: string): number => {
    if (sizes.has(name)) return sizes.get(name) as number;
    if (sharing.has(name)) {
      sharing.set(name, "recursive");
      return 1;
    }
    sharing.set(name, "inline");
    const summary = summaries.get(name) as SchemaSummary;
    const size = summary.references.reduce((sum, reference) => sum + measureDefinition(reference), summary.size);
    const isLargeAndRepeated = size > MAX_INLINED_SIZE && (referenceCounts.get(name) ?? 0) > 1;
    if (sharing.get(name) === "inline" && (isLargeAndRepeated || hasTwoDescriptions(name))) sharing.set(name, "shared");
    sizes.set(name, sharing.get(name) === "inline" ? size : 1);
    return sizes.get(name) as number;
  };
  rootSummary.references.forEach(measureDefinition);
  return sharing;
}

interface SchemaSummary {
  size: number;
  references: string[];
  /** The references that have a sibling `description`. */
  describedReferences: string[];
}

/** Counts a schema's subschemas, and lists the definitions that it refers to directly. */
export function summarizeSchema(
  schema: Schema,
  summary: SchemaSummary = { size: 0, references: [], describedReferences: [] },
): SchemaSummary {
  summary.size++;
  if (!isJsonObject(schema)) return summary;
  if ("$ref" in schema) summary.references.push(getDefinitionName(schema["$ref"]));
  const { $ref } = (
    Array.isArray(schema["allOf"]) && schema["allOf"].length === 1 ? schema["allOf"][0] : schema
  ) as JsonObject;
  if ($ref !== undefined && "description" in schema) summary.describedReferences.push(getDefinitionName($ref));
  mapSubschemas(schema, (child, keyword) => keyword === "$defs" || summarizeSchema(child, summary));
  return summary;
}
