import { type Addition, editList } from "./edit-list.ts";
import type { Edit } from "./edits.ts";
import { createEmptyPlan, type ListPlan } from "./plan-list.ts";
import { isImport, listReferencedNames, listStatements, type ReferencedNames } from "./referenced-names.ts";
import { createReplacement, restyleRange } from "./restyle.ts";
import { getDeclaredName, getKey, isReexport } from "./similarity.ts";
import { getChild, getChildList, getNodeText, type Node, type SourceFile } from "./syntax-tree.ts";

/** One binding that a file imports. */
export interface ImportBinding {
  specifier: Node;
  declaration: Node;
  source: Node;
  /** The name under which its module exports it. */
  importedName: string;
  isType: boolean;
}

/** A file's imports by local name. Their grouping and order are ignored, since formatters change them. */
export function listImports({ program }: SourceFile): Map<string, ImportBinding> {
  const imports = new Map<string, ImportBinding>();
  for (const declaration of getChildList(program, "body").filter(isImport)) {
    for (const specifier of getChildList(declaration, "specifiers")) {
      imports.set((getChild(specifier, "local") as Node).value, {
        specifier,
        declaration,
        source: getChild(declaration, "source") as Node,
        importedName: getChild(specifier, "imported")?.value ?? specifier.type,
        isType: isTypeOnly(declaration) || isTypeOnly(specifier),
      });
    }
  }
  return imports;
}

/**
 * Adds the import edits to `plan`: a generated import exists if and only if the merged code references it, and its
 * specifier changes when its module moves. Returns the declarations to insert.
 */
export function mergeImports(
  files: [SourceFile, SourceFile, SourceFile],
  plan: ListPlan,
  references: ReferencedNames,
): Addition[] {
  const [, local, upstream] = files;
  const [baseImports, localImports, upstreamImports] = files.map(listImports) as [
    Map<string, ImportBinding>,
    Map<string, ImportBinding>,
    Map<string, ImportBinding>,
  ];
  const movedModules = findMovedModules(baseImports, upstreamImports);
  const locallyReferenced = collectNames(listStatements(local));
  // If upstream no longer imports one of these, it has become a local variable.
  const upstreamOnlyNames = collectUpstreamOnlyNames(files);
  const remainingStatements = listStatements(local).filter((node) => plan.removed.get(node) !== false);
  const declared = new Set([...remainingStatements, ...plan.inserted.keys()].map(getDeclaredName));
  const removedSpecifiers = new Set<Node>();
  const sourceEdits = new Map<Node, Edit>();
  const declarationsBySource = new Map<string, Node>();

  for (const [name, localImport] of localImports) {
    const [baseImport, upstreamImport] = [baseImports.get(name), upstreamImports.get(name)];
    const target =
      movedModules.get(localImport.source.value) ?? (baseImport && movedModules.get(baseImport.source.value));
    if (target && target.value !== localImport.source.value) {
      const isConflict = !movedModules.has(localImport.source.value);
      sourceEdits.set(localImport.declaration, { ...createReplacement(localImport.source, target), isConflict });
    }
    if (!baseImport) continue;
    const source = target?.value ?? baseImport.source.value;
    const isReplaced = upstreamImport
      ? upstreamImport.source.value !== source ||
        upstreamImport.importedName !== baseImport.importedName ||
        (localImport.isType && !upstreamImport.isType)
      : declared.has(name) || upstreamOnlyNames.has(name);
    const isUnused = !references.all.has(name) && (locallyReferenced.has(name) || !upstreamImport);
    if (
      isUnused ||
      (isReplaced && localImport.source.value === baseImport.source.value && isChanged(baseImport, upstreamImport))
    )
      removedSpecifiers.add(localImport.specifier);
    else if (upstreamImport && !isTypeOnly(localImport.declaration) && isNamedSpecifier(localImport.specifier))
      declarationsBySource.set(upstreamImport.source.value, localImport.declaration);
  }

  const addedSpecifiers = new Map<Node, Addition[]>();
  const additions: Addition[] = [];
  let anchor: Node | undefined;
  for (const declaration of getChildList(upstream.program, "body").filter(isImport)) {
    const names = getChildList(declaration, "specifiers").map(
      (specifier) => (getChild(specifier, "local") as Node).value,
    );
    anchor = names.map((name) => localImports.get(name)?.declaration).find(Boolean) ?? anchor;
    const isMissing = (name: string): boolean => {
      const localImport = localImports.get(name);
      if (localImport) return removedSpecifiers.has(localImport.specifier) && references.all.has(name);
      return (baseImports.has(name) ? references.introduced : references.all).has(name) && !declared.has(name);
    };
    const missingImports = names.filter(isMissing).map((name) => upstreamImports.get(name) as ImportBinding);
    const targetDeclaration =
      missingImports.every(({ specifier }) => isNamedSpecifier(specifier)) &&
      declarationsBySource.get(missingImports[0]?.source.value as string);
    if (targetDeclaration)
      addedSpecifiers
        .getOrInsert(targetDeclaration, [])
        .push(...missingImports.map((binding) => createSpecifierAddition(targetDeclaration, binding)));
    else if (missingImports.length > 0)
      additions.push({ item: declaration, after: anchor, text: renderPartialImport(missingImports, local) });
  }

  for (const declaration of getChildList(local.program, "body").filter(isImport)) {
    const items = getChildList(declaration, "specifiers");
    const remainingNames = items
      .filter((item) => !removedSpecifiers.has(item))
      .map((item) => (getChild(item, "local") as Node).value);
    // The module may no longer exist, so an import that only the local side of a conflict references is part of that
    // conflict.
    const isNeededOnlyLocally = (name: string): boolean =>
      baseImports.has(name) &&
      !upstreamImports.has(name) &&
      references.all.has(name) &&
      !references.upstreamSide.has(name);
    if (remainingNames.every(isNeededOnlyLocally)) plan.removed.set(declaration, remainingNames.length > 0);
    const specifiers = createEmptyPlan();
    // Beside a default import, removing specifiers would also have to remove the braces.
    if (items.every(isNamedSpecifier))
      for (const item of items) if (removedSpecifiers.has(item)) specifiers.removed.set(item, false);
    const edits = editList({ file: local, items, kind: "commas" }, specifiers, addedSpecifiers.get(declaration) ?? []);
    plan.edits.set(declaration, [...edits, ...[sourceEdits.get(declaration) ?? []].flat()]);
  }
  return additions;
}

