import type { ToolDefinition } from "../catalog/catalog.ts";
import type { ServerEntry } from "../config/declaration.ts";
import { type Policy, pickPolicy, type ToolOverride } from "../config/policy/policy.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { mapStrings } from "./bound-value.ts";
import type { PolicySource, ToolPolicy } from "./effective-policy.ts";
import { allowsPrivilegeDrift, createSourceFilter, getToolPrefix, resolvePolicy } from "./resolve-policy.ts";

export type PortablePolicy = Policy & Pick<ServerEntry, "includeTools" | "excludeTools">;

/** Rewrites one string of a bound value. `root` is the `${workspaceFolder}` of the entry that it comes from. */
export type RewriteTemplate = (template: string, root: string) => string;

/**
 * The keys of one entry that has the effect of all `sources`, for a skill that is used outside the project.
 * `pinnedTools` is needed only if there are several, which happens only with a lock.
 */
export function createPortablePolicy(
  sources: readonly PolicySource[],
  pinnedTools: readonly ToolDefinition[],
  rewriteTemplate: RewriteTemplate,
): PortablePolicy {
  const [source, secondSource] = sources;
  if (!source?.declaration) return {};
  if (secondSource || (source.tools && source.tools.length !== pinnedTools.length))
    return flattenSources(sources, pinnedTools, rewriteTemplate);
  const { entry, root } = source.declaration;
  const overrides = Object.entries(entry.toolOverrides ?? {}).map(([pattern, override]) => [
    pattern,
    { ...override, bind: mapStrings(override.bind, (text) => rewriteTemplate(text, root)) },
  ]);
  return {
    includeTools: entry.includeTools,
    excludeTools: entry.excludeTools,
    ...pickPolicy(entry),
    ...(!source.tools && { onPrivilegeDrift: undefined }),
    ...(entry.toolOverrides && { toolOverrides: Object.fromEntries(overrides) }),
  };
}

function flattenSources(
  sources: readonly PolicySource[],
  pinnedTools: readonly ToolDefinition[],
  rewriteTemplate: RewriteTemplate,
): PortablePolicy {
  const { tools, maxResultCharacters } = resolvePolicy(sources, pinnedTools);
  const toolPrefix = getToolPrefix(sources);
  const overrides = tools.map((tool) => [tool.upstream.name, toOverride(tool, toolPrefix, rewriteTemplate)] as const);
  // A glob also rejects its arguments in the tools that do not declare them.
  const hide = [...new Set(tools.flatMap((tool) => [...Object.keys(tool.bind), ...tool.hide]))].filter((argument) =>
    tools.every(({ rules }) => rules?.reject?.includes(argument)),
  );
  return {
    includeTools: pinnedTools.map(({ name }) => name).filter(createSourceFilter(sources)),
    toolPrefix: toolPrefix || undefined,
    maxResultCharacters,
    onPrivilegeDrift: allowsPrivilegeDrift(sources) ? "allow" : undefined,
    toolOverrides: Object.fromEntries([
      ...(hide.length > 0 ? [["*", { hide }]] : []),
      ...overrides.filter(([, override]) => Object.values(override).some((value) => value !== undefined)),
    ]),
  };
}

function toOverride(tool: ToolPolicy, toolPrefix: string, rewriteTemplate: RewriteTemplate): ToolOverride {
  const toObject = <Value>(entries: [string, Value][]): Record<string, Value> | undefined =>
    entries.length > 0 ? Object.fromEntries(entries) : undefined;
  const name = tool.name.slice(toolPrefix.length);
  return {
    name: name === tool.upstream.name ? undefined : name,
    description: tool.description === tool.upstream.description ? undefined : tool.description,
    bind: toObject(
      Object.entries(tool.bind).map(([argument, { value, declaration }]) => [
        argument,
        mapStrings(value, (text) => rewriteTemplate(text, declaration?.root ?? "")),
      ]),
    ),
    hide: tool.hide.length > 0 ? tool.hide : undefined,
    constraints: toObject<JsonObject>(
      Object.entries(tool.constraints).map(([argument, allOf]) => [argument, { allOf }]),
    ),
    requireApproval: tool.requireApproval || undefined,
  };
}
