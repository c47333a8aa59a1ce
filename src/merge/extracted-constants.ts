import { getStartWithComments, hasSameComments } from "./comments.ts";
import { applyEdits, createInsertion, type Edit, sortEdits } from "./edits.ts";
import { matchItems } from "./match-items.ts";
import { TYPE_INDEPENDENT_METHODS } from "./merge-chain.ts";
import { listImports } from "./merge-imports.ts";
import { listReferencedNames, listStatements } from "./referenced-names.ts";
import { detectStyle, restyleRange } from "./restyle.ts";
import { findSimilarNode, getDeclaredName, getKey, getLabel } from "./similarity.ts";
import { getIndentAt, getWhitespaceBefore, matchAt, type Range } from "./source-text.ts";
import { getChild, getChildList, listChildren, listIdentifiers, type Node, type SourceFile } from "./syntax-tree.ts";

const TRAILING_COMMENT = /[\t ]*\/\/.*/y;

// Upstream nodes are only looked up in the base, and base nodes in the local file, so the node alone is the key.
const counterparts = new WeakMap<Node, Node | undefined>();
const childCounterparts = new WeakMap<Node, Map<Node, Node | undefined>>();

/** A top-level constant that is new upstream and has exactly one reference. */
interface Extraction {
  name: string;
  statement: Node;
  /** The initializer, or the body of its thunk. */
  value: Node;
  reference: Node;
}

/**
 * Where upstream moved an expression into a new constant, applies the same refactoring to `base` and `local`. The
 * local edits of the expression are then edits of the constant, and merge like any others.
 */
export function replayExtractions(
  base: SourceFile,
  local: SourceFile,
  upstream: SourceFile,
  parse: (text: string) => SourceFile | undefined,
): [base: SourceFile, local: SourceFile] {
  const localNames = listTopLevelNames(local);
  const baseEdits: Edit[] = [];
  const localEdits: Edit[] = [];
  for (const extraction of findExtractions(base, upstream)) {
    const baseNode = findCounterpart(extraction.reference, base);
    if (!baseNode || baseNode.isIrreplaceable || listChildren(baseNode).length === 0) continue;
    if (!localNames.has(extraction.name)) {
      const localNode = findCounterpart(baseNode, local);
      const isUnedited = localNode?.id === baseNode.id && hasSameComments(baseNode, localNode);
      if (!localNode || isUnedited || localNode.isIrreplaceable || hasTypeSpecificLink(localNode, baseNode)) continue;
      const dependencies = listScopedDependencies(localNode, localNames);
      if (!dependencies) continue;
      localEdits.push(...extractConstant(localNode, extraction, dependencies));
    }
    baseEdits.push(...extractConstant(baseNode, extraction, []));
  }
  const rewriteFile = (file: SourceFile, edits: Edit[]): SourceFile | undefined => {
    const orderedEdits = sortEdits(edits);
    return edits.length === 0 ? file : orderedEdits && parse(applyEdits(file.text, orderedEdits, "upstream"));
  };
  const [newBase, newLocal] = [rewriteFile(base, baseEdits), rewriteFile(local, localEdits)];
  return newBase && newLocal ? [newBase, newLocal] : [base, local];
}

function findExtractions(base: SourceFile, upstream: SourceFile): Extraction[] {
  const baseNames = listTopLevelNames(base);
  const identifiers = Map.groupBy(listIdentifiers(upstream, upstream.program), ({ value }) => value);
  return listStatements(upstream).flatMap((statement) => {
    const name = getDeclaredName(statement);
    const [declarator] = getChildList(getChild(statement, "declaration") ?? statement, "declarations");
    const initializer = getChild(declarator, "init");
    if (name === undefined || baseNames.has(name) || !initializer) return [];
    const [reference, ...otherReferences] = (identifiers.get(name) ?? []).filter(({ parent }) => parent !== declarator);
    if (!reference || otherReferences.length > 0) return [];
    const thunk = [getChild(initializer, "callee"), getChildList(initializer, "arguments").at(-1)].find(
      (node) => node?.type === "ArrowFunctionExpression" && getChildList(node, "params").length === 0,
    );
    const body = getChild(thunk, "body");
    return [{ name, statement, reference, value: body && body.type !== "BlockStatement" ? body : initializer }];
  });
}

