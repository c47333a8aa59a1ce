import { toUnicodeEscapes } from "../runtime/core/json.ts";

// Controls (but tab and newline), direction marks, zero-width and tag characters, non-ASCII spaces, and lone surrogates.
const INVISIBLE = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

// Matching these first is several times faster than testing the Unicode classes at every character.
const NOT_PLAIN_ASCII = /[^\t\n -~]+/g;

/** Replaces the characters that hide text, reorder it or control a terminal with `\uXXXX` escapes. */
export function escapeInvisible(text: string): string {
  return text.replace(NOT_PLAIN_ASCII, (run) => run.replace(INVISIBLE, toUnicodeEscapes));
}

/** Collapses whitespace and escapes server text, for one line of a terminal or a table. */
export function toSingleLine(text: string): string {
  return escapeInvisible(text.replace(/[\t\n\r ]+/g, " ").trim());
}

/** Serializes `value` as indented JSON with invisible characters escaped. It parses to the same value. */
export function stringifyVisibleJson(value: unknown): string {
  return `${escapeInvisible(JSON.stringify(value, undefined, 2))}\n`;
}

/** Quotes `argument` for a POSIX shell command that a message suggests. */
export function quoteShellArgument(argument: string): string {
  return /^[\w.:/@-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
