import { McpinError } from "../errors.ts";

const ASSIGNMENT = /(?<![^\n])[^\S\n]*(?:export[^\S\n]+)?([\w.-]+)[^\S\n]*=([^\S\n]*)/g;
const QUOTED_VALUE = /("[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^']*'|`[^`]*`)[^\S\n]*(?:#[^\n]*)?(?=\n|$)/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r" };

/**
 * Parses a `.env` file. An error names `path` and the line number.
 * `util.parseEnv` is unsuitable: it truncates an unquoted value at `#`, as in `A=pa#ss`.
 */
export function parseEnv(source: string, path: string): Record<string, string> {
  const text = `${source.replace(/\r\n?/g, "\n")}\n`;
  const variables = new Map<string, string>();
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [, name = "", whitespace = ""] = match;
    const valueIndex = ASSIGNMENT.lastIndex;
    if (!"\"'`".includes(text.charAt(valueIndex))) {
      ASSIGNMENT.lastIndex = text.indexOf("\n", valueIndex);
      // As in a shell, `#` starts a comment only after whitespace, so a password may contain one.
      const [value = ""] = (whitespace + text.slice(valueIndex, ASSIGNMENT.lastIndex)).split(/\s#/, 1);
      variables.set(name, value.trim());
      continue;
    }
    QUOTED_VALUE.lastIndex = valueIndex;
    const quotedValue = QUOTED_VALUE.exec(text)?.[1];
    if (quotedValue === undefined) {
      const lineNumber = text.slice(0, valueIndex).split("\n").length;
      const message = `${path}:${lineNumber}: the value of ${name} must end with a closing quote (${text.charAt(valueIndex)}).`;
      throw new McpinError("invalid_config", message, { path, variable: name });
    }
    ASSIGNMENT.lastIndex = QUOTED_VALUE.lastIndex;
    variables.set(name, unquoteValue(quotedValue));
  }
  return Object.fromEntries(variables);
}

function unquoteValue(quotedValue: string): string {
  const content = quotedValue.slice(1, -1);
  if (!quotedValue.startsWith('"')) return content;
  return content.replace(/\\([nr"\\$])/g, (_, character: string) => ESCAPES[character] ?? character);
}