/** The node of `file` that has the same role as `node` has in its own file. */
function findCounterpart(node: Node, file: SourceFile): Node | undefined {
  return counterparts.getOrInsertComputed(node, () => searchCounterpart(node, file));
}

function searchCounterpart(node: Node, file: SourceFile): Node | undefined {
  const { parent } = node;
  if (!parent) return file.program;
  const owner =
    findCounterpart(parent, file) ??
    (getLabel(parent).endsWith("()") ? findSimilarNode([parent], file.program) : undefined);
  if (!owner) return undefined;
  if (parent.type === "Chain" && getChild(parent, "root") === node) return getChild(owner, "root") ?? owner;
  // The counterpart of `parent` may have been wrapped or replaced.
  const unwrapped = getLabel(owner) === getLabel(parent) ? owner : findSimilarNode([parent], owner);
  if (!unwrapped) return listChildren(node).length > 0 ? findSimilarNode([node], owner) : undefined;
  const container = parent.type === "Chain" ? unwrapped : (getChild(unwrapped, "root") ?? unwrapped);
  return childCounterparts.getOrInsertComputed(parent, () => matchChildren(parent, container)).get(node);
}

function matchChildren(parent: Node, container: Node): Map<Node, Node | undefined> {
  const pairs = Object.entries(parent.slots).flatMap(([slotName, slot]): [Node, Node | undefined][] => {
    if (!Array.isArray(slot)) return [[slot, getChild(container, slotName)]];
    const items = getChildList(container, slotName);
    if (parent.type !== "ObjectExpression")
      return [...matchItems(slot, items, { byPosition: true, mayBeRenamed: () => true })];
    const itemsByKey = Map.groupBy(items, getKey);
    return slot.map((child) => [child, itemsByKey.get(getKey(child))?.[0]]);
  });
  return new Map(pairs);
}

// A method such as `max` stays at the reference, where the constant's type may not have it.
function hasTypeSpecificLink(localNode: Node, baseNode: Node): boolean {
  const baseLinkIds = new Set(getChildList(baseNode.parent, "links").map(({ id }) => id));
  const links = getChildList(localNode.parent, "links");
  return links.some(({ id, value }) => !baseLinkIds.has(id) && !TYPE_INDEPENDENT_METHODS.includes(value));
}

/**
 * The block-scoped constants that `node` depends on, which must move to the top level with it. Returns `undefined` if
 * it depends on a parameter or on a declaration that cannot move.
 */
function listScopedDependencies(node: Node, topLevelNames: ReadonlySet<string | undefined>): Node[] | undefined {
  const bindings = new Map<string, Node | undefined>();
  for (let scope = node.parent; scope?.parent; scope = scope.parent) {
    for (const name of getChildList(scope, "params").flatMap(listReferencedNames))
      bindings.getOrInsert(name, undefined);
    for (const statement of scope.type === "BlockStatement" ? getChildList(scope, "body") : []) {
      const patterns = [statement, ...getChildList(statement, "declarations")].flatMap(
        (each) => getChild(each, "id") ?? [],
      );
      const names = patterns.flatMap(listReferencedNames);
      const canMove =
        statement.value.includes("kind=const") &&
        statement.end <= node.start &&
        !names.some((name) => topLevelNames.has(name));
      for (const name of names) bindings.getOrInsert(name, canMove ? statement : undefined);
    }
  }
  const dependencies = new Set([node]);
  for (const dependency of dependencies) {
    for (const name of listReferencedNames(dependency).filter((each) => bindings.has(each))) {
      const statement = bindings.get(name);
      if (!statement) return undefined;
      dependencies.add(statement);
    }
  }
  return [...dependencies].slice(1).sort((a, b) => a.start - b.start);
}

