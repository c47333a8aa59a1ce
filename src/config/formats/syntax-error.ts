import { basename } from "node:path";
import { McpinError } from "../../runtime/errors.ts";
import { PROJECT_FILE } from "../file-names.ts";

const CONFLICT_MARKER = /^(?:<{7}|>{7})(?: |$)/;
// Nearly always a Windows path.
const INVALID_ESCAPE = /escape|unicode/i;
/** Non-ASCII and zero-width spaces, which are common in text pasted from a web page or a chat. */
export const IRREGULAR_WHITESPACE: RegExp = /[^\S\t\n\r ]|\u200b/;

/** A syntax error in a config file. */
interface ParseFailure {
  path: string;
  text: string;
  line: number;
  /** Must not quote the file's content, which may include a secret. */
  detail: string;
}

/** The message ends with `defaultHint`, unless a more specific cause is detected. */
export function createSyntaxError(
  format: string,
  failure: ParseFailure,
  defaultHint = "Fix that line and try again.",
): McpinError {
  const { path, text, line, detail } = failure;
  const markerLine = text.split(/\r\n?|\n/).findIndex((lineText) => CONFLICT_MARKER.test(lineText)) + 1;
  if (markerLine > 0) {
    const hint = basename(path) === PROJECT_FILE ? "Run `mcpin update` to resolve them" : "Resolve the conflict";
    return new McpinError("invalid_config", `${path}:${markerLine} contains git merge conflict markers. ${hint}.`, {
      path,
    });
  }
  return new McpinError(
    "invalid_config",
    `${path}:${line} is not valid ${format} (${detail}). ${findSpecificHint(failure) ?? defaultHint}`,
    { path },
  );
}

function findSpecificHint({ text, line, detail }: ParseFailure): string | undefined {
  if (INVALID_ESCAPE.test(detail)) return "Between double quotes, write each backslash twice.";
  const lineText = text.split(/\r\n?|\n/)[line - 1] ?? "";
  const codePoint = IRREGULAR_WHITESPACE.exec(lineText)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  if (codePoint) return `The line contains the invisible character U+${codePoint}. Use plain spaces.`;
  return /[:=,[{]\s*[“”‘’]|^\s*[“”‘’]/.test(lineText)
    ? "The line contains curly quotes. Use straight quotes."
    : undefined;
}
