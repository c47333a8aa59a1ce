import { extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseToml } from "../../config/formats/codex-config.ts";
import { parseJsonKeepingDigits } from "../../config/formats/parse-json.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { isMcpinError, McpinError } from "../../runtime/errors.ts";
import { formatPathPrefix, JSONC_SYNTAX } from "./jsonc-syntax.ts";
import { type KeyPath, replaceSpan, type Span, type Syntax } from "./syntax.ts";
import { TOML_SYNTAX } from "./toml-syntax.ts";

const BYTE_ORDER_MARK = "\uFEFF";

/** The exact text of a JSONC or TOML file. `path` selects the format, and names the file in errors. */
export interface Document {
  readonly path: string;
  readonly text: string;
}

// A client's file may have megabytes of history, and is read for each of its servers.
const parsedValues = new WeakMap<Document, unknown>();

/**
 * The value at `keyPath`, or `undefined` if there is none. Callers share it and must not modify it.
 * Throws `invalid_config` for a syntax error.
 */
export function readValue(document: Document, keyPath: KeyPath = []): unknown {
  return keyPath.reduce(getMember, parsedValues.getOrInsertComputed(document, parseDocument));
}

function parseDocument(document: Document): unknown {
  const parse = isToml(document) ? parseToml : parseJsonKeepingDigits;
  // The clone gives the tables of both parsers the same prototype as object literals, for comparisons.
  return structuredClone(parse(splitByteOrderMark(document.text).body, document.path));
}

/** The members of the object at `keyPath`. The map is empty if that value is not an object. */
export function readMembers(document: Document, keyPath: KeyPath): Map<string, unknown> {
  const value = readValue(document, keyPath);
  return new Map(isJsonObject(value) ? Object.entries(value) : []);
}

/** Sets the value at `keyPath`, or deletes it for `undefined`. Only the members that differ are rewritten. */
export function updateValue(document: Document, keyPath: KeyPath, value: unknown): Document {
  const { prefix, body } = splitByteOrderMark(document.text);
  const parent = readValue(document, keyPath.slice(0, -1));
  const text = isJsonObject(parent)
    ? prefix + updateMembers(getSyntax(document), body, keyPath, keyPath.slice(-1).reduce(getMember, parent), value)
    : document.text;
  const edited = { ...document, text };
  if (hasValue(edited, keyPath, value)) return edited;
  throw new McpinError(
    "invalid_config",
    `Could not edit "${keyPath.join(".")}" in ${document.path}, so it was not changed. Edit that value manually.`,
    { path: document.path },
  );
}

/**
 * Returns a document with only the value at `keyPath`, and the function that puts its edited version back. Each edit
 * parses its document again, which takes long for a large file.
 */
export function isolateValue(document: Document, keyPath: KeyPath): [Document, (edited: Document) => Document] {
  // A TOML table may be spread over its file.
  const span = isToml(document) ? undefined : findSpan(document, keyPath);
  if (!span) return [document, (edited) => edited];
  const { path, text } = document;
  const [prefix, suffix] = [formatPathPrefix(text, keyPath, span.start), "}".repeat(keyPath.length)];
  const isolated = { path, text: prefix + text.slice(span.start, span.end) + suffix };
  const reinsertValue = (edited: Document): Document =>
    edited === isolated
      ? document
      : { path, text: replaceSpan(text, span, edited.text.slice(prefix.length, edited.text.length - suffix.length)) };
  return [isolated, reinsertValue];
}

/** Whether `candidate` is valid, and has the same value and the same comments as `document`. */
export function isEquivalent(candidate: Document, document: Document): boolean {
  const listComments = ({ text }: Document): string[] => getSyntax(document).listComments(text).sort();
  return (
    hasValue(candidate, [], readValue(document)) && isDeepStrictEqual(listComments(candidate), listComments(document))
  );
}

function hasValue(document: Document, keyPath: KeyPath, expected: unknown): boolean {
  try {
    return isDeepStrictEqual(readValue(document, keyPath), expected);
  } catch (error) {
    if (isMcpinError(error)) return false;
    throw error;
  }
}

/** The source of the value at `keyPath`, or of the whole document for the empty path. */
export function findSpan(document: Document, keyPath: KeyPath): Span | undefined {
  if (keyPath.length === 0) return { start: 0, end: document.text.length };
  const { prefix, body } = splitByteOrderMark(document.text);
  const span = getSyntax(document).findSpan(body, keyPath);
  return span && { start: span.start + prefix.length, end: span.end + prefix.length };
}

function updateMembers(syntax: Syntax, text: string, keyPath: KeyPath, current: unknown, next: unknown): string {
  if (isDeepStrictEqual(current, next)) return text;
  // A TOML table that is written with dotted keys disappears with its last key, so an empty one is written anew.
  if (!isJsonObject(current) || !isJsonObject(next) || Object.keys(next).length === 0)
    return syntax.setValue(text, keyPath, next);
  // Deletions come last, so that an insertion has a sibling to follow.
  return [...new Set([...Object.keys(next), ...Object.keys(current)])].reduce(
    (source, key) => updateMembers(syntax, source, [...keyPath, key], getMember(current, key), getMember(next, key)),
    text,
  );
}

function getMember(value: unknown, key: string): unknown {
  return isJsonObject(value) && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;
}

function isToml({ path }: Document): boolean {
  return extname(path).toLowerCase() === ".toml";
}

function getSyntax(document: Document): Syntax {
  return isToml(document) ? TOML_SYNTAX : JSONC_SYNTAX;
}

function splitByteOrderMark(text: string): { prefix: string; body: string } {
  const prefix = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  return { prefix, body: text.slice(prefix.length) };
}
