import { anchorAdditions, editList } from "./edit-list.ts";
import type { Edit, MergeContext } from "./edits.ts";
import { planList } from "./plan-list.ts";
import { hasLowPrecedence, isParenthesized } from "./restyle.ts";
import { getLabel, isZodSchema } from "./similarity.ts";
import { getChild, getChildList, type Node } from "./syntax-tree.ts";

const DOCUMENTATION_METHODS = ["describe", "meta"];
// Every Zod schema has these methods. Any other, such as `max`, is specific to a type.
export const TYPE_INDEPENDENT_METHODS = [...DOCUMENTATION_METHODS, "optional", "nullable", "nullish"];

/** Merges `z.string().max(5).describe("…")` link by link. An expression without methods is a chain with only a root. */
export function mergeChain(base: Node, local: Node, upstream: Node, context: MergeContext): Edit[] | undefined {
  const roots = [base, local, upstream].map((node) => getChild(node, "root") ?? node) as [Node, Node, Node];
  const lists = [base, local, upstream].map((node) => getChildList(node, "links")) as [Node[], Node[], Node[]];
  const [baseLinks, localLinks, upstreamLinks] = lists;
  const [, root] = roots;
  const isSchema =
    isZodSchema(base) ||
    isZodSchema(upstream) ||
    [...baseLinks, ...upstreamLinks].some(({ value }) => TYPE_INDEPENDENT_METHODS.includes(value));
  if (!isSchema && lists.some((links) => links.length === 0)) return undefined;
  if (hasLowPrecedence(root) && !isParenthesized(root)) return undefined;

  // A constraint that one side adds is invalid when the other side changes the type.
  const addsConstraint = (links: Node[], otherLinks: Node[]): boolean =>
    links.some(
      ({ id, value }) =>
        !TYPE_INDEPENDENT_METHODS.includes(value) && ![...baseLinks, ...otherLinks].some((link) => link.id === id),
    );
  const [baseType, localType, upstreamType] = roots.map(getSchemaType);
  const hasInvalidatedConstraint =
    (upstreamType !== baseType && addsConstraint(localLinks, upstreamLinks)) ||
    (localType !== baseType && addsConstraint(upstreamLinks, localLinks));
  if (localType !== upstreamType && hasInvalidatedConstraint) return undefined;

  const rootEdits = context.merge(...roots);
  const rules = {
    byPosition: false,
    isOrdered: !isSchema,
    staysDeleted: ({ value }: Node) => DOCUMENTATION_METHODS.includes(value),
  };
  const plan = planList(lists, rules, context);
  // The methods depend on the root's type, so a conflict between two types is a conflict between the entire chains.
  const hasRootConflict = rootEdits?.some(({ isConflict, start }) => isConflict && start === root.start);
  if (!rootEdits || !plan || plan.unmovable.length > 0 || (hasRootConflict && localType !== upstreamType))
    return undefined;

  // `.max()` is not available after `.nullable()`, so type-independent links are inserted after the user's links.
  const lastUserLink = localLinks.findLast(
    (link) => !plan.baseCounterparts.has(link) && ![...TYPE_INDEPENDENT_METHODS, "default"].includes(link.value),
  );
  const additions = anchorAdditions(upstreamLinks, plan).map((addition) => {
    const after = addition.after ?? root;
    const followsUserLinks =
      lastUserLink && lastUserLink.start > after.start && TYPE_INDEPENDENT_METHODS.includes(addition.item.value);
    return { ...addition, after: followsUserLinks ? lastUserLink : after };
  });
  plan.edits.set(root, rootEdits);
  return editList({ file: local.file, items: [root, ...localLinks], kind: "links" }, plan, additions);
}

function getSchemaType(root: Node): string {
  return root.type === "Identifier" ? root.value : getLabel(root);
}
