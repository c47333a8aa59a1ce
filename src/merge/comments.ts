import { createInsertion, type Edit } from "./edits.ts";
import { detectStyle, restyleRange } from "./restyle.ts";
import { findRangesWithin, getIndentAt, getWhitespaceBefore, matchAt, startsLine } from "./source-text.ts";
import type { Comment, Node, SourceFile } from "./syntax-tree.ts";

/** The comments directly before `node`. Those above a file's first import belong to the program node. */
export function getLeadingComments(node: Node): Comment[] {
  const { file, parent } = node;
  const firstStatement = (file.program.slots["body"] as Node[])[0];
  const firstImport = firstStatement?.type === "ImportDeclaration" ? firstStatement : undefined;
  if (!parent) return (firstImport && file.commentsBefore.get(firstImport.start)) ?? [];
  const sharesStart = parent !== file.program && parent.start === node.outer.start;
  return sharesStart || node === firstImport ? [] : (file.commentsBefore.get(node.outer.start) ?? []);
}

export function getStartWithComments(node: Node): number {
  return getLeadingComments(node)[0]?.start ?? node.outer.start;
}

export function hasSameComments(a: Node, b: Node): boolean {
  return (
    joinCommentContents(findRangesWithin(a.file.comments, a)) ===
    joinCommentContents(findRangesWithin(b.file.comments, b))
  );
}

/** Merges upstream's change of the comments before a node, and preserves the user's comments beside them. */
export function mergeComments(base: Node, local: Node, upstream: Node): Edit[] {
  const [baseComments, localComments, upstreamComments] = [base, local, upstream].map(getLeadingComments) as [
    Comment[],
    Comment[],
    Comment[],
  ];
  if (joinCommentContents(baseComments) === joinCommentContents(upstreamComments)) return [];
  const { text } = local.file;
  const [generatedComments, userComments] = [
    localComments.filter((comment) => includesComment(baseComments, comment)),
    localComments.filter((comment) => !includesComment(baseComments, comment)),
  ];
  // A comment that the user deleted stays deleted.
  if (
    (baseComments.length > 0 && localComments.length === 0) ||
    (upstreamComments.length > 0 &&
      joinCommentContents(localComments).includes(joinCommentContents(upstreamComments)) &&
      userComments.length > 0)
  )
    return [];
  const isConflict = generatedComments.length < baseComments.length;
  const replaced = isConflict ? localComments : generatedComments;
  const position = replaced[0]?.start ?? (local.parent ? local.outer.start : 0);
  const removals = replaced.map(({ start, end }) => ({
    start,
    end: end + matchAt(/\s*/y, text, end).length,
    text: "",
  }));
  const last = upstreamComments.at(-1);
  const range = last && { start: (upstreamComments[0] as Comment).start, end: last.end };
  const indent = getIndentAt(text, position);
  const lineBreakAfter =
    last && matchAt(/\s*/y, upstream.file.text, last.end).includes("\n") && detectStyle(local.file).lineBreak;
  const insertedText = range
    ? restyleRange(upstream.file, range, local.file, indent).text + (lineBreakAfter ? lineBreakAfter + indent : " ")
    : "";
  if (!isConflict) return [createInsertion(position, insertedText), ...removals];
  return [{ start: position, end: (removals.at(-1) as Edit).end, text: insertedText, isConflict }];
}

/** Reinserts the user's comments that were inside code that `edits` replace or remove. */
export function preserveComments(edits: readonly Edit[], local: SourceFile, base: SourceFile): Edit[] {
  const generatedContents = new Set(base.comments.map(({ content }) => content));
  const { text } = local;
  return edits.map((edit) => {
    const userComments = edit.isConflict
      ? []
      : findRangesWithin(local.comments, edit).filter(({ content }) => !generatedContents.has(content));
    if (userComments.length === 0) return edit;
    const sources = userComments.map(({ start, end }) => text.slice(start, end));
    const firstToken = edit.start + matchAt(/\s*/y, text, edit.start).length;
    const newLine = detectStyle(local).lineBreak + getIndentAt(text, firstToken);
    if (edit.text === "" && startsLine(text, firstToken) && matchAt(/[\t ]*\r?\n/y, text, edit.end))
      return { ...edit, text: text.slice(edit.start, firstToken) + sources.join(newLine) };
    if (getWhitespaceBefore(text, edit.start).includes("\n"))
      return { ...edit, text: [...sources, edit.text].join(newLine) };
    // In the middle of a line, a line break could terminate a statement, so line comments become block comments.
    const inlineComments = sources.map((source) =>
      source.startsWith("//") ? `/*${source.slice(2).replaceAll("*/", "* /")} */` : source,
    );
    return { ...edit, text: [...inlineComments, edit.text].join(" ") };
  });
}

export function includesComment(comments: readonly Comment[], { content }: Comment): boolean {
  return comments.some((other) => other.content === content);
}

function joinCommentContents(comments: readonly Comment[]): string {
  return comments.map(({ content }) => `\n${content}\n`).join("");
}
