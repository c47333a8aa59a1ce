import { getLeadingComments, getStartWithComments, includesComment } from "./comments.ts";
import { createInsertion, type Edit } from "./edits.ts";
import type { ListPlan } from "./plan-list.ts";
import { detectStyle, restyleRange } from "./restyle.ts";
import { findRangesWithin, getIndentAt, getWhitespaceBefore, matchAt, skipTrivia, startsLine } from "./source-text.ts";
import { listChildren, type Node, type SourceFile } from "./syntax-tree.ts";

const REST_OF_LINE = /[\t ]*(?:\/\*.*?\*\/[\t ]*)*(?:\/\/.*)?(?=\r?\n|$)/y;

const nextSiblings = new WeakMap<Node, Node | undefined>();

/** A list of nodes in the local file. */
export interface ListText {
  file: SourceFile;
  items: Node[];
  kind: "commas" | "members" | "statements" | "links";
  /** For an empty list, the position before its closing bracket, where items are inserted. */
  closePosition?: number | undefined;
}

/** An upstream item to insert after the local item `after`, or at the start if that is `undefined`. */
export interface Addition {
  item: Node;
  after: Node | undefined;
  isConflict?: boolean | undefined;
  /** Overrides the source text of `item`. */
  text?: string | undefined;
}

/** Anchors each inserted item to the local counterpart of its upstream predecessor. */
export function anchorAdditions(upstream: readonly Node[], { inserted, localCounterparts }: ListPlan): Addition[] {
  let after: Node | undefined;
  return upstream.flatMap((item) => {
    after = localCounterparts.get(item) ?? after;
    return inserted.has(item) ? [{ item, after, isConflict: inserted.get(item) }] : [];
  });
}

/** The edits that apply `plan`. Separators are valid for either resolution of each conflict. */
export function editList(list: ListText, plan: ListPlan, additions: readonly Addition[]): Edit[] {
  const { file, items } = list;
  const separator = { commas: ",", members: ";", statements: "", links: "" }[list.kind];
  const last = items.at(-1);
  const lacksTrailingSeparator = last !== undefined && getItemEnd(list, last) === last.outer.end;
  const remainingItems = items.filter((item) => plan.removed.get(item) !== false);
  // A conflicting last item without a separator cannot be an anchor: only one resolution would need the separator.
  const canBeAnchor = (item: Node): boolean =>
    plan.removed.get(item) !== false &&
    !(separator && lacksTrailingSeparator && item === last && plan.removed.get(item));
  const anchors = new Map<Node | undefined, Node | undefined>();
  // The removal of a conflicting first item includes the whitespace before it, so insertions go after it if possible.
  const [first] = remainingItems;
  if (first && plan.removed.get(first) && canBeAnchor(first)) anchors.set(undefined, first);
  for (const [index, item] of items.entries())
    anchors.set(item, canBeAnchor(item) ? item : anchors.get(items[index - 1]));
  const groups = Map.groupBy(additions, ({ after }) => anchors.get(after));

  const edits = insertAtStart(list, groups.get(undefined) ?? [], first, separator, lacksTrailingSeparator);
  for (const [index, item] of remainingItems.entries()) {
    const next = remainingItems[index + 1];
    const anchored = groups.get(item) ?? [];
    const splitIndex = next && !plan.removed.has(next) ? findParagraphStart(list, item, anchored) : anchored.length;
    const group = anchored.slice(0, splitIndex);
    edits.push(...insertAtStart(list, anchored.slice(splitIndex), next, separator, lacksTrailingSeparator));
    const omitsSeparator = separator !== "" && lacksTrailingSeparator && item === remainingItems.at(-1);
    if (!plan.removed.has(item)) edits.push(...(plan.edits.get(item) ?? []));
    if (omitsSeparator && item === last && group.length > 0) edits.push(createInsertion(item.outer.end, separator));
    if (omitsSeparator && item !== last && group.length === 0 && !plan.removed.has(item))
      edits.push({ start: getItemEnd(list, item) - 1, end: getItemEnd(list, item), text: "" });
    if (group.length === 0) continue;
    const isOnOwnLines = hasOwnLines(list, item);
    const end = getItemEnd(list, item);
    const position = end + (isOnOwnLines && list.kind !== "links" ? matchAt(REST_OF_LINE, file.text, end).length : 0);
    const indent = getIndentAt(file.text, (list.kind === "links" && isOnOwnLines ? (last as Node) : item).start);
    for (const addition of group) {
      const gap = isOnOwnLines ? renderLineGap(file, addition.item, indent) : list.kind === "links" ? "" : " ";
      edits.push(
        insertItem(list, addition, position, indent, gap, omitsSeparator && addition === group.at(-1) ? "" : separator),
      );
    }
  }
  return [...edits, ...removeItems(list, plan, remainingItems.at(-1), edits)];
}

/** The index from which the additions after `anchor` belong below the blank line that follows it. */
function findParagraphStart(list: ListText, anchor: Node, additions: readonly Addition[]): number {
  const last = additions.at(-1);
  if (!last || list.kind !== "statements") return additions.length;
  const successor = getNextSibling(last.item);
  const endsParagraph = matchAt(/[\t ]*\r?\n\s*\n/y, list.file.text, anchor.outer.end) !== "";
  const index =
    anchor.type === "ImportDeclaration"
      ? additions.findIndex(({ item }) => item.type !== anchor.type)
      : additions.findLastIndex(
          ({ item }) => endsParagraph && hasBlankLineBefore(item) && !hasBlankLineBefore(successor),
        );
  return index === -1 ? additions.length : index;
}

