import { parseToml } from "../../config/formats/codex-config.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { deleteSpan, detectLineEnding, getIndentation, type KeyPath, replaceSpan, type Syntax } from "./syntax.ts";
import { listComments, listStatements, type Statement } from "./toml-statements.ts";

/** TOML, in which a table may be written with headers, with dotted keys or inline. */
export const TOML_SYNTAX: Syntax = {
  findSpan(text, path) {
    const statements = listStatements(text);
    const isMember = (statement: Statement): boolean =>
      hasPrefix(statement.path, path) || containsValue(statement, path);
    const first = statements.find(isMember);
    // A table extends to the next statement, so that it has the same comments with and without its last key.
    return (
      first && { start: first.start, end: statements[statements.findLastIndex(isMember) + 1]?.start ?? text.length }
    );
  },
  listComments,
  setValue(text, path, value) {
    const statements = listStatements(text);
    const pair = statements.find((statement) => containsValue(statement, path));
    if (pair && (value !== undefined || pair.path.length < path.length)) return replaceValue(text, pair, path, value);
    const edited = statements
      .filter((statement) => hasPrefix(statement.path, path))
      .reduceRight((source, statement) => deleteSpan(source, statement, statement.comments), text);
    return value === undefined ? edited : insertValue(edited, path, value);
  },
};

function hasPrefix(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((key, index) => key === path[index]);
}

/** Whether the value at `path` is the value of the pair `statement`, or is inside it. */
function containsValue(statement: Statement, path: KeyPath): boolean {
  return statement.valueStart !== undefined && hasPrefix(path, statement.path);
}

function replaceValue(text: string, pair: Statement, path: KeyPath, value: unknown): string {
  const { start, end, valueStart, comments } = pair;
  const current = parseToml(`value = ${text.slice(valueStart, end)}`, "")["value"];
  const next = copyWithValue(current, path.slice(pair.path.length), value);
  const source = text.slice(start, valueStart) + formatValue(next);
  // Comments from inside the old value follow the pair, so that they stay in its table's span.
  const lines = comments.map((comment) => getIndentation(text, start) + comment);
  return insertLines(replaceSpan(text, pair, source), start + source.length, lines);
}

function copyWithValue(current: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  const table = current as JsonObject;
  return { ...table, [key]: copyWithValue(table[key], rest, value) };
}

function insertValue(text: string, path: KeyPath, value: unknown): string {
  const parent = path.slice(0, -1);
  const statements = listStatements(text).filter((statement) => hasPrefix(statement.path, parent));
  const sibling = statements.findLast(({ table }) => table.length <= parent.length);
  if (sibling) {
    const pair = `${formatKey(path.slice(sibling.table.length))} = ${formatValue(value)}`;
    return insertLines(text, sibling.end, [getIndentation(text, sibling.start) + pair]);
  }
  const [table, members] = isJsonObject(value) ? [path, value] : [parent, { [path.at(-1) as string]: value }];
  const lines = ["", `[${formatKey(table)}]`, ...formatPairs(members)];
  return insertLines(text, statements.at(-1)?.end ?? text.trimEnd().length, lines);
}

/** Inserts `lines` after the line that contains `offset`. */
function insertLines(text: string, offset: number, lines: readonly string[]): string {
  const lineEnd = offset + text.slice(offset).search(/\r?\n|$/);
  return replaceSpan(
    text,
    { start: lineEnd, end: lineEnd },
    lines.map((line) => detectLineEnding(text) + line).join(""),
  );
}

function formatKey(path: KeyPath): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : formatValue(key))).join(".");
}

function formatPairs(table: JsonObject): string[] {
  return Object.entries(table)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${formatKey([key])} = ${formatValue(value)}`);
}

function formatValue(value: unknown): string {
  // JSON's escapes are valid in a basic string, where DEL must be escaped too.
  if (typeof value === "string") return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (isJsonObject(value)) return `{ ${formatPairs(value).join(", ")} }`.replace(/^\{ {2}\}$/, "{}");
  // An integer is parsed as a bigint, so a number is a float.
  return Number.isInteger(value) ? (value as number).toFixed(1) : String(value);
}
