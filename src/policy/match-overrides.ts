import type { ToolDefinition } from "../catalog/catalog.ts";
import { declaresArgument, readInputSchema } from "../catalog/input-schema.ts";
import type { ToolOverride } from "../config/policy/policy.ts";
import { appendKeys, createPolicyError, type PolicyLocation } from "../config/policy/read-field.ts";
import { listInPlaceSchemas } from "../json-schema/normalize-schema.ts";
import { createPatternMatcher, groupByPattern } from "../text/glob.ts";
import { formatSuggestions } from "../text/suggestions.ts";
import type { PolicySource } from "./effective-policy.ts";

export interface MatchedOverride {
  override: ToolOverride;
  source: PolicySource;
  location: PolicyLocation;
}

/** A key of `toolOverrides` that matches no tool, or an argument in it that none of the matched tools has. */
export interface UnmatchedOverride {
  pattern: string;
  field?: "bind" | "hide" | "constraints";
  argument?: string;
  /** The names that do exist. */
  candidates: string[];
}

/** Lists the overrides that apply to a tool, by increasing precedence: for each source, globs as written, then its exact name. */
export type OverrideMatcher = (tool: ToolDefinition) => MatchedOverride[];

export function createOverrideMatcher(sources: readonly PolicySource[]): OverrideMatcher {
  const matchers = sources.map((source): OverrideMatcher => {
    const { toolOverrides = {} } = source.policy;
    const listPatterns = createPatternMatcher(Object.keys(toolOverrides));
    return ({ name }) =>
      listPatterns(name).map((pattern) => ({
        override: toolOverrides[pattern] as ToolOverride,
        source,
        location: getOverrideLocation(source, pattern),
      }));
  });
  return (tool) => matchers.flatMap((listOverrides) => listOverrides(tool));
}

/** The overrides that name a tool or an argument that `tools` lacks. */
export function listUnmatchedOverrides(
  overrides: Record<string, ToolOverride>,
  tools: readonly ToolDefinition[],
): UnmatchedOverride[] {
  const toolsByPattern = groupByPattern(tools, Object.keys(overrides), ({ name }) => name);
  const toolNames = tools.map(({ name }) => name);
  return Object.entries(overrides).flatMap(
    ([pattern, { bind = {}, hide = [], constraints = {} }]): UnmatchedOverride[] => {
      const matchedTools = toolsByPattern.get(pattern);
      if (!matchedTools) return [{ pattern, candidates: toolNames }];
      const argumentsByField = [
        ["bind", Object.keys(bind)],
        ["hide", hide],
        ["constraints", Object.keys(constraints)],
      ] as const;
      return argumentsByField.flatMap(([field, names]) =>
        names
          .filter((argument) => !matchedTools.some((tool) => declaresArgument(tool, argument)))
          .map((argument) => ({
            pattern,
            field,
            argument,
            candidates: [...new Set(matchedTools.flatMap(listArguments))],
          })),
      );
    },
  );
}

export function assertOverridesMatch(source: PolicySource, tools: readonly ToolDefinition[]): void {
  const overrides = source.policy.toolOverrides ?? {};
  const [unmatched] = listUnmatchedOverrides(overrides, tools);
  if (unmatched) {
    const { pattern, field, argument, candidates } = unmatched;
    const location = getOverrideLocation(source, pattern);
    const nextStep = formatSuggestions(argument ?? pattern, candidates) || " Correct or remove it.";
    if (!field) throw createPolicyError(location, `matches no tool.${nextStep}`);
    const detail = `names the argument "${argument}", which no tool that matches "${pattern}" has.${nextStep}`;
    throw createPolicyError(appendKeys(location, field), detail);
  }
  const toolNames = new Set(tools.map(({ name }) => name));
  for (const [pattern, { name }] of Object.entries(overrides)) {
    if (name !== undefined && !toolNames.has(pattern))
      throw createPolicyError(
        appendKeys(getOverrideLocation(source, pattern), "name"),
        "cannot be set by a glob pattern.",
      );
  }
}

/** The names under `properties`, at the root of the input schema and in its branches. */
export function listArguments(tool: ToolDefinition): string[] {
  return listInPlaceSchemas(readInputSchema(tool)).flatMap(({ properties }) => Object.keys(properties ?? {}));
}

function getOverrideLocation({ label }: PolicySource, pattern: string): PolicyLocation {
  return { label, keys: ["toolOverrides", pattern] };
}
