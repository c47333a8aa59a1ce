import { isVisibleToModel } from "../catalog/catalog.ts";
import { createSourceFilter } from "../policy/resolve-policy.ts";
import { McpinError } from "../runtime/errors.ts";
import { formatSuggestions } from "../text/suggestions.ts";
import type { PolicyView } from "./policy-view.ts";
import type { ServerPolicy } from "./server-policy.ts";

/** Explains why `tool` is not callable. */
export function createUnknownToolError(
  tool: string,
  { unfiltered, tools }: PolicyView,
  { server, lock, sources }: ServerPolicy,
): McpinError {
  const fields = { server, tool };
  const isExcluded = !createSourceFilter(sources)(tool);
  const definition = unfiltered.tools.find(({ name }) => name === tool);
  const issue =
    definition && !isExcluded && !isVisibleToModel(definition)
      ? 'the server reserves it for its own UI, by omitting "model" from _meta.ui.visibility'
      : unfiltered.malformed?.find(({ name }) => name === tool)?.problem;
  if (issue)
    return new McpinError("invalid_tool", `The tool "${tool}" of "${server}" cannot be used: ${issue}.`, fields);

  const newName = tools.values().find(({ upstream }) => upstream.name === tool)?.name;
  if (newName !== undefined)
    return new McpinError(
      "unknown_tool",
      `The policy of "${server}" renames "${tool}". Call it as "${newName}".`,
      fields,
    );

  const filterNote = isExcluded ? ' The tool filters "includeTools" and "excludeTools" exclude that name.' : "";
  // The reader may be a model, which must not be given the command that extends its own permissions.
  const nextStep = lock?.declined.includes(tool)
    ? " That tool is not pinned. If you need it, ask the project's owner."
    : formatSuggestions(tool, [...tools.keys()]);
  const message = `The server "${server}" has no ${lock ? "pinned " : ""}tool "${tool}".${filterNote}${nextStep}`;
  return new McpinError("unknown_tool", message, fields);
}