function insertAtStart(
  list: ListText,
  group: Addition[],
  next: Node | undefined,
  separator: string,
  lacksTrailingSeparator: boolean,
): Edit[] {
  const { file, items } = list;
  if (group.length === 0) return [];
  if (next) {
    const indent = getIndentAt(file.text, next.start);
    return group.map((addition, index) => {
      const following = group[index + 1]?.item ?? getNextSibling(addition.item);
      const gap = hasOwnLines(list, next) ? renderLineGap(file, following, indent) : " ";
      return insertItem(list, addition, getStartWithComments(next), indent, "", separator + gap);
    });
  }
  // No local item remains, so the list takes upstream's layout.
  const last = items.at(-1);
  const position = last ? getItemEnd(list, last) : (list.closePosition as number);
  const { item: firstAdded } = group[0] as Addition;
  const isOnOwnLines = last ? hasOwnLines(list, last) : startsLine(firstAdded.file.text, firstAdded.outer.start);
  const margin = getIndentAt(file.text, last?.start ?? position);
  const indent = last || list.closePosition === file.text.length ? margin : margin + detectStyle(file).indent;
  const padding = last
    ? getWhitespaceBefore(file.text, (items[0] as Node).outer.start)
    : file.text[position] === "}"
      ? " "
      : "";
  const edits = group.map((addition, index) => {
    const gap = isOnOwnLines ? renderLineGap(file, addition.item, indent) : index === 0 ? padding : " ";
    const omitsSeparator = index === group.length - 1 && (last ? lacksTrailingSeparator : !isOnOwnLines);
    return insertItem(list, addition, position, indent, gap, omitsSeparator ? "" : separator);
  });
  return last
    ? edits
    : [...edits, createInsertion(position, isOnOwnLines ? detectStyle(file).lineBreak + margin : padding)];
}

function insertItem(
  list: ListText,
  addition: Addition,
  position: number,
  indent: string,
  before: string,
  after: string,
): Edit {
  const { item, isConflict = false } = addition;
  const restyled = restyleRange(
    item.file,
    { start: getStartWithComments(item), end: item.outer.end },
    list.file,
    indent,
  );
  let text = addition.text ?? restyled.text;
  if (list.kind === "statements" && !detectStyle(list.file).hasSemicolons)
    text = text.replace(/;$/, "").replace(/^[([`]/, ";$&");
  return { ...createInsertion(position, before + text + after), names: restyled.names, isConflict };
}

// Adjacent items are removed as one range, with the whitespace on one side of it.
function removeItems(list: ListText, plan: ListPlan, lastRemainingItem: Node | undefined, otherEdits: Edit[]): Edit[] {
  const { text, comments } = list.file;
  const runs: Edit[] = [];
  const insertedAt = new Set(otherEdits.filter(({ start, end }) => start === end).map(({ start }) => start));
  for (const item of list.items) {
    const isConflict = plan.removed.get(item);
    if (isConflict === undefined) continue;
    const generated = plan.generatedComments.get(item) ?? [];
    const start =
      getLeadingComments(item).find((comment) => includesComment(generated, comment))?.start ?? item.outer.start;
    const run = runs.at(-1);
    const isAdjacent = run && !insertedAt.has(run.end) && text.slice(run.end, start).trim() === "";
    if (isAdjacent && run.isConflict === isConflict) run.end = getItemEnd(list, item);
    else runs.push({ start, end: getItemEnd(list, item), text: "", isConflict });
  }
  // The text above a file's first statement does not belong to the list.
  const fileStart = skipTrivia(text, 0);
  const countLineBreaks = (space: string): number => space.split("\n").length - 1;
  return runs.map((run, index) => {
    const [before, after] = [getWhitespaceBefore(text, run.start), matchAt(/\s*/y, text, run.end)];
    const isTail = run.start > (lastRemainingItem?.start ?? -1);
    const gapStart = run.start - before.length;
    const touchesComment =
      text[run.end + after.length] === "/" ||
      findRangesWithin(comments, { start: text.lastIndexOf("\n", gapStart - 1), end: gapStart }).length > 0;
    const removesLeadingSpace =
      countLineBreaks(after) > 0
        ? run.start > fileStart && (isTail || run.isConflict || countLineBreaks(before) <= countLineBreaks(after))
        : isTail && !touchesComment;
    if (removesLeadingSpace && !insertedAt.has(run.start)) run.start = Math.max(gapStart, runs[index - 1]?.end ?? 0);
    else if (!isTail && (!run.isConflict || countLineBreaks(after) === 0)) run.end += after.length;
    return run;
  });
}

/** The end position of `item`, including the separator that follows it. */
function getItemEnd({ file, kind }: ListText, item: Node): number {
  if (kind === "statements" || kind === "links") return item.outer.end;
  const next = skipTrivia(file.text, item.outer.end);
  return file.text[next] === "," || (kind === "members" && file.text[next] === ";") ? next + 1 : item.outer.end;
}

function hasOwnLines({ file, kind, items }: ListText, item: Node): boolean {
  if (kind === "links") return items.length > 1 && startsLine(file.text, (items.at(-1) as Node).start);
  return kind === "statements" || startsLine(file.text, item.outer.start);
}

/** The line break before `item`, with a blank line if it has one upstream. */
function renderLineGap(file: SourceFile, item: Node | undefined, indent: string): string {
  return detectStyle(file).lineBreak.repeat(hasBlankLineBefore(item) ? 2 : 1) + indent;
}

function hasBlankLineBefore(item: Node | undefined): boolean {
  return item !== undefined && /\n\s*\n/.test(getWhitespaceBefore(item.file.text, getStartWithComments(item)));
}

function getNextSibling(item: Node): Node | undefined {
  if (item.parent && !nextSiblings.has(item))
    listChildren(item.parent).forEach((sibling, index, siblings) => {
      nextSiblings.set(sibling, siblings[index + 1]);
    });
  return nextSiblings.get(item);
}
