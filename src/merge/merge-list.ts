import { anchorAdditions, editList, type ListText } from "./edit-list.ts";
import { createInsertion, type Edit, type MergeContext } from "./edits.ts";
import { planList } from "./plan-list.ts";
import { getKey, getLabel } from "./similarity.ts";
import { skipTrivia } from "./source-text.ts";
import { getChild, getChildList, getNodeText, type Node } from "./syntax-tree.ts";

type Lists = [base: Node[], local: Node[], upstream: Node[]];

const LIST_KINDS: Readonly<Record<string, ListText["kind"]>> = {
  properties: "commas",
  elements: "commas",
  arguments: "commas",
  params: "commas",
  specifiers: "commas",
  members: "members",
  body: "statements",
  cases: "statements",
  consequent: "statements",
};

/** Merges the list `slotName` of three nodes: object properties, block statements, call arguments and so on. */
export function mergeList(
  slotName: string,
  nodes: [Node | undefined, Node, Node],
  context: MergeContext,
): Edit[] | undefined {
  const [, owner] = nodes;
  let [base, local, upstream] = nodes.map((node) => getChildList(node, slotName)) as Lists;
  const generatedIds = new Set([...base, ...upstream].map(({ id }) => id));
  const spreads = local.filter(
    ({ type, id }) => slotName === "properties" && type === "SpreadElement" && !generatedIds.has(id),
  );
  const localKeys = new Set(local.map(getKey));
  const merged: (Edit[] | undefined)[] = [];
  let areAllKeysVisible = true;
  // A property that the user moved to a spread constant is merged in that constant.
  for (const spread of spreads) {
    const object = context.resolveConstant(getChild(spread, "argument")?.value ?? "");
    const items = getChildList(object, "properties");
    areAllKeysVisible &&= object?.type === "ObjectExpression" && items.every(({ type }) => type === "Property");
    const keys = new Set(items.map(getKey).filter((key) => !localKeys.has(key)));
    const isMoved = (item: Node): boolean => keys.has(getKey(item));
    if (!object || keys.size === 0) continue;
    merged.push(mergeItems(slotName, object, [base.filter(isMoved), items, upstream.filter(isMoved)], context, true));
    [base, upstream] = [base.filter((item) => !isMoved(item)), upstream.filter((item) => !isMoved(item))];
  }
  merged.push(mergeItems(slotName, owner, [base, local, upstream], context, areAllKeysVisible));
  return merged.includes(undefined) ? undefined : (merged as Edit[][]).flat();
}

/** If `areAllKeysVisible` is false, a key that the local object lacks may have been moved instead of deleted. */
function mergeItems(
  slotName: string,
  owner: Node,
  lists: Lists,
  context: MergeContext,
  areAllKeysVisible: boolean,
): Edit[] | undefined {
  const [base, local, upstream] = lists;
  const kind = owner.type === "TSInterfaceBody" ? "members" : LIST_KINDS[slotName];
  if (!kind || lists.flat().some(({ type }) => type === "Hole")) return mergePairwise(lists, context);

  const isNamed =
    slotName === "properties" || slotName === "specifiers" || kind === "members" || owner.type === "ClassBody";
  const isSet = slotName === "elements" && isUnorderedArray(owner);
  const isOrdered = !isNamed && !isSet;
  const plan = planList(
    lists,
    { byPosition: isOrdered, isOrdered, staysDeleted: () => isNamed && areAllKeysVisible },
    context,
  );
  if (!plan || plan.unmovable.length > 0) return undefined;

  // A call may be invalid without one of its arguments, so the conflict covers the entire call.
  const hasConflicts = [...plan.removed.values(), ...plan.inserted.values()].includes(true);
  if (hasConflicts && kind === "commas" && !isNamed) return undefined;
  // The user narrowed the alternatives, so an alternative that upstream adds is a conflict.
  if (isSet && plan.inserted.size > 0 && plan.baseCounterparts.size < base.length) {
    const keptIds = new Set([...plan.baseCounterparts.values()].map(({ id }) => id));
    if (base.some(({ id }) => !keptIds.has(id) && upstream.some((item) => item.id === id))) return undefined;
  }

  const closePosition = local.length === 0 ? findClosingBracket(owner, slotName) : undefined;
  if (local.length === 0 && closePosition === undefined && plan.inserted.size > 0) return undefined;
  const edits = editList(
    { file: owner.file, items: local, kind, closePosition },
    plan,
    anchorAdditions(upstream, plan),
  );
  const [firstItem] = local;
  const lacksParentheses =
    slotName === "params" && firstItem && owner.file.text.startsWith("=>", skipTrivia(owner.file.text, firstItem.end));
  return lacksParentheses && edits.length > 0
    ? [createInsertion(firstItem.start, "("), ...edits, createInsertion(firstItem.end, ")")]
    : edits;
}

function mergePairwise([base, local, upstream]: Lists, context: MergeContext): Edit[] | undefined {
  const joinIds = (items: Node[]): string => items.map(({ id }) => id).join();
  if (base.length !== local.length || base.length !== upstream.length)
    return [base, local].some((items) => joinIds(items) === joinIds(upstream)) ? [] : undefined;
  const merged = base.map((item, index) => context.merge(item, local[index] as Node, upstream[index] as Node));
  return merged.includes(undefined) ? undefined : (merged as Edit[][]).flat();
}

/** Whether the order of an array's elements is irrelevant, as in an enum or a union. */
function isUnorderedArray({ parent }: Node): boolean {
  const owner = parent?.type === "Property" ? getKey(parent) : parent && getLabel(parent);
  return ["z.enum", "z.literal", "z.union", "enum", "required", "anyOf", "oneOf"].includes(owner ?? "");
}

function findClosingBracket(owner: Node, slotName: string): number | undefined {
  const text = getNodeText(owner);
  const index = slotName === "params" ? text.search(/(?<=\(\s*)\)/) : text.search(/[)\]}]$/);
  return index === -1 ? undefined : owner.start + index;
}
