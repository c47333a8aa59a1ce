import {
  computeSimilarity,
  getKey,
  getLabel,
  isReexport,
  MIN_RENAME_SIMILARITY,
  MIN_SIMILARITY,
} from "./similarity.ts";
import { getChild, getChildList, type Node } from "./syntax-tree.ts";

// Similarity is quadratic in the item count, so it is computed only for the few items that keys and equality leave
// unmatched.
const MAX_PAIRS_COMPARED = 2500;

export interface MatchOptions {
  /** Whether two otherwise unmatched items at the same position match. */
  byPosition: boolean;
  /** Whether `declaration` may match one with another name. Properties and methods never match across names. */
  mayBeRenamed(declaration: Node): boolean;
}

/** Maps each item of `from` to its counterpart in `to`. */
export function matchItems(
  from: readonly Node[],
  to: readonly Node[],
  { byPosition, mayBeRenamed }: MatchOptions,
): Map<Node, Node> {
  const canBeRenamed = (node: Node): boolean => getKey(node) === undefined || node.type.endsWith("Declaration");
  const matches = matchExactly(from, to);
  const matchedTargets = new Set(matches.values());
  const addMatch = (a: Node, b: Node): void => {
    matches.set(a, b);
    matchedTargets.add(b);
  };

  // A re-export is identified by the names that it exports when its module specifier changes.
  const listExportedNames = (node: Node): (string | undefined)[] =>
    isReexport(node) ? getChildList(node, "specifiers").map(getKey) : [];
  const reexports = new Map<string | undefined, Node[]>();
  for (const node of to) for (const name of listExportedNames(node)) reexports.getOrInsert(name, []).push(node);
  for (const node of from.filter((each) => !matches.has(each))) {
    const other = listExportedNames(node)
      .flatMap((name) => reexports.get(name) ?? [])
      .find((each) => !matchedTargets.has(each));
    if (other) addMatch(node, other);
  }

  // Statements match if their signature, such as the called function, is unique on both sides.
  const targetsBySignature = indexBySignature(to.filter((node) => !matchedTargets.has(node)));
  for (const [signature, node] of indexBySignature(from.filter((each) => !matches.has(each)))) {
    const other = targetsBySignature.get(signature);
    if (node && other) addMatch(node, other);
  }

  const unmatchedSources = from.filter((node) => !matches.has(node) && canBeRenamed(node));
  const unmatchedTargets = to.filter(
    (node) => !matchedTargets.has(node) && canBeRenamed(node) && (getKey(node) === undefined || mayBeRenamed(node)),
  );
  if (unmatchedSources.length * unmatchedTargets.length <= MAX_PAIRS_COMPARED) {
    const pairs = unmatchedSources.flatMap((a) =>
      unmatchedTargets
        .filter((b) => (getKey(a) === undefined) === (getKey(b) === undefined))
        .map((b) => ({ a, b, score: computeSimilarity(a, b) })),
    );
    for (const { a, b, score } of pairs.sort((x, y) => y.score - x.score))
      if (
        score >= (getKey(a) === undefined ? MIN_SIMILARITY : MIN_RENAME_SIMILARITY) &&
        !matches.has(a) &&
        !matchedTargets.has(b)
      )
        addMatch(a, b);
  }

  if (!byPosition) return matches;
  const positions = new Map(to.map((node, index) => [node, index]));
  let nextIndex = 0;
  for (const node of from) {
    const candidate = to[nextIndex];
    const isAtSamePosition =
      candidate && !matchedTargets.has(candidate) && getKey(node) === undefined && getKey(candidate) === undefined;
    if (!matches.has(node) && isAtSamePosition) addMatch(node, candidate);
    nextIndex = (positions.get(matches.get(node) as Node) ?? nextIndex - 1) + 1;
  }
  return matches;
}

/** Maps each item of `from` to the item of `to` that has equal code or the same key. */
export function matchExactly(from: readonly Node[], to: readonly Node[]): Map<Node, Node> {
  const matches = new Map<Node, Node>();
  for (const getIdentity of [(node: Node) => node.id, getKey]) {
    const matchedTargets = new Set(matches.values());
    const candidates = new Map<unknown, Node[]>();
    for (const node of to.toReversed()) {
      const identity = matchedTargets.has(node) ? undefined : getIdentity(node);
      if (identity !== undefined) candidates.getOrInsert(identity, []).push(node);
    }
    for (const node of from) {
      const found = matches.has(node) ? undefined : candidates.get(getIdentity(node))?.pop();
      if (found) matches.set(node, found);
    }
  }
  return matches;
}

/** The smallest set of items of `from` whose relocation explains the order of their counterparts. */
export function findMovedItems(from: readonly Node[], matches: ReadonlyMap<Node, Node>): Set<Node> {
  const moved = new Set(from.filter((node) => matches.has(node)));
  const getTargetPosition = (node: Node): number => (matches.get(node) as Node).start;
  // The longest increasing subsequence, by patience sorting.
  const tails: Node[] = [];
  const previous = new Map<Node, Node | undefined>();
  for (const node of moved) {
    const length = tails.findLastIndex((tail) => getTargetPosition(tail) < getTargetPosition(node)) + 1;
    previous.set(node, tails[length - 1]);
    tails[length] = node;
  }
  for (let node = tails.at(-1); node; node = previous.get(node)) moved.delete(node);
  return moved;
}

function indexBySignature(nodes: readonly Node[]): Map<string, Node | undefined> {
  const found = new Map<string, Node | undefined>();
  for (const node of nodes.filter(({ type }) => type.endsWith("Statement"))) {
    const expression = getChild(node, "expression");
    const signature = `${node.type} ${expression ? getLabel(expression) : getChild(node, "test")?.id}`;
    found.set(signature, found.has(signature) ? undefined : node);
  }
  return found;
}
