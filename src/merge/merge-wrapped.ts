import { createInsertion, type Edit, type MergeContext } from "./edits.ts";
import { hasLowPrecedence, restyleRange } from "./restyle.ts";
import { findSimilarNode, getContextSignature, getLabel } from "./similarity.ts";
import { getIndentAt } from "./source-text.ts";
import { listChildren, type Node } from "./syntax-tree.ts";

/**
 * Merges into the node inside `local` that the user wrapped in a call, a block or an operator, or moved to a constant.
 */
export function mergeWrapped(base: Node, local: Node, upstream: Node, context: MergeContext): Edit[] | undefined {
  const inner = findSimilarNode([base, upstream], local, context.resolveConstant);
  return inner && inner !== local ? context.merge(base, inner, upstream) : undefined;
}

/** For a node that the user restructured, searches `local` for each child that upstream changed. */
export function mergeChangedChildren(
  base: Node,
  local: Node,
  upstream: Node,
  context: MergeContext,
): Edit[] | undefined {
  const [baseChildren, upstreamChildren] = [listChildren(base), listChildren(upstream)];
  const isSameShape =
    base.type === upstream.type && base.value === upstream.value && baseChildren.length === upstreamChildren.length;
  if (!isSameShape || base.type === "Chain") return undefined;
  const merged = baseChildren.map((baseChild, index) => {
    const upstreamInner = upstreamChildren[index] as Node;
    if (baseChild.id === upstreamInner.id) return [];
    // An identifier or a literal could match anywhere by coincidence.
    if (listChildren(baseChild).length === 0) return undefined;
    const inner = findSimilarNode([baseChild, upstreamInner], local, context.resolveConstant);
    return inner
      ? context.merge(baseChild, inner, upstreamInner)
      : mergeChangedChildren(baseChild, local, upstreamInner, context);
  });
  return merged.length === 0 || merged.includes(undefined) ? undefined : (merged as Edit[][]).flat();
}

/** Merges a node that upstream wrapped, as in `constrain(z.array(…), …)`, or that either side unwrapped. */
export function mergeRewrapped(base: Node, local: Node, upstream: Node, context: MergeContext): Edit[] | undefined {
  const findInside = (outer: Node, ...targets: Node[]): Node | undefined => {
    const found = getLabel(outer) === getLabel(targets[0] as Node) ? undefined : findSimilarNode(targets, outer);
    return found === outer ? undefined : found;
  };
  const hasSameContext = (a: Node, innerA: Node, b: Node, innerB: Node): boolean =>
    getContextSignature(a, innerA) === getContextSignature(b, innerB);

  const wrapped = findInside(upstream, base);
  if (wrapped && getLabel(local) === getLabel(upstream)) {
    const localInner = findInside(local, base, wrapped);
    return localInner && hasSameContext(local, localInner, upstream, wrapped)
      ? context.merge(base, localInner, wrapped)
      : undefined;
  }
  if (wrapped) {
    const edits =
      hasLowPrecedence(local) || hasLowPrecedence(upstream) ? undefined : context.merge(base, local, wrapped);
    const insertWrapperText = (position: number, start: number, end: number): Edit => ({
      ...createInsertion(position, ""),
      ...restyleRange(upstream.file, { start, end }, local.file, getIndentAt(local.file.text, local.start)),
    });
    return (
      edits && [
        insertWrapperText(local.start, upstream.start, wrapped.start),
        ...edits,
        insertWrapperText(local.end, wrapped.end, upstream.end),
      ]
    );
  }

  const baseInner = findInside(base, upstream);
  if (baseInner && getLabel(local) === getLabel(upstream)) return context.merge(baseInner, local, upstream);
  const localInner = baseInner && findInside(local, baseInner);
  if (baseInner && localInner) {
    const edits =
      hasSameContext(base, baseInner, local, localInner) &&
      !hasLowPrecedence(localInner) &&
      context.merge(baseInner, localInner, upstream);
    if (!edits) return undefined;
    return [
      { start: local.start, end: localInner.start, text: "" },
      ...edits,
      { start: localInner.end, end: local.end, text: "" },
    ];
  }

  const keptInner = findInside(base, local);
  const upstreamInner = keptInner && findInside(upstream, keptInner);
  return keptInner && upstreamInner && hasSameContext(base, keptInner, upstream, upstreamInner)
    ? context.merge(keptInner, local, upstreamInner)
    : undefined;
}
