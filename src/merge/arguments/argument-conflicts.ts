import { computeSimilarity, getKey, getLabel, MIN_RENAME_SIMILARITY } from "../similarity.ts";
import { getChild, getChildList, type Node } from "../syntax-tree.ts";
import {
  type Argument,
  type ArgumentTree,
  createArgument,
  findKeyRestrictions,
  listExtensionProperties,
} from "./argument-tree.ts";

type Versions<Value> = [base: Value, local: Value, upstream: Value];

/** The interactions between local edits and upstream changes of a tool's arguments that their syntax does not show. */
export interface ArgumentConflicts {
  /** The local and upstream nodes whose merge must be a conflict. */
  nodes: Node[];
  /** The local property of each base property that the user renamed. */
  renames: Map<Node, Node>;
  /** The entries of `.omit`, `.pick` and `.extend` that name an argument that upstream removed. */
  staleEntries: Node[];
}

/** An argument that only one of base and upstream declares. */
interface Change {
  name: string;
  argument: Argument;
  /** The upstream argument that it was removed from or added to, if that exists in both. */
  parent: Argument | undefined;
}

interface Comparison extends ArgumentConflicts {
  /** Removed by both the user and upstream, which may have moved or renamed it. */
  deleted: Change[];
  /** Removed by upstream only, with its local properties. */
  removed: { name: string; properties: Node[] }[];
  /** Added by upstream. `insertedNodes` are the outermost new nodes that contain or reference it. */
  added: (Change & { insertedNodes: Node[] })[];
  /** Upstream's definitions that the base lacks, and whose arguments are not in `added` yet. */
  newDefinitions: Map<string, Argument>;
}

/** Finds the upstream changes that would undo a local deletion, rename or restriction, or that one would drop. */
export function findArgumentConflicts([base, local, upstream]: Versions<ArgumentTree | undefined>): ArgumentConflicts {
  const conflicts: ArgumentConflicts = { nodes: [], renames: new Map(), staleEntries: [] };
  if (!base || !local || !upstream) return conflicts;
  const newDefinitions = new Map(upstream.definitions.entries().filter(([name]) => !base.definitions.has(name)));
  const comparison: Comparison = { ...conflicts, deleted: [], removed: [], added: [], newDefinitions };
  compareChildren([base.root, local.root, upstream.root], comparison);
  for (const [name, baseDefinition] of base.definitions) {
    const [localDefinition, upstreamDefinition] = [local.definitions.get(name), upstream.definitions.get(name)];
    if (localDefinition)
      compareChildren([baseDefinition, localDefinition, upstreamDefinition ?? createArgument()], comparison);
  }

  const readmitted = comparison.added.filter((added) => comparison.deleted.some((old) => mayBeSuccessor(old, added)));
  const insertedNodes = new Set(readmitted.flatMap((added) => added.insertedNodes));
  // The arguments that moved with it are part of the conflict, so that the local side keeps the old structure.
  const moved = comparison.added.filter((added) => added.insertedNodes.some((node) => insertedNodes.has(node)));
  const movedNames = new Set(moved.map(({ name }) => name));
  const movedProperties = comparison.removed.flatMap(({ name, properties }) =>
    movedNames.has(name) ? properties : [],
  );
  conflicts.nodes.push(...insertedNodes, ...movedProperties);
  return conflicts;
}

function compareChildren(parents: Versions<Argument>, comparison: Comparison): void {
  const [baseParent, localParent, upstreamParent] = parents;
  const { nodes } = comparison;
  const renamedProperties = matchRenames(parents);
  for (const reference of upstreamParent.definitionReferences) addDefinition(reference, [reference], comparison);
  for (const name of new Set([...baseParent.children.keys(), ...upstreamParent.children.keys()])) {
    const versions = parents.map(({ children }) => children.get(name) ?? createArgument()) as Versions<Argument>;
    const [base, local, upstream] = versions;
    const { isExcluded, isOverridden, isRead, entries } = findKeyRestrictions(localParent, name);
    const isDeleted = local.properties.length < base.properties.length;
    const isUnavailable = (isDeleted || isExcluded) && !isOverridden;
    const renamed = isUnavailable ? renamedProperties.get(name) : undefined;
    const changedValues = listValues(upstream).filter(({ id }) => !listValues(base).some((value) => value.id === id));

    const [baseProperty] = base.properties as [Node];
    const isPaired =
      renamed && isDeleted && [...renamedProperties.values()].filter((each) => each === renamed).length === 1;
    if (isPaired) comparison.renames.set(baseProperty, renamed);
    // Unless the old name is mapped back, a rename cannot be distinguished from a deletion and an addition.
    const canMergeRename =
      isPaired && renamed.parent?.parent?.type === "CallExpression" && isMappedBack(baseProperty, renamed);
    if (isOverridden || (renamed && !canMergeRename)) nodes.push(...changedValues);
    if (isUnavailable && upstream.requirements.length > base.requirements.length)
      nodes.push(...upstream.requirements.filter(({ type }) => !renamed || type === "String"));

    if (base.properties.length === 0) {
      if (local.properties.length === 0 && !isExcluded)
        addArgument({ name, argument: upstream, parent: upstreamParent }, upstream.properties, comparison);
    } else if (upstream.properties.length === 0) {
      if (entries.length > 0 || isRead || renamed) nodes.push(...local.properties, ...(renamed ? [renamed] : []));
      comparison.staleEntries.push(...entries);
      comparison.removed.push({ name, properties: renamed ? [renamed] : local.properties });
      if (isUnavailable) addDeletion({ name, argument: base, parent: upstreamParent }, comparison);
      else compareChildren(versions, comparison);
    } else if (isUnavailable) {
      // A new union branch declares it again, or its object now accepts undeclared keys.
      if (isDeleted && upstream.properties.length > base.properties.length) nodes.push(...upstream.properties);
      if (baseParent.isClosed && localParent.isClosed && !upstreamParent.isClosed)
        nodes.push(...upstreamParent.objects);
      for (const [childName, argument] of base.children)
        if (!upstream.children.has(childName))
          addDeletion({ name: childName, argument, parent: undefined }, comparison);
    } else compareChildren(versions, comparison);
  }
}

