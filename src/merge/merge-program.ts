import { findArgumentConflicts } from "./arguments/argument-conflicts.ts";
import { type ArgumentTree, readArgumentTree } from "./arguments/argument-tree.ts";
import { mergeComments, preserveComments } from "./comments.ts";
import { anchorAdditions, editList } from "./edit-list.ts";
import { type Edit, type MergeContext, sortEdits } from "./edits.ts";
import { dropOrphanedReexports, listImports, mergeImports } from "./merge-imports.ts";
import { mergeNode } from "./merge-node.ts";
import { createEmptyPlan, planList } from "./plan-list.ts";
import { isExported, isImport, listStatements, resolveDeclarations } from "./referenced-names.ts";
import { getDeclaredName, isZodSchema } from "./similarity.ts";
import { getChild, getChildList, type Node, type SourceFile } from "./syntax-tree.ts";

/** The sorted edits that apply upstream's changes to `local`, or `undefined` if the structures cannot be merged. */
export function mergeProgram(base: SourceFile, local: SourceFile, upstream: SourceFile): Edit[] | undefined {
  const lists = [base, local, upstream].map(listStatements) as [Node[], Node[], Node[]];

  const generatedNames = new Set([...lists[0], ...lists[2]].map(getDeclaredName));
  // If the user added an export, a missing generated export may have been rewritten instead of deleted.
  const hasUserExport = lists[1].some(
    (statement) => isExported(statement) && !generatedNames.has(getDeclaredName(statement)),
  );
  const staysDeleted = (statement: Node): boolean =>
    getDeclaredName(statement) !== undefined && !(hasUserExport && isExported(statement));
  const constants = listUserConstants(local, generatedNames);
  const readArguments = (file: SourceFile): ArgumentTree | undefined => readArgumentTree(file, generatedNames);
  const conflicts = findArgumentConflicts([readArguments(base), readArguments(local), readArguments(upstream)]);
  const context: MergeContext = {
    merge: (...versions) => mergeNode(...versions, context),
    resolveConstant: (name) => constants.get(name),
    conflictingNodes: collectWithAncestors(conflicts.nodes),
    renames: conflicts.renames,
  };
  const plan = planList(lists, { byPosition: true, isOrdered: true, staysDeleted }, context);
  if (!plan) return undefined;
  dropOrphanedReexports(plan, base, local);

  // If `local` has a generated import of a name that upstream now declares, the import is removed.
  const generatedImports = listImports(base);
  const userImports = new Set([...listImports(local).keys()].filter((name) => !generatedImports.has(name)));
  const references = resolveDeclarations(plan, [local, upstream], userImports);
  const imports = mergeImports([base, local, upstream], plan, references);

  const items = getChildList(local.program, "body");
  const firstStatementIndex = items.findIndex((item) => !isImport(item));
  const lastImport = firstStatementIndex === -1 ? items.at(-1) : items[firstStatementIndex - 1];
  const statements = anchorAdditions(lists[2], plan).map((addition) => ({
    ...addition,
    after: addition.after ?? lastImport,
  }));
  const mergeEdits = [
    ...mergeComments(base.program, local.program, upstream.program),
    ...editList({ file: local, items, kind: "statements", closePosition: local.text.length }, plan, [
      ...imports,
      ...statements,
    ]),
  ];
  const edits = sortEdits([...mergeEdits, ...removeStaleEntries(conflicts.staleEntries, mergeEdits)]);
  return edits && preserveComments(edits, local, base);
}

function collectWithAncestors(nodes: readonly Node[]): Set<Node> {
  const collected = new Set(nodes);
  for (const { parent } of collected) if (parent) collected.add(parent);
  return collected;
}

/** The conflicts that remove `entries` from their objects, so that upstream's side compiles. */
function removeStaleEntries(entries: readonly Node[], mergeEdits: readonly Edit[]): Edit[] {
  const isReplaced = (entry: Node): boolean =>
    mergeEdits.some(({ start, end }) => start < entry.end && entry.start < end);
  const entriesByObject = Map.groupBy(
    new Set(entries.filter((entry) => !isReplaced(entry))),
    ({ parent }) => parent as Node,
  );
  return [...entriesByObject].flatMap(([object, staleEntries]) => {
    const plan = { ...createEmptyPlan(), removed: new Map(staleEntries.map((entry) => [entry, true])) };
    return editList({ file: object.file, items: getChildList(object, "properties"), kind: "commas" }, plan, []);
  });
}

/**
 * The initializers of the constants that the user declared, at any depth. A name is unresolved if it is declared twice,
 * or used for two parts of a schema, since a change to one part would also change the other.
 */
function listUserConstants(
  local: SourceFile,
  generatedNames: ReadonlySet<string | undefined>,
): Map<string, Node | undefined> {
  const constants = new Map<string, Node | undefined>([...generatedNames].map((name) => [name ?? "", undefined]));
  for (const leaf of local.leaves) {
    if (leaf.parent?.type !== "VariableDeclarator" || getChild(leaf.parent, "id") !== leaf) continue;
    constants.set(leaf.value, constants.has(leaf.value) ? undefined : getChild(leaf.parent, "init"));
  }
  const schemaPartNames = new Set<string>();
  for (const { value } of local.leaves.filter(isSchemaPart)) {
    if (schemaPartNames.has(value)) constants.delete(value);
    schemaPartNames.add(value);
  }
  return constants;
}

function isSchemaPart({ type, parent }: Node): boolean {
  const container = parent?.type === "Chain" ? parent.parent : parent;
  if (type !== "Identifier" || !container) return false;
  return ["Property", "SpreadElement", "ArrayExpression"].includes(container.type) || isZodSchema(container);
}
