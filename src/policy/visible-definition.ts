import type { ToolDefinition } from "../catalog/catalog.ts";
import { closeRootSchema, readInputSchema } from "../catalog/input-schema.ts";
import { hideArguments } from "../runtime/call/bindings.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { addConstraints } from "../runtime/policy/show-constraints.ts";
import type { ToolPolicy } from "./effective-policy.ts";

const definitions = new WeakMap<ToolPolicy, ToolDefinition>();

/** A tool as its callers see it. If the policy changes nothing in it, this is the upstream object. */
export function getVisibleDefinition(tool: ToolPolicy): ToolDefinition {
  return definitions.getOrInsertComputed(tool, ({ upstream, name, description }) => {
    const inputSchema = createVisibleSchema(tool);
    if (name === upstream.name && description === upstream.description && !inputSchema) return upstream;
    return {
      ...upstream,
      name,
      ...(description !== undefined && { description }),
      ...(inputSchema && { inputSchema }),
    };
  });
}

function createVisibleSchema({ upstream, bind, hide, constraints }: ToolPolicy): JsonObject | undefined {
  const removedNames = [...Object.keys(bind), ...hide];
  const visibleConstraints = Object.entries(constraints).filter(([argument]) => !removedNames.includes(argument));
  if (removedNames.length === 0 && visibleConstraints.length === 0) return undefined;
  // The schema is closed first, so that removing its only property does not open it.
  const closedSchema = closeRootSchema(readInputSchema(upstream));
  const schema = removedNames.length > 0 ? hideArguments(closedSchema, removedNames) : closedSchema;
  return addConstraints(schema, visibleConstraints);
}
