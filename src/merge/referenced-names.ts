import type { Edit } from "./edits.ts";
import type { ListPlan } from "./plan-list.ts";
import { getDeclaredName } from "./similarity.ts";
import { getChildList, listIdentifiers, type Node, type SourceFile } from "./syntax-tree.ts";

/** The identifiers that the merged code references. */
export interface ReferencedNames {
  /** Referenced under either resolution of the conflicts. */
  all: Set<string>;
  /** Referenced when every conflict is resolved in favour of upstream. */
  upstreamSide: Set<string>;
  /** Referenced by code that the merge inserted. */
  introduced: Set<string>;
}

/**
 * Completes `plan` so that a generated declaration exists if and only if the merged code references it, whichever side
 * added or deleted it. `importedNames` are the bindings of the user's imports.
 */
export function resolveDeclarations(
  plan: ListPlan,
  [local, upstream]: [SourceFile, SourceFile],
  importedNames: ReadonlySet<string>,
): ReferencedNames {
  const [localStatements, upstreamStatements] = [local, upstream].map(listStatements) as [Node[], Node[]];
  const declared = new Set([
    ...importedNames,
    ...localStatements.filter((node) => !plan.removed.has(node)).map(getDeclaredName),
  ]);
  const isMissing = (node: Node): boolean =>
    !declared.has(getDeclaredName(node)) && !(plan.inserted.has(node) && plan.localCounterparts.has(node));
  const insertedNames = new Set([...plan.inserted.keys()].map(getDeclaredName));
  const [localReferences, upstreamReferences] = [
    collectReferences(localStatements),
    collectReferences(upstreamStatements),
  ];

  const isHelper = (node: Node): boolean =>
    !isExported(node) && upstreamReferences.has(getDeclaredName(node) as string);
  // These declarations are in the result only if other code references them.
  const optional = [
    ...localStatements.filter((node) => {
      const name = getDeclaredName(node);
      if (name === undefined || insertedNames.has(name) || node.id !== plan.baseCounterparts.get(node)?.id)
        return false;
      // A name that upstream references without declaring it has become an import or a local variable.
      if (plan.removed.has(node)) return !upstreamReferences.has(name);
      return isHelper(node) && localReferences.has(name);
    }),
    ...upstreamStatements.filter(
      (node) => getDeclaredName(node) !== undefined && isMissing(node) && (isHelper(node) || !plan.inserted.has(node)),
    ),
  ];
  const optionalSet = new Set(optional);
  const optionalByName = Map.groupBy(optional, getDeclaredName);
  const introduced = new Set<string>();

  function collectReachableNames(side: "local" | "upstream"): Set<string> {
    const isApplied = ({ isConflict }: Edit): boolean => side === "upstream" || !isConflict;
    const isReplaced = new Uint8Array(local.text.length);
    for (const edit of [...plan.edits.values()].flat().filter(isApplied)) isReplaced.fill(1, edit.start, edit.end);
    const names = new Set<string>();
    const visitStatement = (node: Node): void => {
      const added =
        node.file === upstream
          ? listReferencedNames(node)
          : (plan.edits.get(node) ?? []).filter(isApplied).flatMap(getEditNames);
      const kept = node.file === upstream ? [] : listIdentifiers(local, node).filter(({ start }) => !isReplaced[start]);
      for (const name of added) introduced.add(name);
      for (const name of [...added, ...kept.map(({ value }) => value)]) names.add(name);
    };
    const isRetained = (node: Node): boolean =>
      !plan.removed.has(node) || (side === "local" && !!plan.removed.get(node));
    for (const node of localStatements) if (!optionalSet.has(node) && isRetained(node)) visitStatement(node);
    for (const [node, isConflict] of plan.inserted)
      if (!optionalSet.has(node) && (side === "upstream" || !isConflict)) visitStatement(node);
    // Iterating a Set includes the values that are added during the iteration.
    for (const name of names) {
      for (const node of optionalByName.get(name) ?? []) {
        if (node.file === upstream ? canRestore(node) : side === "local" || !isRemovedExport(node))
          visitStatement(node);
      }
    }
    return names;
  }
  const canRestore = (node: Node): boolean =>
    plan.inserted.has(node) || introduced.has(getDeclaredName(node) as string);
  // A local reference does not retain an export that upstream removed, such as a tool.
  const isRemovedExport = (node: Node): boolean => isExported(node) && plan.removed.has(node);

  const upstreamSide = collectReachableNames("upstream");
  const all = new Set([...upstreamSide, ...collectReachableNames("local")]);
  for (const node of optional) {
    const name = getDeclaredName(node) as string;
    if (node.file === upstream) {
      if (all.has(name) && canRestore(node)) plan.inserted.set(node, false);
      else plan.inserted.delete(node);
    } else if (!all.has(name)) plan.removed.set(node, false);
    else if (isRemovedExport(node) || (plan.removed.has(node) && !upstreamSide.has(name))) plan.removed.set(node, true);
    else plan.removed.delete(node);
  }
  return { all, upstreamSide, introduced };
}

/** A file's top-level statements, without the imports that bind names. */
export function listStatements({ program }: SourceFile): Node[] {
  return getChildList(program, "body").filter((node) => !isImport(node));
}

export function isImport(node: Node): boolean {
  return node.type === "ImportDeclaration" && getChildList(node, "specifiers").length > 0;
}

export function listReferencedNames(node: Node): string[] {
  return listIdentifiers(node.file, node).map(({ value }) => value);
}

function collectReferences(statements: readonly Node[]): Set<string> {
  return new Set(
    statements.flatMap((node) => listReferencedNames(node).filter((name) => name !== getDeclaredName(node))),
  );
}

function getEditNames({ names = [] }: Edit): string[] {
  return names;
}

export function isExported({ type }: Node): boolean {
  return type.startsWith("Export");
}
