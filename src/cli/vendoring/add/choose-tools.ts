import type { ToolDefinition } from "../../../catalog/catalog.ts";
import { createToolFilter, matchToolNames } from "../../../catalog/select-tools.ts";
import type { Declaration } from "../../../config/declaration.ts";
import type { Lock } from "../../../lock/lock.ts";
import { McpinError } from "../../../runtime/errors.ts";
import { quoteShellArgument } from "../../../text/visible-text.ts";
import { type Context, canPrompt, printNotice } from "../../context.ts";

export interface ToolSelection {
  tools?: string[] | undefined;
  exclude?: string[] | undefined;
  readOnly?: boolean | undefined;
  yes?: boolean | undefined;
}

/** The tools that `add` pins besides those that are pinned already. On a terminal, it prompts. */
export async function chooseTools(
  tools: ToolDefinition[],
  previous: Lock | undefined,
  { name, entry }: Declaration,
  args: ToolSelection,
  context: Context,
): Promise<Set<string>> {
  const names = tools.map((tool) => tool.name);
  const owner = `The server "${name}"`;
  const requested = args.tools && matchToolNames(names, args.tools, owner);
  const excluded = matchToolNames(names, args.exclude ?? [], owner);
  const isExcluded = (tool: ToolDefinition): boolean =>
    excluded.has(tool.name) || (!!args.readOnly && tool.annotations?.readOnlyHint !== true);
  const passesFilters = createToolFilter(entry);
  const offered = tools.filter(
    (tool) => (requested?.has(tool.name) ?? true) && !isExcluded(tool) && passesFilters(tool.name),
  );
  const pinned = new Set(previous?.tools.map(({ definition }) => definition.name));
  const retained = tools.filter((tool) => pinned.has(tool.name) && isExcluded(tool)).map((tool) => tool.name);
  if (retained.length > 0)
    printNotice(
      context,
      `The options exclude tools that are pinned already, and add unpins none. To unpin them: mcpin remove ${[name, ...retained].map(quoteShellArgument).join(" ")}`,
    );
  if (!previous && offered.length === 0) {
    const reason =
      tools.length === 0
        ? "has no usable tools"
        : `has ${tools.length} tools, and the options and its config exclude all of them`;
    throw new McpinError("unknown_tool", `${owner} ${reason}, so nothing was written.`);
  }
  if (!requested && !args.yes && canPrompt(context))
    return (await import("../pick-tools.ts")).pickTools(offered, previous, context);
  // A vendored server gains only the tools that are requested by name.
  return new Set(previous && !requested ? [] : offered.map((tool) => tool.name));
}
