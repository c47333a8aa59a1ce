import { detectLineBreak, getLineStart, type Range } from "./source-text.ts";
import type { Node } from "./syntax-tree.ts";

const CONFLICT_MARKERS = ["<<<<<<< yours", "=======", ">>>>>>> upstream"];

/** An upstream change, as a replacement of a range of the local text. All other text is preserved byte for byte. */
export interface Edit extends Range {
  text: string;
  /** The identifiers that `text` references. */
  names?: string[];
  /** Both sides changed this range. The code is syntactically valid with and without the edit. */
  isConflict?: boolean;
}

/** The state of one file's merge. */
export interface MergeContext {
  /**
   * Returns the edits that apply the change from `base` to `upstream` to `local`, or `undefined` if `local` cannot be
   * merged or replaced by itself. `base` is `undefined` if both sides added the node.
   */
  merge(base: Node | undefined, local: Node, upstream: Node): Edit[] | undefined;
  /** Returns the initializer of a constant that the user declared. */
  resolveConstant(name: string): Node | undefined;
  /** The local and upstream nodes whose merge must contain a conflict, including their ancestors. */
  conflictingNodes: ReadonlySet<Node>;
  /** The local property of each base property that the user renamed. */
  renames: ReadonlyMap<Node, Node>;
}

export function createInsertion(position: number, text: string): Edit {
  return { start: position, end: position, text };
}

/** The edits sorted by position, or `undefined` if two overlap. Insertions at one position keep their order. */
export function sortEdits(edits: readonly Edit[]): Edit[] | undefined {
  const sorted = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  return sorted.every(({ start }, index) => start >= (sorted[index - 1]?.end ?? 0)) ? sorted : undefined;
}

/** A range of `text` with sorted `edits` applied, and each conflict resolved in favour of `side`. */
export function applyEdits(
  text: string,
  edits: readonly Edit[],
  side: "local" | "upstream",
  { start, end }: Range = { start: 0, end: text.length },
): string {
  let result = "";
  let position = start;
  for (const edit of edits) {
    if (edit.isConflict && side === "local") continue;
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position, end);
}

/** `text` with sorted `edits` applied, and conflict markers around the lines of each conflict. */
export function markConflicts(text: string, edits: readonly Edit[]): string {
  // Edits that share a line are rendered together.
  const groups: (Range & { edits: Edit[] })[] = [];
  for (const edit of edits) {
    const last = groups.at(-1);
    const end = last && edit.end < last.end ? last.end : text.indexOf("\n", edit.end) + 1 || text.length + 1;
    if (last && edit.start < last.end) Object.assign(last, { end }).edits.push(edit);
    else groups.push({ start: getLineStart(text, edit.start), end, edits: [edit] });
  }
  const lineBreak = detectLineBreak(text);
  const rendered = groups.map((group) => {
    const sides = (["local", "upstream"] as const).map((side) => applyEdits(text, group.edits, side, group));
    return { ...group, text: renderConflictBlock(sides[0] as string, sides[1] as string, lineBreak) };
  });
  return applyEdits(text, rendered, "upstream");
}

/** Renders two versions of complete lines, with conflict markers around the lines that differ. */
export function renderConflictBlock(local: string, upstream: string, lineBreak: string): string {
  if (local === upstream) return local;
  const splitLines = (side: string): string[] => side.replace(/(?<=[^\n])$/, lineBreak).match(/[^\n]*\n/g) ?? [];
  const [localLines, upstreamLines] = [splitLines(local), splitLines(upstream)];
  // Markers that are entirely inside a template literal would compile, and be sent to the model.
  const isShared = (line: string | undefined, other: string | undefined): boolean =>
    line !== undefined && line === other && !line.includes("`");
  let prefixLength = 0;
  while (isShared(localLines[prefixLength], upstreamLines[prefixLength])) prefixLength++;
  let suffixLength = 0;
  while (
    prefixLength + suffixLength < Math.min(localLines.length, upstreamLines.length) &&
    isShared(localLines.at(-1 - suffixLength), upstreamLines.at(-1 - suffixLength))
  )
    suffixLength++;
  const [open, divider, close] = CONFLICT_MARKERS.map((marker) => marker + lineBreak);
  const sliceDifference = (lines: string[]): string[] => lines.slice(prefixLength, lines.length - suffixLength);
  return [
    localLines.slice(0, prefixLength),
    open,
    sliceDifference(localLines),
    divider,
    sliceDifference(upstreamLines),
    close,
    localLines.slice(localLines.length - suffixLength),
  ]
    .flat()
    .join("");
}
