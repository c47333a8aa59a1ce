/** Whether `name` matches `pattern`, in which `*` matches any sequence of characters. */
export function matchesGlob(name: string, pattern: string): boolean {
  const [prefix = "", ...segments] = pattern.split("*");
  const suffix = segments.pop();
  if (suffix === undefined) return name === prefix;
  let offset = prefix.length;
  for (const segment of segments) {
    const segmentIndex = name.indexOf(segment, offset);
    if (segmentIndex === -1) return false;
    offset = segmentIndex + segment.length;
  }
  return name.startsWith(prefix) && name.endsWith(suffix) && name.length - suffix.length >= offset;
}

/**
 * Creates a function that lists the `patterns` that match a name: the globs in order, and then the name itself. Only
 * the globs take time, so a list may name every tool of a large catalog.
 */
export function createPatternMatcher(patterns: readonly string[]): (name: string) => string[] {
  const allPatterns = new Set(patterns);
  const globs = [...allPatterns].filter((pattern) => pattern.includes("*"));
  return (name) => {
    const matches = globs.filter((glob) => glob !== name && matchesGlob(name, glob));
    return allPatterns.has(name) ? [...matches, name] : matches;
  };
}

/** Maps each of `patterns` that matches any of `items` to those items. */
export function groupByPattern<Item>(
  items: readonly Item[],
  patterns: readonly string[],
  getName: (item: Item) => string,
): Map<string, Item[]> {
  const listPatterns = createPatternMatcher(patterns);
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const pattern of listPatterns(getName(item))) groups.getOrInsert(pattern, []).push(item);
  return groups;
}
