import { stringifyExactly } from "../../runtime/core/big-numbers.ts";
import {
  describeMedia,
  type MediaPart,
  type Part,
  resultToParts,
  type ToolResult,
} from "../../runtime/core/content.ts";
import type { McpinError } from "../../runtime/errors.ts";
import { escapeInvisible } from "../../text/visible-text.ts";
import { type Context, formatCount, type GlobalOptions } from "../context.ts";
import { getFileExtension, saveResultFile } from "./result-files.ts";

export interface OutputFlags extends GlobalOptions {
  maxOutput?: number | undefined;
}

/** Prints a tool's result: text verbatim, and media as file paths. */
export function printResult(result: ToolResult, flags: OutputFlags, context: Context): void {
  if (flags.json) printJson(result, flags, context);
  else printParts(resultToParts(result, stringifyExactly), flags, context, result.content[0]?.type === "text");
}

/** Prints the content of a failed call on stderr, so that a pipe never receives it as data. */
export function printFailedResult(result: ToolResult, flags: OutputFlags, context: Context): void {
  const { stderr, terminal } = context;
  // A spread would evaluate the `stdin` getter, which opens the stream.
  const stderrContext: Context = Object.create(context, {
    stdout: { value: stderr },
    terminal: { value: { ...terminal, stdout: terminal.stderr } },
  });
  printParts(resultToParts(result, stringifyExactly), flags, stderrContext, false);
}

/**
 * `isVerbatim` marks a single part as the server's own text, which is written to a pipe without a trailing newline.
 * If a file cannot be saved, everything else is printed before `write_failed` is thrown.
 */
export function printParts(
  parts: readonly Part[],
  { maxOutput }: OutputFlags,
  context: Context,
  isVerbatim: boolean,
): void {
  let firstSaveError: McpinError | undefined;
  function saveFile(content: string | Buffer, extension: string): string | undefined {
    const { path, saveError } = saveResultFile(content, extension, context);
    firstSaveError ??= saveError;
    return path;
  }
  const saveMedia = (part: MediaPart): string =>
    `${describeMedia(part)} ${saveFile(Buffer.from(part.data, "base64"), getFileExtension(part.mediaType)) ?? "(not saved)"}`;

  const texts = parts.map((part) => (part.type === "text" ? part.text : saveMedia(part)));
  const text = isVerbatim && texts.length === 1 ? (texts[0] as string) : texts.map(ensureNewline).join("");
  if (maxOutput === undefined || text.length <= maxOutput) writeOutput(text, context);
  else {
    const path = saveFile(text, "txt");
    const size = formatCount(text.length, "character");
    const notice = path ? `[cut: all ${size} are in] ${path}` : `[cut: the ${size} could not be saved]`;
    writeOutput(`${ensureNewline(truncateText(text, maxOutput))}${notice}\n`, context);
  }
  if (firstSaveError) throw firstSaveError;
}

export function printJson(value: unknown, { maxOutput }: OutputFlags, context: Context): void {
  const json = `${stringifyExactly(value, 2)}\n`;
  if (maxOutput === undefined || json.length <= maxOutput) {
    writeOutput(json, context);
    return;
  }
  const { summary, saveError } = truncateJson(json, maxOutput, context);
  printJson(summary, {}, context);
  if (saveError) throw saveError;
}

/** Saves `json` in a file, and returns the object that is printed in its place. */
export function truncateJson(
  json: string,
  maxOutput: number,
  context: Context,
): { summary: object; saveError: McpinError | undefined } {
  const { path, saveError } = saveResultFile(json, "json", context);
  return {
    summary: { truncated: true, characters: json.length, path, preview: truncateText(json, maxOutput) },
    saveError,
  };
}

/** Writes `text` unchanged to a pipe. On a terminal, control sequences and invisible characters are escaped. */
export function writeOutput(text: string, { stdout, terminal }: Context): void {
  stdout.write(terminal.stdout && text ? ensureNewline(escapeInvisible(text.replaceAll("\r\n", "\n"))) : text);
}

function ensureNewline(text: string): string {
  return text.endsWith("\n") ? text : `${text}\n`;
}

function truncateText(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}
