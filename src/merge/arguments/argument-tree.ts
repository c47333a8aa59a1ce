import { getCalleeName, getKey, isZodSchema } from "../similarity.ts";
import { findRangesWithin } from "../source-text.ts";
import { getChild, getChildList, listChildren, listIdentifiers, type Node, type SourceFile } from "../syntax-tree.ts";

const OBJECT_CONSTRUCTORS = ["z.object", "z.strictObject", "z.looseObject"];
const OPTIONAL_METHODS = ["optional", "nullish", "default", "prefault"];
const MASK_METHODS = ["omit", "pick", "partial", "required"];
const EXTEND_METHODS = ["extend", "safeExtend"];
const SHAPE_METHODS = [...EXTEND_METHODS, "pick", "merge", "and", "or"];
const CALLBACK_METHODS = ["refine", "superRefine", "check", "transform"];
const SUBSCHEMA_KEYWORDS = ["items", "prefixItems", "allOf", "anyOf", "oneOf", "then", "else", "additionalProperties"];

/** One argument of a tool, or the root of a schema. Union branches and array items share their parent's node. */
export interface Argument {
  /** The properties that declare it, one for each union branch. */
  properties: Node[];
  /** The nodes that make it required: a schema without `.optional()`, or an entry of a `required` keyword. */
  requirements: Node[];
  children: Map<string, Argument>;
  /** The object schemas that declare `children`. */
  objects: Node[];
  /** Whether an object schema rejects undeclared keys. */
  isClosed: boolean;
  /** Whether some of its keys come from code that is not read, such as an imported shape. */
  hasUnreadableKeys: boolean;
  /** The identifiers of the generated definitions that its schema references. */
  definitionReferences: Node[];
  /** The method calls on its schema, such as `.omit(…)`. */
  links: Node[];
}

export interface ArgumentTree {
  root: Argument;
  /** A definition has its own tree, so that shared and recursive definitions are read once. */
  definitions: Map<string, Argument>;
}

/** The arguments that a tool file's `inputSchema` declares in Zod or JSON Schema, or `undefined` for any other file. */
export function readArgumentTree(
  file: SourceFile,
  generatedNames: ReadonlySet<string | undefined>,
): ArgumentTree | undefined {
  const key = file.leaves.find(isInputSchemaKey);
  if (!key) return undefined;
  const declarators = listIdentifiers(file, file.program).filter((leaf) => getChild(leaf.parent, "id") === leaf);
  const constants = new Map(declarators.map(({ value, parent }) => [value, getChild(parent, "init")]));
  const tree = { root: createArgument(), definitions: new Map<string, Argument>() };
  const activeConstants = new Set<string>();
  const rootConstants = new Set<string>();

  function readSchema(node: Node | undefined, argument: Argument): void {
    if (!node) return;
    if (node.type === "Identifier") readReference(node, argument);
    else if (node.type === "Chain") {
      argument.links.push(...getChildList(node, "links"));
      argument.hasUnreadableKeys ||= getChildList(node, "links").some(hasUnreadableArgument);
      readSchema(getChild(node, "root"), argument);
    } else if (OBJECT_CONSTRUCTORS.includes(getCalleeName(node))) {
      argument.objects.push(node);
      argument.isClosed ||= getCalleeName(node) === "z.strictObject";
      readProperties(getChildList(node, "arguments")[0], argument, true);
    } else if (node.type === "ObjectExpression") readKeywords(node, argument);
    else for (const child of listChildren(node)) readSchema(child, argument);
  }

  function readReference(identifier: Node, argument: Argument): void {
    const name = identifier.value;
    if (argument === tree.root) {
      if (rootConstants.has(name)) return;
      rootConstants.add(name);
      readSchema(constants.get(name), argument);
    } else if (generatedNames.has(name)) {
      argument.definitionReferences.push(identifier);
      if (tree.definitions.has(name)) return;
      readSchema(constants.get(name), tree.definitions.getOrInsertComputed(name, createArgument));
    } else readConstant(name, (initializer) => readSchema(initializer, argument));
  }

  function readConstant(name: string, readInitializer: (initializer: Node | undefined) => void): void {
    if (activeConstants.has(name)) return;
    activeConstants.add(name);
    readInitializer(constants.get(name));
    activeConstants.delete(name);
  }

  function readProperties(object: Node | undefined, parent: Argument, isZodShape: boolean): void {
    if (object?.type === "Identifier")
      readConstant(object.value, (initializer) => readProperties(initializer, parent, isZodShape));
    else if (object?.type === "TSAsExpression" || object?.type === "TSSatisfiesExpression")
      readProperties(getChild(object, "expression"), parent, isZodShape);
    else parent.hasUnreadableKeys ||= object?.type !== "ObjectExpression";
    for (const property of getChildList(object, "properties")) {
      const value = getChild(property, "value");
      if (!value) {
        readProperties(getChild(property, "argument"), parent, isZodShape);
        continue;
      }
      const argument = parent.children.getOrInsertComputed(getKey(property) as string, createArgument);
      const isOptional = getChildList(value, "links").some((link) => OPTIONAL_METHODS.includes(link.value));
      argument.properties.push(property);
      if (isZodShape && !isOptional) argument.requirements.push(value);
      readSchema(value, argument);
    }
  }

  function readKeywords(schema: Node, argument: Argument): void {
    for (const property of getChildList(schema, "properties")) {
      const [keyword = "", value] = [getKey(property), getChild(property, "value")];
      if (!value) continue;
      if (keyword === "properties") {
        argument.objects.push(schema);
        readProperties(value, argument, false);
      } else if (keyword === "required" || keyword === "dependentRequired") {
        for (const name of findRangesWithin(file.leaves, value).filter(({ type }) => type === "String"))
          argument.children.getOrInsertComputed(name.value, createArgument).requirements.push(name);
      } else if (SUBSCHEMA_KEYWORDS.includes(keyword)) readSchema(value, argument);
      argument.isClosed ||= keyword === "additionalProperties" && file.text.startsWith("false", value.start);
    }
  }

  readSchema(getChild(key.parent, "value"), tree.root);
  return tree;
}

