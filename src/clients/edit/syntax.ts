/** The keys from a document's root to a value. */
export type KeyPath = readonly string[];

/** A range of offsets in a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** The source-level operations of a file format. Each receives valid text without a byte order mark. */
export interface Syntax {
  /** The source of the value at `path`, or `undefined` if there is no such value. */
  findSpan(text: string, path: KeyPath): Span | undefined;
  listComments(text: string): string[];
  /** Sets one value of an existing object, or deletes it for `undefined`. Every comment stays. */
  setValue(text: string, path: KeyPath, value: unknown): string;
}

export function replaceSpan(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function detectLineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

function getLineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The indentation of the line that contains `offset`. */
export function getIndentation(text: string, offset: number): string {
  return /^[\t ]*/.exec(text.slice(getLineStart(text, offset), offset))?.[0] ?? "";
}

/** Formats `comments` for insertion at `offset`, one a line. */
export function formatComments(text: string, offset: number, comments: readonly string[]): string {
  return comments.map((comment) => comment + detectLineEnding(text) + getIndentation(text, offset)).join("");
}

/** Deletes `span` except for its `comments`, and also its line if that becomes blank. */
export function deleteSpan(text: string, span: Span, comments: readonly string[]): string {
  const inserted = formatComments(text, span.start, comments);
  const edited = replaceSpan(text, span, inserted);
  const offset = span.start + inserted.length;
  const lineStart = getLineStart(edited, offset);
  const blankLine = /^[\t ]*(?:\r?\n|$)/.exec(edited.slice(lineStart))?.[0];
  if (blankLine !== undefined) return replaceSpan(edited, { start: lineStart, end: lineStart + blankLine.length }, "");
  return edited.slice(0, offset) + edited.slice(offset).replace(/^[\t ]+/, "");
}
