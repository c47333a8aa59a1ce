import { getLeadingComments, mergeComments } from "./comments.ts";
import type { Edit, MergeContext } from "./edits.ts";
import { findMovedItems, matchExactly, matchItems } from "./match-items.ts";
import { getKey, isReexport } from "./similarity.ts";
import { type Comment, getChildList, type Node } from "./syntax-tree.ts";

/** How one kind of list treats order and deletions. */
export interface ListRules {
  /** Whether two otherwise unmatched items at the same position match. */
  byPosition: boolean;
  /** Whether an item that upstream moves is also moved in the local file. */
  isOrdered: boolean;
  /** Whether an item that the user deleted stays deleted when upstream changes it. Otherwise it is a conflict. */
  staysDeleted(item: Node): boolean;
}

/** The merge result for each item of one list. The value `true` in `removed` and `inserted` means a conflict. */
export interface ListPlan {
  /** `edits` and `removed` are keyed by local item. */
  edits: Map<Node, Edit[]>;
  removed: Map<Node, boolean>;
  /** The generated comments above a local item, which are removed with it. */
  generatedComments: Map<Node, Comment[]>;
  /** `inserted` and `localCounterparts` are keyed by upstream item. */
  inserted: Map<Node, boolean>;
  localCounterparts: Map<Node, Node>;
  /** The base item of each local item. */
  baseCounterparts: Map<Node, Node>;
  /** The local items that upstream moved, and that keep their position because the user edited them. */
  unmovable: Node[];
}

/** Merges three versions of a list item by item. Returns `undefined` if an item cannot be merged by itself. */
export function planList(
  [base, local, upstream]: [Node[], Node[], Node[]],
  rules: ListRules,
  context: MergeContext,
): ListPlan | undefined {
  const plan = createEmptyPlan();
  const { byPosition } = rules;
  const { conflictingNodes, renames } = context;
  const upstreamKeys = new Set(upstream.map(getKey));
  const localMatches = matchItems(base, local, { byPosition, mayBeRenamed: (item) => !upstreamKeys.has(getKey(item)) });
  // Upstream renames are not matched, because the user's code would still reference the old name.
  const upstreamMatches = matchItems(base, upstream, { byPosition, mayBeRenamed: () => false });
  const moved = rules.isOrdered ? findMovedItems(base, upstreamMatches) : new Set();
  const mergeItem = (baseItem: Node | undefined, localItem: Node, upstreamItem: Node): boolean => {
    const edits = context.merge(baseItem, localItem, upstreamItem);
    if (edits)
      plan.edits.set(localItem, [...(baseItem ? mergeComments(baseItem, localItem, upstreamItem) : []), ...edits]);
    plan.localCounterparts.set(upstreamItem, localItem);
    return edits !== undefined;
  };

  for (const baseItem of base) {
    const renamedItem = renames.get(baseItem);
    const localItem = renamedItem && local.includes(renamedItem) ? renamedItem : localMatches.get(baseItem);
    const upstreamItem = upstreamMatches.get(baseItem);
    if (!localItem) {
      const isChangeLost = upstreamItem?.id !== baseItem.id && !rules.staysDeleted(baseItem);
      if (upstreamItem && (isChangeLost || conflictingNodes.has(upstreamItem))) plan.inserted.set(upstreamItem, true);
      continue;
    }
    // A declaration that the user renamed is not removed when upstream removes the original.
    if (!upstreamItem && !renamedItem && !isReexport(baseItem) && getKey(localItem) !== getKey(baseItem)) continue;
    plan.baseCounterparts.set(localItem, baseItem);
    plan.generatedComments.set(localItem, getLeadingComments(baseItem));
    const isUnedited = isSameCode(baseItem, localItem) && !conflictingNodes.has(localItem);
    const canMove =
      moved.has(baseItem) && isUnedited && localItem.id === baseItem.id && !conflictingNodes.has(upstreamItem as Node);
    if (!upstreamItem || canMove) plan.removed.set(localItem, !isUnedited);
    else if (!mergeItem(baseItem, localItem, upstreamItem)) return undefined;
    if (upstreamItem && canMove) plan.inserted.set(upstreamItem, false);
    else if (moved.has(baseItem)) plan.unmovable.push(localItem);
  }

  const matchedUpstream = new Set(upstreamMatches.values());
  const upstreamAdditions = upstream.filter((item) => !matchedUpstream.has(item));
  const localAdditions = local.filter((item) => !plan.baseCounterparts.has(item));
  const commonAdditions = matchAdditions(upstreamAdditions, localAdditions, [local, upstream]);
  for (const upstreamItem of upstreamAdditions) {
    const localItem = commonAdditions.get(upstreamItem);
    if (!localItem) plan.inserted.set(upstreamItem, conflictingNodes.has(upstreamItem));
    else if (!mergeItem(undefined, localItem, upstreamItem)) return undefined;
  }
  return plan;
}

export function createEmptyPlan(): ListPlan {
  return {
    edits: new Map(),
    removed: new Map(),
    generatedComments: new Map(),
    inserted: new Map(),
    localCounterparts: new Map(),
    baseCounterparts: new Map(),
    unmovable: [],
  };
}

// A re-export whose module the user renamed is removed like an unedited one, as an import is.
function isSameCode(base: Node, local: Node): boolean {
  const joinSpecifiers = (node: Node): string =>
    getChildList(node, "specifiers")
      .map(({ id }) => id)
      .join();
  return base.id === local.id || (isReexport(base) && joinSpecifiers(base) === joinSpecifiers(local));
}

// Two additions match only by key, by equal code, or by argument index in a call.
function matchAdditions(
  upstreamAdditions: Node[],
  localAdditions: Node[],
  [local, upstream]: [Node[], Node[]],
): Map<Node, Node> {
  const isArguments = upstream[0]?.parent?.slots["arguments"] === upstream;
  if (!isArguments) return matchExactly(upstreamAdditions, localAdditions);
  return new Map(
    upstreamAdditions.flatMap((upstreamItem) =>
      localAdditions
        .filter((localItem) => localItem === local[upstream.indexOf(upstreamItem)])
        .map((localItem) => [upstreamItem, localItem]),
    ),
  );
}
