import type { Catalog } from "../catalog.ts";
import { type Change, createFieldChange } from "./change.ts";
import { compareDefinitions } from "./compare-definitions.ts";
import { compareTools } from "./compare-tools.ts";

export { type Change, type ChangeClass, isDrift } from "./change.ts";

/**
 * Lists every difference between a pinned catalog and the upstream catalog: the instructions, the pinned prompts
 * and resource templates, the pinned tools in order, then the added tools.
 * It ignores the order of tools, keys, `required` names, `enum` values and union
 * branches, and equivalent forms of a schema. It performs no I/O and never throws.
 */
export function compareCatalogs(pinned: Catalog, upstream: Catalog): Change[] {
  const [before, after] = [pinned.instructions || undefined, upstream.instructions || undefined];
  const instructions = before === after ? [] : [createFieldChange(["instructions"], "prompt", before, after)];
  const upstreamTools = new Map(upstream.tools.map((tool) => [tool.name, tool]));
  const problemsByName = new Map(upstream.malformed?.map(({ name, problem }) => [name, problem]));
  const pinnedNames = new Set(pinned.tools.map(({ name }) => name));

  const toolChanges = pinned.tools.flatMap((tool): Change[] => {
    const upstreamTool = upstreamTools.get(tool.name);
    const problem = problemsByName.get(tool.name);
    const changes: Change[] = upstreamTool
      ? compareTools(tool, upstreamTool)
      : problem
        ? [{ path: [], kind: "malformed", class: "breaking", after: problem }]
        : [createFieldChange([], "breaking", tool, undefined)];
    return changes.map((change) => ({ tool: tool.name, ...change }));
  });
  const additions = upstream.tools
    .filter(({ name }) => !pinnedNames.has(name))
    .map((tool) => ({ tool: tool.name, ...createFieldChange([], "additive", undefined, tool) }));
  return [...instructions, ...compareDefinitions(pinned, upstream), ...toolChanges, ...additions];
}
