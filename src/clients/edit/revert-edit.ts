import { applyPatch, structuredPatch } from "diff";
import { type Document, findSpan } from "./document.ts";
import type { KeyPath } from "./syntax.ts";

/** A file's text before and after one edit. */
export interface Edit {
  before: string;
  after: string;
}

/** Undoes `edit` line by line, or returns `undefined` if one of its lines has changed. The caller must check the result. */
export function revertLines(document: Document, { before, after }: Edit): Document | undefined {
  const patch = structuredPatch("", "", after, before, undefined, undefined, { context: 1 });
  const text = applyPatch(document.text, patch, { autoConvertLineEndings: false });
  return text === false ? undefined : { ...document, text };
}

/**
 * Undoes the part of `edit` that is within the value at `keyPath`, by restoring its source text. Returns `undefined` if
 * the edited text has changed since. The result may be invalid, so the caller must check its value.
 */
export function revertEdit(document: Document, edit: Edit, keyPath: KeyPath): Document | undefined {
  const [before, after] = [edit.before, edit.after].map((text) => {
    const span = findSpan({ ...document, text }, keyPath);
    return span && text.slice(span.start, span.end);
  });
  const span = findSpan(document, keyPath);
  if (before === undefined || after === undefined || !span) return undefined;

  // Only the text between the common prefix and suffix has to be unchanged.
  const maxLength = Math.min(before.length, after.length);
  let prefixLength = 0;
  while (prefixLength < maxLength && before[prefixLength] === after[prefixLength]) prefixLength++;
  let suffixLength = 0;
  while (prefixLength + suffixLength < maxLength && before.at(-suffixLength - 1) === after.at(-suffixLength - 1))
    suffixLength++;
  const inserted = after.slice(prefixLength, after.length - suffixLength);
  const deleted = before.slice(prefixLength, before.length - suffixLength);
  const { text } = document;
  const offset = text.indexOf(inserted, span.start);
  if (offset === -1) return undefined;
  return { ...document, text: text.slice(0, offset) + deleted + text.slice(offset + inserted.length) };
}
