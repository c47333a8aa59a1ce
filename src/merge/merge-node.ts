import { hasSameComments, mergeComments } from "./comments.ts";
import type { Edit, MergeContext } from "./edits.ts";
import { mergeChain } from "./merge-chain.ts";
import { mergeList } from "./merge-list.ts";
import { mergeChangedChildren, mergeRewrapped, mergeWrapped } from "./merge-wrapped.ts";
import { createReplacement } from "./restyle.ts";
import { getCalleeName, getKey, getLabel, isZodSchema } from "./similarity.ts";
import { getChild, getChildList, getNodeText, type Node } from "./syntax-tree.ts";

/** Implements `MergeContext.merge`. It recurses while the versions have one shape, to minimize edits and conflicts. */
export function mergeNode(
  base: Node | undefined,
  local: Node,
  upstream: Node,
  context: MergeContext,
): Edit[] | undefined {
  const needsNoCodeChange = base?.id === upstream.id || local.id === upstream.id;
  if (needsNoCodeChange && (!base || hasSameComments(base, upstream))) return [];
  const canReplace =
    !local.isIrreplaceable && !upstream.isIrreplaceable && isStatement(local) === isStatement(upstream);
  const mustConflict = context.conflictingNodes.has(local) || context.conflictingNodes.has(upstream);
  // Unedited text also takes upstream's layout.
  if (canReplace && !mustConflict && base && getNodeText(base) === getNodeText(local).replaceAll("\r\n", "\n"))
    return [createReplacement(local, upstream)];

  const edits = base ? mergeChanged(base, local, upstream, context) : mergeAdded(local, upstream, context);
  const hasConflict = edits?.some(({ isConflict }) => isConflict);
  const mayConflict = mustConflict || local.id !== base?.id;
  if (edits && (hasConflict ? mayConflict : !mustConflict)) return edits;
  if (needsNoCodeChange) return edits ?? [];
  return canReplace ? [{ ...createReplacement(local, upstream), isConflict: mayConflict }] : undefined;
}

function mergeChanged(base: Node, local: Node, upstream: Node, context: MergeContext): Edit[] | undefined {
  if (readmitsDeletedKey(base, local, upstream)) return undefined;
  const [baseLabel, localLabel, upstreamLabel] = [base, local, upstream].map(getLabel);
  const isChain = [base, local, upstream].some(({ type }) => type === "Chain");
  const isRebuilt =
    (localLabel !== baseLabel && localLabel !== upstreamLabel) || (local.type === "Identifier" && local.id !== base.id);
  // If the generated methods are still outside the wrapper, it wraps only the chain's root.
  const methods = getChildList(base, "links").map(({ value }) => value);
  const keepsMethods = getChildList(local, "links").some(({ value }) => methods.includes(value));
  const wrappedEdits = isRebuilt && !keepsMethods && mergeWrapped(base, local, upstream, context);
  if (wrappedEdits) return wrappedEdits;
  if (isChain) return mergeChain(base, local, upstream, context);
  if (baseLabel === localLabel && baseLabel === upstreamLabel) return mergeSlots(base, local, upstream, context);
  if (baseLabel === upstreamLabel)
    return (
      mergeRewrapped(base, local, upstream, context) ??
      (isZodSchema(base) ? undefined : mergeChangedChildren(base, local, upstream, context))
    );
  // A different Zod constructor is a different type, whose arguments have a different meaning.
  const isRenamed = !isRebuilt && !isZodSchema(base) && !isZodSchema(upstream);
  return (
    mergeRewrapped(base, local, upstream, context) ??
    (isRenamed ? mergeSlots(base, local, upstream, context) : undefined)
  );
}

// A deleted key is rejected only while its object is closed.
function readmitsDeletedKey(...versions: [base: Node, local: Node, upstream: Node]): boolean {
  const roots = versions.map((node) => getChild(node, "root") ?? node);
  const [isBaseClosed, isLocalClosed, isUpstreamClosed] = roots.map((root) => getCalleeName(root) === "z.strictObject");
  if (!isBaseClosed || !isLocalClosed || isUpstreamClosed) return false;
  const [baseKeys, localKeys, upstreamKeys] = roots.map(
    (root) => new Set(getChildList(getChildList(root, "arguments")[0], "properties").map(getKey)),
  );
  return [...(baseKeys ?? [])].some((key) => upstreamKeys?.has(key) && !localKeys?.has(key));
}

function mergeSlots(base: Node | undefined, local: Node, upstream: Node, context: MergeContext): Edit[] | undefined {
  const matchesUpstreamType = (node: Node | undefined): boolean =>
    node?.type === upstream.type && node.value === upstream.value;
  const isSameKind = local.type === upstream.type || getLabel(local) === "Function";
  if (!isSameKind || !(matchesUpstreamType(base) || matchesUpstreamType(local)) || upstream.type === "TemplateLiteral")
    return undefined;

  const edits: Edit[][] = [];
  for (const slotName of Object.keys({ ...base?.slots, ...upstream.slots })) {
    const slots = [base, local, upstream].map((node) => node?.slots[slotName]);
    const merged = slots.some(Array.isArray)
      ? mergeList(slotName, [base, local, upstream], context)
      : mergeSlot(getChild(base, slotName), getChild(local, slotName), getChild(upstream, slotName), context);
    if (!merged) return undefined;
    edits.push(merged);
  }
  return edits.flat();
}

function mergeSlot(
  base: Node | undefined,
  local: Node | undefined,
  upstream: Node | undefined,
  context: MergeContext,
): Edit[] | undefined {
  if (!local || !upstream) return base?.id === upstream?.id || local === upstream ? [] : undefined;
  const edits = context.merge(base, local, upstream);
  return edits && base ? [...mergeComments(base, local, upstream), ...edits] : edits;
}

// Two objects that both sides added at one position, such as a call's options, are combined key by key.
function mergeAdded(local: Node, upstream: Node, context: MergeContext): Edit[] | undefined {
  const canCombine = ["ObjectExpression", "Property", "Link"].includes(upstream.type);
  const hasSameArguments = getChildList(local, "arguments").length === getChildList(upstream, "arguments").length;
  return canCombine && hasSameArguments ? mergeSlots(undefined, local, upstream, context) : undefined;
}

// An arrow function's body may be a block or an expression, so there either can replace the other.
function isStatement({ type, parent }: Node): boolean {
  return /(?:Statement|Declaration)$/.test(type) && parent?.type !== "ArrowFunctionExpression";
}