/** What the methods on an object's schema do to one of its keys. */
export interface KeyRestrictions {
  /** `.omit` lists the key, or `.pick` does not. */
  isExcluded: boolean;
  /** `.extend` declares the key. */
  isOverridden: boolean;
  /** The properties of masks and extensions that name the key. */
  entries: Node[];
  /** A callback such as that of `.refine` reads the key. */
  isRead: boolean;
}

export function findKeyRestrictions({ links }: Argument, key: string): KeyRestrictions {
  const findEntries = (link: Node): Node[] => listLinkProperties(link).filter((entry) => getKey(entry) === key);
  const filterLinks = (methods: string[]): Node[] => links.filter(({ value }) => methods.includes(value));
  return {
    isExcluded: filterLinks(["omit", "pick"]).some((link) => findEntries(link).length > 0 === (link.value === "omit")),
    isOverridden: filterLinks(EXTEND_METHODS).flatMap(findEntries).length > 0,
    entries: filterLinks([...MASK_METHODS, ...EXTEND_METHODS]).flatMap(findEntries),
    isRead: filterLinks(CALLBACK_METHODS).some((link) =>
      findRangesWithin(link.file.leaves, link).some(({ type, value }) => type === "Key" && value === key),
    ),
  };
}

/** The properties that `.extend` adds to an object's schema. */
export function listExtensionProperties({ links }: Argument): Node[] {
  return links.filter(({ value }) => EXTEND_METHODS.includes(value)).flatMap(listLinkProperties);
}

export function createArgument(): Argument {
  return {
    properties: [],
    requirements: [],
    children: new Map(),
    objects: [],
    isClosed: false,
    hasUnreadableKeys: false,
    definitionReferences: [],
    links: [],
  };
}

function hasUnreadableArgument(link: Node): boolean {
  const [shape] = getChildList(link, "arguments");
  const isLiteral = shape?.type === "ObjectExpression" && listLinkProperties(link).every((entry) => getKey(entry));
  return SHAPE_METHODS.includes(link.value) && !isLiteral;
}

function listLinkProperties(link: Node): Node[] {
  return getChildList(getChildList(link, "arguments")[0], "properties");
}

// A tool's own arguments may also be named `inputSchema`, so the key must be beside the tool's `execute`.
function isInputSchemaKey({ type, value, parent }: Node): boolean {
  if (type !== "Key" || value !== "inputSchema" || parent?.type !== "Property") return false;
  const execute = getChildList(parent.parent, "properties").find((property) => getKey(property) === "execute");
  const implementation = getChild(execute, "value");
  return implementation !== undefined && !isZodSchema(implementation) && implementation.type !== "ObjectExpression";
}