function addDeletion(change: Change, comparison: Comparison): void {
  comparison.deleted.push(change);
  for (const [name, argument] of change.argument.children)
    addDeletion({ name, argument, parent: undefined }, comparison);
}

function addArgument(change: Change, insertedNodes: Node[], comparison: Comparison): void {
  comparison.added.push({ ...change, insertedNodes });
  addDescendants(change.argument, insertedNodes, comparison);
}

function addDefinition({ value: name }: Node, insertedNodes: Node[], comparison: Comparison): void {
  const definition = comparison.newDefinitions.get(name);
  comparison.newDefinitions.delete(name);
  if (definition) addDescendants(definition, insertedNodes, comparison);
}

function addDescendants(parent: Argument, insertedNodes: Node[], comparison: Comparison): void {
  for (const [name, argument] of parent.children)
    addArgument({ name, argument, parent: undefined }, insertedNodes, comparison);
  for (const reference of parent.definitionReferences) addDefinition(reference, insertedNodes, comparison);
}

/** Whether `added` may be `deleted` after a move or a rename: by name, by description, or by type in the same object. */
function mayBeSuccessor(deleted: Change, added: Change): boolean {
  if (normalizeName(deleted.name) === normalizeName(added.name)) return true;
  const [oldValue, newValue] = [listValues(deleted.argument)[0], listValues(added.argument)[0]];
  if (!oldValue || !newValue) return false;
  const descriptionId = findDescription(oldValue)?.id;
  const isSibling = deleted.parent !== undefined && deleted.parent === added.parent;
  return (
    (descriptionId !== undefined && descriptionId === findDescription(newValue)?.id) ||
    (isSibling && getLabel(oldValue) === getLabel(newValue))
  );
}

/** Maps each argument that the user removed to one that the user added, best match first. Ties share a property. */
export function matchRenames([base, local, upstream]: Versions<Argument>): Map<string, Node> {
  const localProperties = [...local.children.values()].flatMap(({ properties }) => properties);
  const additions = [...localProperties, ...listExtensionProperties(local)].filter((property) => {
    const key = getKey(property);
    return key !== undefined && !base.children.has(key) && !upstream.children.has(key);
  });
  const candidates = [...base.children].flatMap(([name, { properties }]) => {
    const [baseProperty] = properties;
    const isDeleted = (local.children.get(name)?.properties.length ?? 0) < properties.length;
    if (!baseProperty || !(isDeleted || findKeyRestrictions(local, name).isExcluded)) return [];
    return additions.flatMap((property) => {
      const [baseValue, value] = [baseProperty, property].map((each) => getChild(each, "value")) as [Node, Node];
      const similarity = computeSimilarity(baseValue, value);
      const isAtSamePosition = getPropertyIndex(property) === getPropertyIndex(baseProperty);
      if (similarity < MIN_RENAME_SIMILARITY && !(isAtSamePosition && getLabel(value) === getLabel(baseValue)))
        return [];
      const containsOldName = normalizeName(getKey(property) as string).includes(normalizeName(name));
      return {
        name,
        property,
        score: similarity + Number(containsOldName) + Number(isMappedBack(baseProperty, property)),
      };
    });
  });
  const renames = new Map<string, Node>();
  const bestScores = new Map<Node, number>();
  for (const { name, property, score } of candidates.sort((a, b) => b.score - a.score))
    if (!renames.has(name) && bestScores.getOrInsert(property, score) === score) renames.set(name, property);
  return renames;
}

/** Whether the local file uses the old name outside of the schema, as `execute` must after a rename. */
export function isMappedBack(baseProperty: Node, localProperty: Node): boolean {
  const name = getKey(baseProperty);
  const countUses = ({ file }: Node): number => file.leaves.filter(({ value }) => value === name).length;
  return countUses(localProperty) >= countUses(baseProperty);
}

function normalizeName(name: string): string {
  return name.replace(/[_-]/g, "").toLowerCase();
}

function listValues({ properties }: Argument): Node[] {
  return properties.map((property) => getChild(property, "value") as Node);
}

function findDescription(schema: Node): Node | undefined {
  const members = [...getChildList(schema, "links"), ...getChildList(schema, "properties")];
  return members.find((member) => ["describe", "description"].includes(getKey(member) ?? ""));
}

function getPropertyIndex(property: Node): number {
  return getChildList(property.parent, "properties").indexOf(property);
}
