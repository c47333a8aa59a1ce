import type { Edit } from "./edits.ts";
import { detectLineBreak, findRangesWithin, getIndentAt, type Range } from "./source-text.ts";
import { getChildList, getNodeText, listIdentifiers, type Node, type SourceFile } from "./syntax-tree.ts";

const GENERATED_INDENT = / {2}/g;

/** The formatting conventions of the local file that inserted code follows. */
export interface Style {
  lineBreak: string;
  indent: string;
  quote: string;
  hasSemicolons: boolean;
}

const styleCache = new WeakMap<SourceFile, Style>();

export function detectStyle(file: SourceFile): Style {
  return styleCache.getOrInsertComputed(file, readStyle);
}

function readStyle(file: SourceFile): Style {
  const firstString = file.leaves.find((leaf) => leaf.type === "String" && !getNodeText(leaf).startsWith("`"));
  const firstStatement = getChildList(file.program, "body").find((statement) => !getNodeText(statement).endsWith("}"));
  return {
    lineBreak: detectLineBreak(file.text),
    indent: /^\S.*[{([>=]\r?\n(\t| {2,8})(?=\S)/m.exec(file.text)?.[1] ?? "  ",
    quote: firstString ? (file.text[firstString.start] as string) : '"',
    hasSemicolons: !firstStatement || getNodeText(firstStatement).endsWith(";"),
  };
}

/** Renders `range` of `upstream` in the style of `local`, for a line that is indented by `indent`. */
export function restyleRange(
  upstream: SourceFile,
  range: Range,
  local: SourceFile,
  indent: string,
): Required<Pick<Edit, "text" | "names">> {
  const style = detectStyle(local);
  const margin = getIndentAt(upstream.text, range.start).length;
  const reindentCode = (start: number, end: number): string =>
    upstream.text
      .slice(start, end)
      .replace(
        /\n( *)(?!\n)/g,
        (_line, spaces: string) => `\n${indent}${spaces.slice(margin).replace(GENERATED_INDENT, style.indent)}`,
      );
  const strings = findRangesWithin(upstream.leaves, range).filter(({ start }) => upstream.text[start] === '"');
  let text = "";
  let position = range.start;
  for (const { start, end } of [...strings, ...findRangesWithin(upstream.templates, range)].sort(compareByStart)) {
    if (start < position || end > range.end) continue;
    text += reindentCode(position, start) + convertQuotes(upstream.text.slice(start, end), style.quote);
    position = end;
  }
  return {
    text: (text + reindentCode(position, range.end)).replaceAll("\n", style.lineBreak),
    names: listIdentifiers(upstream, range).map(({ value }) => value),
  };
}

/** The edit that replaces the `local` node by the `upstream` node. */
export function createReplacement(local: Node, upstream: Node): Edit {
  const { text, names } = restyleRange(upstream.file, upstream, local.file, getIndentAt(local.file.text, local.start));
  const hasDifferentParent =
    local.parent?.type !== upstream.parent?.type || local.parent?.value !== upstream.parent?.value;
  const needsParentheses =
    !isParenthesized(local) && (isParenthesized(upstream) || (hasDifferentParent && hasLowPrecedence(upstream)));
  return { start: local.start, end: local.end, text: needsParentheses ? `(${text})` : text, names };
}

export function isParenthesized(node: Node): boolean {
  return node.outer.start < node.start;
}

/** Whether an operator around the expression could bind more tightly than the expression's own. */
export function hasLowPrecedence({ type }: Node): boolean {
  return /^(?:Binary|Logical|Conditional|Assignment|Sequence|Unary|Await|ArrowFunction|TSAs|TSSatisfies)Expr/.test(
    type,
  );
}

function convertQuotes(literal: string, quote: string): string {
  return quote === "'" && /^"[^']*"$/.test(literal) && !literal.includes('\\"') ? `'${literal.slice(1, -1)}'` : literal;
}

function compareByStart(a: Range, b: Range): number {
  return a.start - b.start;
}
