import { autocompleteMultiselect, isCancel, multiselect } from "@clack/prompts";
import { getToolHint, type ToolDefinition } from "../../catalog/catalog.ts";
import { estimateTokens } from "../../codegen/token-cost.ts";
import type { Lock } from "../../lock/lock.ts";
import { McpinError } from "../../runtime/errors.ts";
import { toSingleLine } from "../../text/visible-text.ts";
import { type Context, formatCount } from "../context.ts";

const MAX_WITHOUT_SEARCH = 30;
const MAX_NAME_WIDTH = 40;
const MAX_HINT_LENGTH = 60;

/** Prompts for the tools to pin. For a server that is already vendored it offers the unpinned ones, none of them selected. */
export async function pickTools(
  tools: readonly ToolDefinition[],
  previous: Lock | undefined,
  context: Context,
): Promise<Set<string>> {
  const pinned = new Set(previous?.tools.map(({ definition }) => definition.name));
  const offered = tools.filter(({ name }) => !pinned.has(name));
  if (offered.length === 0) return new Set();
  const width = Math.min(MAX_NAME_WIDTH, Math.max(...offered.map(({ name }) => name.length)));
  const prompt = {
    options: offered.map((tool) => ({
      value: tool.name,
      label: `${toSingleLine(tool.name).padEnd(width)} ${formatCount(estimateTokens([tool]), "token").padStart(13)}  ${getToolHint(tool) ?? ""}`,
      hint: toSingleLine(tool.description ?? "").slice(0, MAX_HINT_LENGTH),
    })),
    initialValues: previous || offered.length > MAX_WITHOUT_SEARCH ? [] : offered.map(({ name }) => name),
    required: !previous,
    input: context.stdin,
    output: context.stderr,
    signal: context.signal,
  };
  const message = previous ? "Pin any of these too?" : "Which tools should the model have?";
  const selection = await (offered.length > MAX_WITHOUT_SEARCH
    ? autocompleteMultiselect({ ...prompt, message: `${message} (${offered.length} in all; -y takes every one)` })
    : multiselect({ ...prompt, message: message }));
  if (isCancel(selection)) throw new McpinError("aborted", "Cancelled. Nothing was written.");
  return new Set(selection);
}
