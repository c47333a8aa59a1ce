import { findRangesWithin } from "./source-text.ts";
import { getChild, getChildList, listChildren, type Node } from "./syntax-tree.ts";

/** The minimum similarity at which two nodes count as versions of the same code. */
export const MIN_SIMILARITY = 0.5;

/** The same for nodes with different names. It is higher, because any two Zod schemas share many tokens. */
export const MIN_RENAME_SIMILARITY = 0.7;

// The constructors of one family accept the same arguments and methods.
const ZOD_FAMILIES: Readonly<Record<string, string>> = {
  "z.strictObject": "z.object",
  "z.looseObject": "z.object",
  "z.int": "z.number",
  "z.xor": "z.union",
};

/** The kind of a node, for matching. A call is labelled by its callee, and a chain by its root. */
export function getLabel(node: Node): string {
  if (node.type === "Chain") return getLabel(getChild(node, "root") as Node);
  if (/^(?:Arrow)?Function(?:Expression|Declaration)$/.test(node.type)) return "Function";
  if (node.type !== "CallExpression") return node.type;
  const name = getCalleeName(node);
  return Object.hasOwn(ZOD_FAMILIES, name)
    ? (ZOD_FAMILIES[name] as string)
    : `${name}${name.startsWith("z.") ? "" : "()"}`;
}

/** The dotted name of the function that `node` calls, or "". */
export function getCalleeName(node: Node): string {
  return getDottedName(getChild(node, "callee"));
}

export function isReexport(node: Node): boolean {
  return node.type === "ExportNamedDeclaration" && getChild(node, "source") !== undefined;
}

export function isZodSchema(node: Node): boolean {
  return getLabel(node).startsWith("z.");
}

/** The key that identifies a list item while its contents change, if it has one. */
export function getKey(node: Node): string | undefined {
  if (node.type === "Link") return node.value;
  const key = getChild(node, "key");
  if (key) return /^(?:Key|String)$/.test(key.type) ? key.value : `[${key.id}]`;
  if (node.type.endsWith("Specifier")) return getChild(node, "local")?.value;
  const source = node.type.endsWith("Declaration") ? getChild(node, "source") : undefined;
  return source ? `from ${source.value.replace(/\.[jt]s$/, "")}` : getDeclaredName(node);
}

export function getDeclaredName(statement: Node): string | undefined {
  if (!statement.type.endsWith("Declaration")) return undefined;
  const declaration = getChild(statement, "declaration") ?? statement;
  const id = getChild(getChildList(declaration, "declarations")[0] ?? declaration, "id");
  return id?.type === "Identifier" ? id.value : undefined;
}

/** The fraction of identifiers and literals that two nodes have in common, from 0 to 1. */
export function computeSimilarity(a: Node, b: Node): number {
  if (a.id === b.id) return 1;
  const [first, second] = [findRangesWithin(a.file.leaves, a), findRangesWithin(b.file.leaves, b)];
  const counts = new Map<number, number>();
  for (const { id } of first) counts.set(id, (counts.get(id) ?? 0) + 1);
  const shared = second.filter(({ id }) => (counts.set(id, (counts.get(id) ?? 0) - 1).get(id) as number) >= 0);
  return (2 * shared.length) / (first.length + second.length + 1);
}

/**
 * The unique node at or inside `outer` that is a version of one of `targets`, as `tool(…)` is inside
 * `bindArguments(tool(…), …)`. The search continues in the initializers that `resolveConstant` returns.
 */
export function findSimilarNode(
  targets: Node[],
  outer: Node,
  resolveConstant?: (name: string) => Node | undefined,
): Node | undefined {
  // A schema or value under a different key never matches, whatever its similarity.
  const entersProperties = targets.every((target) => !isZodSchema(target) && listChildren(target).length > 0);
  const labels = targets.map(getLabel);
  const scored: { node: Node; score: number }[] = [];
  // Iterating a Set includes the values that are added during the iteration.
  const nodes = new Set([outer]);
  for (const node of nodes) {
    const sameLabelTargets = targets.filter((_, index) => labels[index] === getLabel(node));
    if (sameLabelTargets.length > 0 && (node === outer || getChild(node.parent, "root") !== node))
      scored.push({ node, score: Math.max(...sameLabelTargets.map((target) => computeSimilarity(target, node))) });
    const value = node.type === "Identifier" && resolveConstant?.(node.value);
    if (value) nodes.add(value);
    if (entersProperties || node.type !== "Property") for (const child of listChildren(node)) nodes.add(child);
  }
  const [best, second] = scored.sort((a, b) => b.score - a.score);
  // The only call of the same function matches, whatever its arguments are.
  const isOnlyCall = !second && best !== undefined && (isZodSchema(best.node) || getLabel(best.node).endsWith("()"));
  return best && (isOnlyCall || (best.score >= MIN_SIMILARITY && best.score !== second?.score)) ? best.node : undefined;
}

/** A signature of the code of `outer` around its descendant `inner`. */
export function getContextSignature(outer: Node, inner: Node): string {
  let text = "";
  for (let node = inner; node !== outer && node.parent; node = node.parent) {
    const { type, value } = node.parent;
    text += JSON.stringify([type, value, listChildren(node.parent).map((child) => child === node || child.id)]);
  }
  return text;
}

function getDottedName(node: Node | undefined): string {
  if (node?.type !== "MemberExpression") return node?.value ?? "";
  return `${getDottedName(getChild(node, "object"))}.${getChild(node, "property")?.value}`;
}