/** Drops upstream's new re-exports from modules that the user no longer imports: their files may have been deleted. */
export function dropOrphanedReexports(plan: ListPlan, base: SourceFile, local: SourceFile): void {
  const listSources = (file: SourceFile): Set<string> =>
    new Set(
      listImports(file)
        .values()
        .map(({ source }) => getKey(source.parent as Node) as string),
    );
  const abandonedSources = listSources(base).difference(listSources(local));
  for (const statement of plan.inserted.keys())
    if (isReexport(statement) && abandonedSources.has(getKey(statement) as string)) plan.inserted.delete(statement);
}

/** The modules whose bindings upstream now imports from one other module, as when `ai6.js` becomes `ai7.js`. */
function findMovedModules(
  baseImports: Map<string, ImportBinding>,
  upstreamImports: Map<string, ImportBinding>,
): Map<string, Node> {
  const upstreamSources = new Set([...upstreamImports.values()].map(({ source }) => source.value));
  const targets = new Map<string, Node | undefined>();
  for (const [name, { source }] of baseImports) {
    const target = upstreamImports.get(name)?.source;
    if (!target || upstreamSources.has(source.value)) continue;
    const isConsistent = !targets.has(source.value) || targets.get(source.value)?.value === target.value;
    targets.set(source.value, isConsistent ? target : undefined);
  }
  return new Map([...targets].filter((entry): entry is [string, Node] => entry[1] !== undefined));
}

function createSpecifierAddition(targetDeclaration: Node, { specifier, declaration }: ImportBinding): Addition {
  const text = `${isTypeOnly(declaration) ? "type " : ""}${getNodeText(specifier)}`;
  const getLocalName = (node: Node): string => (getChild(node, "local") as Node).value;
  const after = getChildList(targetDeclaration, "specifiers").findLast(
    (other) => !isNamedSpecifier(other) || getLocalName(other) < getLocalName(specifier),
  );
  return { item: specifier, after, text };
}

function renderPartialImport(missingImports: ImportBinding[], local: SourceFile): string | undefined {
  const { declaration, source } = missingImports[0] as ImportBinding;
  const all = getChildList(declaration, "specifiers");
  if (missingImports.length === all.length || !all.every(isNamedSpecifier)) return undefined;
  const names = missingImports.map(({ specifier }) => getNodeText(specifier)).join(", ");
  return `import ${isTypeOnly(declaration) ? "type " : ""}{ ${names} } from ${restyleRange(source.file, source, local, "").text};`;
}

function isChanged(baseImport: ImportBinding, upstreamImport: ImportBinding | undefined): boolean {
  return (
    baseImport.source.value !== upstreamImport?.source.value ||
    baseImport.importedName !== upstreamImport.importedName ||
    baseImport.isType !== upstreamImport.isType
  );
}

function isTypeOnly({ value }: Node): boolean {
  return value.includes("importKind=type");
}

function isNamedSpecifier({ type }: Node): boolean {
  return type === "ImportSpecifier";
}

/** The names that upstream references, and that no statement which the user edited or added references. */
function collectUpstreamOnlyNames([base, local, upstream]: [SourceFile, SourceFile, SourceFile]): Set<string> {
  const baseIds = new Set(listStatements(base).map(({ id }) => id));
  const editedStatements = listStatements(local).filter(({ id }) => !baseIds.has(id));
  return collectNames(listStatements(upstream)).difference(collectNames(editedStatements));
}

function collectNames(statements: readonly Node[]): Set<string> {
  return new Set(statements.flatMap(listReferencedNames));
}
