import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import { createSyntaxError } from "./syntax-error.ts";

const STRING_COMMENT_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[\s\S]*?\*\/|(-?\d[\d.eE+-]*)/g;

/** Loaded on demand, since most files are plain JSON. */
export function loadJsonc(): typeof Jsonc {
  return createRequire(import.meta.url)("jsonc-parser");
}

/** Like `parseJson`, but a number that does not round-trip, such as `1.10` or a long ID, is returned as a string. */
export function parseJsonKeepingDigits(text: string, path: string): unknown {
  const value = parseJson(text, path);
  const quoted = text.replace(STRING_COMMENT_OR_NUMBER, (token, number?: string) =>
    number === undefined || String(Number(number)) === number ? token : `"${number}"`,
  );
  return quoted.length === text.length ? value : parseJson(quoted, path);
}

/** Parses JSON that may have comments and trailing commas. An error names the file and line. */
export function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const { parse, printParseErrorCode } = loadJsonc();
    const errors: Jsonc.ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [firstError] = errors;
    if (!firstError) return value ?? {};
    const line = text.slice(0, firstError.offset).split(/\r\n?|\n/).length;
    const detail = printParseErrorCode(firstError.error)
      .replace(/(?<=.)[A-Z]/g, " $&")
      .toLowerCase();
    throw createSyntaxError("JSON", { path, text, line, detail });
  }
}