/** The edits that replace `node` by a reference, and declare the constant in upstream's form with `node` as its value. */
function extractConstant(node: Node, { name, statement, value }: Extraction, scopedDependencies: Node[]): Edit[] {
  const { file } = node;
  const { lineBreak, hasSemicolons } = detectStyle(file);
  const renderUpTo = (end: number): string =>
    restyleRange(statement.file, { start: getStartWithComments(statement), end }, file, "").text;
  const prefix = renderUpTo(value.start);
  const suffix = renderUpTo(statement.end).slice(renderUpTo(value.end).length);
  const expression = reindentRange(file, node, getIndentAt(prefix, prefix.length));
  const movedRanges = scopedDependencies.map((dependency) => ({
    start: getStartWithComments(dependency),
    end: dependency.end + matchAt(TRAILING_COMMENT, file.text, dependency.end).length,
  }));
  const declarations = [
    ...movedRanges.map((range) => reindentRange(file, range, "")),
    prefix + expression + (hasSemicolons ? suffix : suffix.replace(/;$/, "")),
  ].join(lineBreak.repeat(2));
  const removals = movedRanges.map(({ start, end }) => ({
    start,
    end: end + matchAt(/\s*/y, file.text, end).length,
    text: "",
  }));

  const spaceBeforeNode = getWhitespaceBefore(file.text, node.start);
  const spaceAfterNode = matchAt(/\s*,?\s*(?=\))/y, file.text, node.end);
  const isSoleArgument = file.text[node.start - spaceBeforeNode.length - 1] === "(" && spaceAfterNode !== "";
  const reference = isSoleArgument
    ? { start: node.start - spaceBeforeNode.length, end: node.end + spaceAfterNode.length, text: name }
    : { start: node.start, end: node.end, text: name };

  const statements = listStatements(file);
  const referrer = statements.find(({ end }) => end >= node.end) as Node;
  const dependency = findLastDependency([node, ...scopedDependencies], statements, referrer);
  if (!dependency || dependency.start < referrer.start)
    return [
      createInsertion(getStartWithComments(referrer), declarations + lineBreak.repeat(2)),
      reference,
      ...removals,
    ];
  const lineEnd = dependency.end + matchAt(TRAILING_COMMENT, file.text, dependency.end).length;
  return [createInsertion(lineEnd, lineBreak.repeat(2) + declarations), reference, ...removals];
}

// The constant is evaluated when the module loads, so it must follow every declaration that it reads.
function findLastDependency(nodes: Node[], statements: Node[], referrer: Node): Node | undefined {
  const names = new Set(nodes.flatMap(listReferencedNames));
  const declarations = new Map(
    statements.filter((each) => each !== referrer).map((each) => [getDeclaredName(each), each]),
  );
  for (const name of names) {
    const declaration = declarations.get(name);
    for (const other of declaration ? listReferencedNames(declaration) : []) names.add(other);
  }
  return statements.findLast((each) => each !== referrer && names.has(getDeclaredName(each) as string));
}

function reindentRange({ text, templates }: SourceFile, range: Range, indent: string): string {
  const lineStarts = new RegExp(`\\n${getIndentAt(text, range.start)}(?![\\r\\n])`, "g");
  return text
    .slice(range.start, range.end)
    .replace(lineStarts, (match, offset: number) =>
      templates.some(({ start, end }) => start < range.start + offset && range.start + offset < end)
        ? match
        : `\n${indent}`,
    );
}

function listTopLevelNames(file: SourceFile): Set<string | undefined> {
  return new Set([...listImports(file).keys(), ...listStatements(file).map(getDeclaredName)]);
}
