import { parseToml } from "../../config/formats/codex-config.ts";
import type { KeyPath, Span } from "./syntax.ts";

const TOKEN =
  /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*|[[\]{}=\n]|[^\s"'#[\]{}=]+/g;

/** A table header or a key/value pair. Its span excludes the comment that follows it. */
export interface Statement extends Span {
  /** The full path of the table or the key. */
  path: KeyPath;
  /** The path of the table that the statement opens or is in. */
  table: KeyPath;
  /** The offset of a pair's value. Absent for a header. */
  valueStart?: number | undefined;
  /** The comments inside a multi-line value. */
  comments: string[];
}

/** Splits valid TOML into statements. smol-toml reports no offsets. */
export function listStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  let tokens: RegExpExecArray[] = [];
  let comments: string[] = [];
  let depth = 0;
  for (const match of `${text}\n`.matchAll(TOKEN)) {
    const [token] = match;
    if (token.startsWith("#")) {
      if (depth > 0) comments.push(token);
    } else if (token !== "\n") {
      depth += Number(token === "[" || token === "{") - Number(token === "]" || token === "}");
      tokens.push(match);
    } else if (depth === 0 && tokens.length > 0) {
      statements.push({ ...parseStatement(text, tokens, statements.at(-1)?.table ?? []), comments });
      tokens = [];
      comments = [];
    }
  }
  return statements;
}

export function listComments(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter((token) => token.startsWith("#"));
}

function parseStatement(text: string, tokens: RegExpExecArray[], table: KeyPath): Omit<Statement, "comments"> {
  const [first, last] = [tokens[0], tokens.at(-1)] as [RegExpExecArray, RegExpExecArray];
  const span = { start: first.index, end: last.index + last[0].length };
  if (first[0] === "[") {
    const path = parseKey(text.slice(span.start, span.end).replace(/^\[+|\]+$/g, ""));
    return { ...span, path, table: path };
  }
  const equalsIndex = tokens.findIndex(([token]) => token === "=");
  const key = parseKey(text.slice(span.start, tokens[equalsIndex]?.index));
  return { ...span, path: [...table, ...key], table, valueStart: tokens[equalsIndex + 1]?.index };
}

function parseKey(source: string): string[] {
  const path: string[] = [];
  let value: unknown = parseToml(`${source} = true`, "");
  while (value !== true) {
    const [key, child] = Object.entries(value as object)[0] as [string, unknown];
    path.push(key);
    value = child;
  }
  return path;
}
