import type { Node } from "jsonc-parser";
import { loadJsonc } from "../../config/formats/parse-json.ts";
import { isJsonObject } from "../../runtime/core/json.ts";
import {
  deleteSpan,
  detectLineEnding,
  formatComments,
  getIndentation,
  type KeyPath,
  replaceSpan,
  type Span,
  type Syntax,
} from "./syntax.ts";

const STRING_COMMENT_OR_COMMA = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|,/g;

/** JSON with comments and trailing commas. jsonc-parser's own `modify` deletes comments and reformats adjacent lines. */
export const JSONC_SYNTAX: Syntax = {
  findSpan(text, path) {
    const node = findNode(text, path);
    return node && getSpan(node);
  },
  listComments: (text) => listComments(text, { start: 0, end: text.length }),
  setValue(text, path, value) {
    const parent = findNode(text, path.slice(0, -1)) as Node;
    const key = path.at(-1) as string;
    const property = findProperty(parent, key);
    if (!property) return value === undefined ? text : insertProperty(text, parent, key, value);
    // Deleting a duplicated key exposes the earlier one.
    if (value === undefined) return this.setValue(deleteProperty(text, parent, property), path, undefined);
    const valueSpan = getSpan(property.children?.[1] as Node);
    const comments = formatComments(text, property.offset, listComments(text, valueSpan));
    const edited = replaceSpan(text, valueSpan, formatValue(value, getLineBreak(text, parent), text));
    return replaceSpan(edited, { start: property.offset, end: property.offset }, comments);
  },
};

/** The text that opens the objects along `path`, with the layout that `text` has at `offset`. */
export function formatPathPrefix(text: string, path: KeyPath, offset: number): string {
  const indentations = path.map((_, index) =>
    index === path.length - 1 ? getIndentation(text, offset) : detectIndentUnit(text),
  );
  return path.map((key, index) => `{${detectLineEnding(text)}${indentations[index]}${JSON.stringify(key)}: `).join("");
}

function findNode(text: string, path: KeyPath): Node | undefined {
  const root = loadJsonc().parseTree(text, [], { allowTrailingComma: true });
  return path.reduce((node, key) => node && findProperty(node, key)?.children?.[1], root);
}

// As in `JSON.parse`, the last of several equal keys applies.
function findProperty(object: Node, key: string): Node | undefined {
  return object.children?.findLast(({ type, children }) => type === "property" && children?.[0]?.value === key);
}

function getSpan({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

function listTokens(text: string, { start, end }: Span): RegExpExecArray[] {
  return [...text.slice(start, end).matchAll(STRING_COMMENT_OR_COMMA)];
}

function listComments(text: string, span: Span): string[] {
  return listTokens(text, span).flatMap(([token]) => (token.startsWith("/") ? [token] : []));
}

function findCommaAfter(text: string, object: Node, property: Node): number | undefined {
  const start = getSpan(property).end;
  const end = object.children?.find(({ offset }) => offset >= start)?.offset ?? getSpan(object).end;
  const comma = listTokens(text, { start, end }).find(([token]) => token === ",");
  return comma && start + comma.index;
}

function insertProperty(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const hasTrailingComma = last !== undefined && findCommaAfter(text, object, last) !== undefined;
  const lineBreak = getLineBreak(text, object);
  // Inserting after the last comment keeps that comment on the line of its property.
  const offset = text.slice(0, getSpan(object).end - 1).trimEnd().length;
  const property = `${JSON.stringify(key)}: ${formatValue(value, lineBreak, text)}${hasTrailingComma ? "," : ""}`;
  const edited = replaceSpan(text, { start: offset, end: offset }, (lineBreak ?? " ") + property);
  if (!last || hasTrailingComma) return edited;
  const { end } = getSpan(last);
  return replaceSpan(edited, { start: end, end }, ",");
}

function deleteProperty(text: string, object: Node, property: Node): string {
  const span = getSpan(property);
  const comments = listComments(text, span);
  const deleteComma = (source: string, start: number): string => replaceSpan(source, { start, end: start + 1 }, "");
  const followingComma = findCommaAfter(text, object, property);
  if (followingComma !== undefined) return deleteSpan(deleteComma(text, followingComma), span, comments);
  const previous = object.children?.at(-2);
  const edited = deleteSpan(text, span, comments);
  return previous ? deleteComma(edited, findCommaAfter(text, object, previous) as number) : edited;
}

/** The line ending and indentation before a property of `object`, or `undefined` if the object is on one line. */
function getLineBreak(text: string, object: Node): string | undefined {
  const { start, end } = getSpan(object);
  if (!text.slice(start, end).includes("\n")) return undefined;
  const last = object.children?.at(-1);
  const indentation = last ? getIndentation(text, last.offset) : getIndentation(text, start) + detectIndentUnit(text);
  return detectLineEnding(text) + indentation;
}

function detectIndentUnit(text: string): string {
  return /^[\t ]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function formatValue(value: unknown, lineBreak: string | undefined, text: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => formatValue(item, undefined, text)).join(", ")}]`;
  if (!isJsonObject(value) || Object.keys(value).length === 0) return JSON.stringify(value);
  const innerBreak = lineBreak && lineBreak + detectIndentUnit(text);
  const properties = Object.entries(value).map(
    ([key, item]) => `${innerBreak ?? " "}${JSON.stringify(key)}: ${formatValue(item, innerBreak, text)}`,
  );
  return `{${properties.join(",")}${lineBreak ?? " "}}`;
}
