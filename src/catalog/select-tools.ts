import { McpinError } from "../runtime/errors.ts";
import { createPatternMatcher, groupByPattern } from "../text/glob.ts";
import { formatSuggestions } from "../text/suggestions.ts";

interface ToolFilters {
  includeTools?: string[] | undefined;
  excludeTools?: string[] | undefined;
}

/** Creates a test of whether a tool's name passes the `includeTools` and `excludeTools` globs of all `entries`. */
export function createToolFilter(...entries: ToolFilters[]): (name: string) => boolean {
  const matchers = entries.map(({ includeTools = ["*"], excludeTools = [] }) => ({
    listInclusions: createPatternMatcher(includeTools),
    listExclusions: createPatternMatcher(excludeTools),
  }));
  return (name) =>
    matchers.every(
      ({ listInclusions, listExclusions }) => listInclusions(name).length > 0 && listExclusions(name).length === 0,
    );
}

/** The names that match any of `patterns`. Throws for a pattern that matches no name, which is probably a typo. */
export function matchToolNames(names: readonly string[], patterns: readonly string[], owner: string): Set<string> {
  const namesByPattern = groupByPattern(names, patterns, (name) => name);
  return new Set(
    patterns.flatMap((pattern) => {
      const matches = namesByPattern.get(pattern);
      if (!matches)
        throw new McpinError("unknown_tool", `${owner} has no tool "${pattern}".${formatSuggestions(pattern, names)}`);
      return matches;
    }),
  );
}
