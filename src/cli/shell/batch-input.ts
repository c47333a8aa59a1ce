import { isJsonObject, type JsonObject, MESSAGE_TOO_LARGE } from "../../runtime/core/json.ts";
import { createLineSplitter } from "../../runtime/core/line-splitter.ts";
import { describeError, McpinError } from "../../runtime/errors.ts";
import { parseJsonObject } from "./exact-json.ts";
import { decodeText } from "./read-arguments.ts";

export interface BatchCall {
  server: string;
  tool: string;
  args: JsonObject;
}

export interface BatchLine {
  lineNumber: number;
  /** The line's `id`, which its response repeats. */
  id?: unknown;
  /** The call, or why the line is invalid. */
  call: BatchCall | McpinError;
  /** The server and tool that the line names, even if it is invalid. */
  target?: { server: string; tool: string } | undefined;
}

/** Yields the lines that each chunk completes. An `Error` replaces a line that exceeds the message size limit. */
export async function* readLineGroups(chunks: AsyncIterable<Buffer>): AsyncGenerator<(Buffer | Error)[]> {
  const lines: (Buffer | Error)[] = [];
  const splitter = createLineSplitter({
    onLine: (line) => lines.push(line),
    onOverflow: () => lines.push(new Error(MESSAGE_TOO_LARGE)),
  });
  for await (const chunk of chunks) {
    splitter.push(chunk);
    if (lines.length > 0) yield lines.splice(0);
  }
  splitter.flush();
  if (lines.length > 0) yield lines;
}

/** Creates a parser for consecutive lines. It returns `undefined` for a blank line, and for the rest of a multi-line value. */
export function createLineParser(): (line: Buffer | Error) => BatchLine | undefined {
  let lineNumber = 0;
  let openBracketCount = 0;
  let isInArray = false;
  return (line) => {
    const label = `Line ${++lineNumber}`;
    const rejectLine = (issue: string): BatchLine => ({
      lineNumber,
      call: new McpinError("invalid_input", `${label} ${issue}.`),
    });
    let text: string;
    try {
      if (line instanceof Error) throw line;
      text = decodeText(line);
    } catch (error) {
      return rejectLine(`could not be read: ${describeError(error)}`);
    }
    // An unindented object is the next call, so an incomplete line does not hide the lines after it.
    if (openBracketCount > 0 && (isInArray || !text.startsWith("{"))) {
      openBracketCount += countOpenBrackets(text);
      return undefined;
    }
    const trimmedText = text.trim();
    if (!trimmedText) return undefined;
    const isIncomplete = /^[{[]/.test(trimmedText) && "{[,:".includes(trimmedText.at(-1) as string);
    openBracketCount = isIncomplete ? countOpenBrackets(trimmedText) : 0;
    isInArray = trimmedText.startsWith("[");
    if (openBracketCount > 0)
      return rejectLine(
        "starts a JSON value that spans several lines. Expected one object per line, as `jq -c` prints",
      );
    try {
      const { id, ...fields } = parseJsonObject(text, label);
      const { server, tool } = fields;
      const target = typeof server === "string" ? { server, tool: typeof tool === "string" ? tool : "" } : undefined;
      return { lineNumber, id, call: readCall(fields, label), target };
    } catch (error) {
      return { lineNumber, call: error as McpinError };
    }
  };
}

function readCall(
  { server, tool, arguments: args, ...extraFields }: JsonObject,
  label: string,
): BatchCall | McpinError {
  // If a misspelled "arguments" were ignored, the tool would run without any.
  const [unknownKey] = Object.keys(extraFields);
  if (typeof server === "string" && typeof tool === "string" && isJsonObject(args ?? {}) && unknownKey === undefined)
    return { server, tool, args: (args ?? {}) as JsonObject };
  return new McpinError(
    "invalid_input",
    `${label} ${unknownKey === undefined ? "" : `has the unknown key "${unknownKey}". It `}must have the form {"server": "name", "tool": "name", "arguments": {...}}, with an optional "id".`,
  );
}

/** The number of opening brackets minus the number of closing brackets, outside strings. */
function countOpenBrackets(text: string): number {
  const brackets = text.replace(/\\./g, "").replace(/"[^"]*"|[^{}[\]]/g, "");
  return 2 * brackets.replace(/[}\]]/g, "").length - brackets.length;
}
