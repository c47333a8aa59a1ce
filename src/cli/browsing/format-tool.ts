import { getToolHint, type ToolDefinition } from "../../catalog/catalog.ts";
import { getFirstSentence } from "../../catalog/first-sentence.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { toSingleLine } from "../../text/visible-text.ts";

const MAX_SUMMARY_LENGTH = 100;

const cachedLines = new WeakMap<ToolDefinition, string>();

/** A tool's name, hint and summary, on one line. */
export function formatToolLine(tool: ToolDefinition): string {
  return cachedLines.getOrInsertComputed(tool, () => {
    const hint = getToolHint(tool);
    return [quoteName(tool.name), hint && `[${hint}]`, formatToolSummary(tool)].filter(Boolean).join(" ");
  });
}

/** The first sentence of a tool's description, truncated. `describe` prints the full text. */
export function formatToolSummary({ description, title }: ToolDefinition): string {
  const sentence = toSingleLine(getFirstSentence(String(description || title || "")));
  if (sentence.length <= MAX_SUMMARY_LENGTH) return sentence;
  return `${sentence.slice(0, MAX_SUMMARY_LENGTH).replace(/ \S{0,20}$|[\ud800-\udbff]$/, "")}…`;
}

/** A row of `list --json` and `search --json`. */
export function toToolJson(server: string, tool: ToolDefinition): JsonObject {
  return { server, tool: tool.name, description: tool.description, hint: getToolHint(tool) };
}

/** Quotes a name that contains whitespace or a quote, so that it cannot merge with the text after it. */
export function quoteName(name: string): string {
  return /[\s"]/.test(name) ? JSON.stringify(name) : name;
}
