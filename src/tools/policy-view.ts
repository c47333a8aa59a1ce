import { type Catalog, isVisibleToModel, type ToolDefinition } from "../catalog/catalog.ts";
import { declaresArgument, partitionInvalidTools } from "../catalog/input-schema.ts";
import type { ToolPolicy } from "../policy/effective-policy.ts";
import { createSourceFilter, resolvePolicy } from "../policy/resolve-policy.ts";
import { getVisibleDefinition } from "../policy/visible-definition.ts";
import { McpinError } from "../runtime/errors.ts";
import { memoizeByIdentity } from "./memoize-by-identity.ts";
import type { ServerPolicy } from "./server-policy.ts";

/** A catalog as a policy leaves it. */
export interface PolicyView {
  /** The catalog of the lock or the server, before the filters. */
  unfiltered: Catalog;
  /** The callable tools, as callers see them. */
  catalog: Catalog;
  /** The policy of each callable tool, by the name under which it is called. */
  tools: ReadonlyMap<string, ToolPolicy>;
}

// Equal inputs give the same object, because the search index and the validators are cached by identity.
const getCachedView = memoizeByIdentity<PolicyView>();

/** Applies the filters and overrides of `policy`. Throws `usage` for an override that matches nothing in `catalog`. */
export function getPolicyView(catalog: Catalog, policy: ServerPolicy): PolicyView {
  return getCachedView([catalog, ...policy.sources], () => createPolicyView(catalog, policy));
}

function createPolicyView(catalog: Catalog, { server, lock, sources, bind = {} }: ServerPolicy): PolicyView {
  // An override cannot be applied to an invalid schema. The schemas of pinned tools were validated when they were pinned.
  const hasOverrides = sources.some(({ policy }) => policy.toolOverrides);
  const unfiltered = hasOverrides && !lock ? partitionInvalidTools(catalog, () => true) : catalog;
  const passesFilters = createSourceFilter(sources);
  const isCallable = (tool: ToolDefinition): boolean => isVisibleToModel(tool) && passesFilters(tool.name);

  const unusedBinding = Object.keys(bind).find(
    (argument) => !unfiltered.tools.some((tool) => isCallable(tool) && declaresArgument(tool, argument)),
  );
  if (unusedBinding !== undefined) {
    const message = `No tool of "${server}" has the argument "${unusedBinding}". Correct the "bind" option.`;
    throw new McpinError("invalid_option", message, { server });
  }

  const tools = resolvePolicy(sources, unfiltered.tools).tools.filter(({ upstream }) => isCallable(upstream));
  return {
    unfiltered,
    catalog: { ...unfiltered, tools: tools.map(getVisibleDefinition) },
    tools: new Map(tools.map((tool) => [tool.name, tool])),
  };
}
