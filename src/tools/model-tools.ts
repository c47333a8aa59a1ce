import type { MalformedTool, ToolDefinition } from "../catalog/catalog.ts";
import { closeRootSchema, partitionInvalidTools, readInputSchema } from "../catalog/input-schema.ts";
import { matchToolNames } from "../catalog/select-tools.ts";
import type { Declaration } from "../config/declaration.ts";
import type { Lock } from "../lock/lock.ts";
import type { ToolPolicy } from "../policy/effective-policy.ts";
import { getModelNames, toProviderSafeNames } from "../policy/model-names.ts";
import { getVisibleDefinition } from "../policy/visible-definition.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import type { McpinError } from "../runtime/errors.ts";
import { createArgumentsError, findRejectedArgument } from "../runtime/policy/argument-rules.ts";
import { toModelSchema } from "../runtime/schema/model-schema.ts";
import type { PolicyView } from "./policy-view.ts";
import { validateArguments } from "./validators.ts";

/** A callable tool as a model sees it. Its schema is not read until a method needs it. */
export interface ModelTool {
  /** The name from the policy, in a form that every provider accepts. */
  name: string;
  /** The definition as the policy leaves it, to pass to `ToolSet.call`. */
  definition: ToolDefinition;
  policy: ToolPolicy;
  /** The closed input schema, without the bound and hidden arguments, in a form that providers accept. */
  getInputSchema(): JsonObject;
  /** Validates a model's input before the bound values are known. `ToolSet.call` validates the complete arguments. */
  findInputError(input: unknown): McpinError | undefined;
}

export interface ModelCatalog {
  tools: ModelTool[];
  malformed: MalformedTool[];
}

/** Throws `usage` if an `includeTools` pattern matches nothing in the unfiltered catalog. */
export function createModelCatalog(
  view: PolicyView,
  { name: server, entry }: Declaration,
  lock: Lock | undefined,
): ModelCatalog {
  const listedNames = [...view.unfiltered.tools, ...(view.unfiltered.malformed ?? [])].map(({ name }) => name);
  matchToolNames(listedNames, entry.includeTools ?? [], `The ${lock ? "lock of" : "server"} "${server}"`);
  const callable = { ...view.catalog, tools: Array.from(view.tools.values(), ({ upstream }) => upstream) };
  // The schemas of pinned tools were validated when they were pinned.
  const { tools, malformed = [] } = lock ? callable : partitionInvalidTools(callable, () => true);
  const validTools = new Set(tools);
  const policies = [...view.tools.values()].filter(({ upstream }) => validTools.has(upstream));
  const names = getModelNames(policies, getToolKeys(policies, lock));
  return { tools: policies.map((policy, index) => createModelTool(names[index] as string, policy)), malformed };
}

function createModelTool(name: string, policy: ToolPolicy): ModelTool {
  const definition = getVisibleDefinition(policy);
  // A schema that the policy changes is closed already, unless upstream's is open.
  const mode = definition.inputSchema === policy.upstream.inputSchema ? "closed" : "exact";
  let inputSchema: JsonObject | undefined;
  return {
    name,
    definition,
    policy,
    getInputSchema() {
      inputSchema ??= toModelSchema(
        mode === "closed" ? closeRootSchema(readInputSchema(definition)) : readInputSchema(definition),
      );
      return inputSchema;
    },
    findInputError(input) {
      const issue =
        (policy.rules && findRejectedArgument(input, policy.rules)) ?? validateArguments(definition, input, mode);
      return issue === undefined ? undefined : createArgumentsError(name, issue);
    },
  };
}

// The keys of an mcp-to-ai-sdk lock drop hyphens, so a Tutti score's `requireApproval` would no longer match them.
function getToolKeys(tools: ToolPolicy[], lock: Lock | undefined): string[] {
  const names = tools.map(({ upstream }) => upstream.name);
  if (!lock || lock.naming) return toProviderSafeNames(names);
  const keysByName = new Map(lock.tools.map(({ definition, key }) => [definition.name, key]));
  return names.map((name) => keysByName.get(name) as string);
}
