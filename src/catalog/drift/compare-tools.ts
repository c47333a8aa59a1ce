import { normalizeSchema } from "../../json-schema/normalize-schema.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { getVisibility, isVisibleToModel, type ToolDefinition } from "../catalog.ts";
import { describeInvalidInputSchema, readInputSchema } from "../input-schema.ts";
import { type Change, type ChangeClass, createFieldChange } from "./change.ts";
import { isSameJson, listChangedFields } from "./compare-json.ts";
import { compareSchemas } from "./compare-schemas.ts";

// The specification's defaults are the most privileged values, so a change to the default increases privilege.
const HINT_DEFAULTS = new Map([
  ["readOnlyHint", false],
  ["destructiveHint", true],
  ["idempotentHint", false],
  ["openWorldHint", true],
]);

const DEFAULT_VISIBILITY = ["model", "app"];

/** The differences between two definitions of one tool. */
export function compareTools(pinned: ToolDefinition, upstream: ToolDefinition): Change[] {
  if (isSameJson(pinned, upstream)) return [];
  try {
    readInputSchema(upstream);
  } catch (error) {
    return [{ path: [], kind: "malformed", class: "breaking", after: describeInvalidInputSchema(error) }];
  }
  return listChangedFields(pinned, upstream).flatMap(([key, before, after]) => {
    if (key === "title" || key === "description") return createFieldChange([key], "prompt", before, after);
    if (key === "inputSchema" || key === "outputSchema") return compareRootSchemas(key, before, after);
    if (key === "annotations" || key === "execution") {
      const compareField = key === "annotations" ? compareAnnotation : compareExecution;
      return listChangedFields((before ?? {}) as JsonObject, (after ?? {}) as JsonObject).flatMap(compareField);
    }
    if (key === "_meta") return createFieldChange([key], classifyMetadataChange(pinned, upstream), before, after);
    return key === "icons"
      ? createFieldChange([key], "additive", before, after)
      : createUnknownFieldChange([key], before, after);
  });
}

// Visibility determines who may call a tool. The rest of `_meta` affects neither calls nor prompts.
function classifyMetadataChange(pinned: ToolDefinition, upstream: ToolDefinition): ChangeClass {
  if (isVisibleToModel(pinned) && !isVisibleToModel(upstream)) return "breaking";
  const [before, after] = [
    new Set(getVisibility(pinned) ?? DEFAULT_VISIBILITY),
    new Set(getVisibility(upstream) ?? DEFAULT_VISIBILITY),
  ];
  return before.symmetricDifference(after).size > 0 ? "privilege" : "additive";
}

function compareRootSchemas(field: "inputSchema" | "outputSchema", before: unknown, after: unknown): Change[] {
  if (before === undefined || after === undefined) return [createUnknownFieldChange([field], before, after)];
  let roots: JsonObject[];
  try {
    roots = ([before, after] as JsonObject[]).map((schema) =>
      field === "inputSchema" ? readInputSchema({ inputSchema: schema }) : normalizeSchema(schema),
    );
  } catch {
    return [createUnknownFieldChange([field], before, after)];
  }
  return compareSchemas(field, roots[0] as JsonObject, roots[1] as JsonObject);
}

function compareAnnotation([key, before, after]: [string, unknown, unknown]): Change[] {
  const path = ["annotations", key];
  if (key === "title") return [createFieldChange(path, "prompt", before, after)];
  const defaultValue = HINT_DEFAULTS.get(key);
  const [oldValue, newValue] = [before ?? defaultValue, after ?? defaultValue];
  // Approval rules can depend on an explicit `destructiveHint: true`, so adding it is reported although it is the
  // default.
  if (oldValue === newValue && !(key === "destructiveHint" && after === true)) return [];
  return [
    createFieldChange(
      path,
      defaultValue !== undefined && newValue === !defaultValue ? "additive" : "privilege",
      before,
      after,
    ),
  ];
}

function compareExecution([key, before, after]: [string, unknown, unknown]): Change[] {
  const path = ["execution", key];
  if (key !== "taskSupport") return [createUnknownFieldChange(path, before, after)];
  const [oldValue, newValue] = [before ?? "forbidden", after ?? "forbidden"];
  if (oldValue === newValue) return [];
  // A tool is called as a task only if `taskSupport` is "required".
  const isCompatible = newValue === "optional" || (oldValue === "optional" && newValue === "forbidden");
  return [createFieldChange(path, isCompatible ? "additive" : "breaking", before, after)];
}

// No client depends on a new field, but any client may depend on an existing one.
function createUnknownFieldChange(path: string[], before: unknown, after: unknown): Change {
  return createFieldChange(path, before === undefined ? "additive" : "breaking", before, after);
}
