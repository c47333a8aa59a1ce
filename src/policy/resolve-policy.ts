import type { ToolDefinition } from "../catalog/catalog.ts";
import { createToolFilter } from "../catalog/select-tools.ts";
import type { Declaration } from "../config/declaration.ts";
import { createPolicyError } from "../config/policy/read-field.ts";
import { getPrivilege } from "../runtime/policy/privilege.ts";
import type { EffectivePolicy, PolicySource, ToolPolicy } from "./effective-policy.ts";
import {
  assertOverridesMatch,
  createOverrideMatcher,
  type MatchedOverride,
  type OverrideMatcher,
} from "./match-overrides.ts";
import { resolveArguments } from "./resolve-arguments.ts";

export function createPolicySource(declaration: Declaration): PolicySource {
  const { name, file, entry } = declaration;
  return { policy: entry, label: `The server "${name}"${file ? ` in ${file}` : ""}`, declaration };
}

/**
 * Resolves the policy of each of `tools`, which are those of a lock or a catalog before the filters. It reads no
 * variable. With several `sources`, the restrictions of all apply, and a later name, prefix or description wins.
 * Throws `invalid_policy`, with the file, the key and the nearest name, for an override that cannot apply.
 */
export function resolvePolicy(sources: readonly PolicySource[], tools: readonly ToolDefinition[]): EffectivePolicy {
  for (const source of sources) assertOverridesMatch(source, source.tools ?? tools);
  const listOverrides = createOverrideMatcher(sources);
  const resolvedTools = tools.map((tool) => resolveTool(tool, listOverrides(tool), sources));
  if (sources.some(({ policy }) => policy.toolOverrides)) assertUniqueNames(resolvedTools, listOverrides);
  return { tools: resolvedTools, maxResultCharacters: getResultLimit(sources) };
}

/** The smallest `maxResultCharacters` of `sources`. */
export function getResultLimit(sources: readonly PolicySource[]): number | undefined {
  const limits = sources.flatMap(({ policy }) => policy.maxResultCharacters ?? []);
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

/** Creates a test of whether the `includeTools` and `excludeTools` of every source accept an upstream tool's name. */
export function createSourceFilter(sources: readonly PolicySource[]): (name: string) => boolean {
  return createToolFilter(...sources.flatMap(({ declaration }) => declaration?.entry ?? []));
}

export function getToolPrefix(sources: readonly PolicySource[]): string {
  return sources.findLast(({ policy }) => policy.toolPrefix !== undefined)?.policy.toolPrefix ?? "";
}

/** Only the entries that own the lock can disable the privilege check, and only if all of them do. */
export function allowsPrivilegeDrift(sources: readonly PolicySource[]): boolean {
  const owners = sources.filter(({ declaration, tools }) => declaration?.vendor ?? tools);
  return (
    owners.length > 0 &&
    owners.every(({ policy }) => policy.onPrivilegeDrift === "allow") &&
    sources.every(({ policy }) => policy.onPrivilegeDrift !== "reject")
  );
}

function resolveTool(
  upstream: ToolDefinition,
  matches: MatchedOverride[],
  sources: readonly PolicySource[],
): ToolPolicy {
  const privilege = getPrivilege(upstream);
  const requiresApproval = (source: PolicySource): boolean => {
    const { requireApproval } = source.policy;
    const sourceMatches = matches.filter((match) => match.source === source);
    return (
      findLastMatch(sourceMatches, "requireApproval")?.override.requireApproval ??
      (requireApproval === "all" || (requireApproval === "destructive" && !privilege))
    );
  };
  return {
    upstream,
    name: getToolPrefix(sources) + (findLastMatch(matches, "name")?.override.name ?? upstream.name),
    description: findLastMatch(matches, "description")?.override.description ?? upstream.description,
    ...resolveArguments(upstream, matches),
    requireApproval: sources.some(requiresApproval),
    privilege: allowsPrivilegeDrift(sources) ? undefined : privilege,
  };
}

function findLastMatch(
  matches: MatchedOverride[],
  key: keyof MatchedOverride["override"],
): MatchedOverride | undefined {
  return matches.findLast(({ override }) => override[key] !== undefined);
}

function assertUniqueNames(tools: ToolPolicy[], listOverrides: OverrideMatcher): void {
  for (const duplicates of Map.groupBy(tools, ({ name }) => name).values()) {
    if (duplicates.length === 1) continue;
    const matches = duplicates.flatMap(({ upstream }) => listOverrides(upstream));
    const location = findLastMatch(matches, "name")?.location;
    const names = duplicates.map(({ upstream }) => `"${upstream.name}"`).join(" and ");
    if (location) throw createPolicyError(location, `gives the tools ${names} the same name. Choose another "name".`);
  }
}
