import { type ParseResult, parseSync } from "oxc-parser";
import { findRangesWithin, matchAt, type Range, skipTrivia, startsLine } from "./source-text.ts";

/** A syntax node, without the details that a formatter may change. */
export interface Node extends Range {
  /** An ESTree type, or `String`, `Key`, or a `Chain` of a `root` and its method calls, each a `Link`. */
  type: string;
  /** A leaf's name or value, a link's method, or the operator and flags of any other node. */
  value: string;
  /** Equal for equal code, in all files that were parsed together. */
  id: number;
  /** The range including enclosing parentheses. */
  outer: Range;
  slots: Record<string, Node | Node[]>;
  parent?: Node;
  file: SourceFile;
  /** A shorthand property's value or a method's function, which no other expression can replace. */
  isIrreplaceable?: boolean;
}

export interface Comment extends Range {
  /** The comment's text with normalized whitespace. */
  content: string;
}

export interface SourceFile {
  text: string;
  program: Node;
  /** `leaves`, `templates` and `comments` are sorted by position. */
  leaves: Node[];
  templates: Range[];
  comments: Comment[];
  /** The comments directly before a token, keyed by the token's position. */
  commentsBefore: Map<number, Comment[]>;
}

type EstreeNode = Range & { type: string } & Record<string, unknown>;

const LAYOUT_FIELDS = new Set("type start end raw shorthand method directive hashbang sourceType".split(" "));

/** Creates a parser whose files share node ids. It returns `undefined` for text that is not valid TypeScript. */
export function createParser(): (text: string) => SourceFile | undefined {
  const ids = new Map<string, number>();
  return (text) => {
    const parsed = parseModule(text);
    if (parsed.errors.length > 0) return undefined;
    const comments = parsed.comments.map(({ start, end, value }) => ({
      start,
      end,
      content: value.replace(/[\s*]+/g, " ").trim(),
    }));
    const file = { text, leaves: [], templates: [], comments, commentsBefore: new Map() } as unknown as SourceFile;
    file.program = buildTree(parsed.program as unknown as EstreeNode, file, ids);
    for (const ranges of [file.leaves, file.templates]) ranges.sort((a, b) => a.start - b.start);
    let nextTokenStart = -1;
    for (const comment of comments) {
      if (!startsLine(text, comment.start) && matchAt(/[\t ]*\r?\n/y, text, comment.end)) continue;
      if (nextTokenStart < comment.end) nextTokenStart = skipTrivia(text, comment.end);
      file.commentsBefore.getOrInsert(nextTokenStart, []).push(comment);
    }
    return file;
  };
}

export function isValidSource(text: string): boolean {
  return parseModule(text).errors.length === 0;
}

export function parseModule(text: string): ParseResult {
  return parseSync("file.ts", text, { sourceType: "module" });
}

function buildTree(program: EstreeNode, file: SourceFile, ids: Map<string, number>): Node {
  function createNode(type: string, value: string, { start, end }: Range, slots: Node["slots"] = {}): Node {
    const node: Node = { type, value, id: 0, start, end, outer: { start, end }, slots, file };
    let signature = `${type} ${value.length} ${value}`;
    for (const name in slots) {
      const slot = slots[name] as Node | Node[];
      signature += ` ${name}`;
      for (const child of Array.isArray(slot) ? slot : [slot]) {
        child.parent = node;
        signature += ` ${child.id}`;
      }
    }
    node.id = ids.getOrInsert(signature, ids.size);
    if (["Identifier", "Key", "String", "Literal"].includes(type)) file.leaves.push(node);
    return node;
  }

  function buildNode(raw: EstreeNode): Node {
    const inner = (raw["expression"] ?? raw["typeAnnotation"]) as EstreeNode;
    if (raw.type === "ParenthesizedExpression" || raw.type === "TSParenthesizedType")
      return Object.assign(buildNode(inner), { outer: { start: raw.start, end: raw.end } });
    if (raw.type === "TemplateLiteral") file.templates.push(raw);
    const text = getStringValue(raw);
    if (text !== undefined) return createNode("String", text, raw);
    if (raw.type === "Literal")
      return createNode("Literal", String(raw["value"] ?? raw["raw"]) + typeof raw["value"], raw);
    if (raw.type === "TemplateElement") return createNode(raw.type, (raw["value"] as { raw: string }).raw, raw);
    const callee = raw["callee"] as EstreeNode;
    if (raw.type === "CallExpression" && isMethod(callee)) return buildChain(raw, callee);

    const { value, slots } = readFields(raw);
    if (raw["shorthand"] || raw["method"] || raw.type === "MethodDefinition")
      (slots["value"] as Node).isIrreplaceable = true;
    // The separator of a type's members belongs to the list, as an object's commas do.
    const hasSeparator = /^TS\w+Signature/.test(raw.type) && /[;,]/.test(file.text[raw.end - 1] as string);
    return createNode(raw.type, value, { start: raw.start, end: raw.end - Number(hasSeparator) }, slots);
  }

  function readFields(raw: EstreeNode): Pick<Node, "value" | "slots"> {
    const slots: Node["slots"] = {};
    let value = "";
    for (const name in raw) {
      const field = raw[name];
      if (!field || LAYOUT_FIELDS.has(name) || (name === "expression" && field === true)) continue;
      if (Array.isArray(field)) {
        const items = field.filter((item: EstreeNode | null) => item?.type !== "EmptyStatement");
        if (name !== "decorators" || items.length > 0)
          slots[name] = items.map((item: EstreeNode | null) => (item ? buildNode(item) : createNode("Hole", "", raw)));
      } else if (typeof field !== "object") value += name === "name" ? field : ` ${name}=${field}`;
      else if (["key", "property", "imported"].includes(name) && !raw["computed"])
        slots[name] = createNode(
          "Key",
          String((field as EstreeNode)["name"] ?? (field as EstreeNode)["value"]),
          field as EstreeNode,
        );
      else slots[name] = buildNode(field as EstreeNode);
    }
    return { value, slots };
  }

  function buildChain(call: EstreeNode, callee: EstreeNode): Node {
    const object = buildNode(callee["object"] as EstreeNode);
    const continuesChain = object.type === "Chain" && object.outer.start === object.start;
    const { value, slots } = readFields({ ...call, callee: undefined });
    const range = { start: skipTrivia(file.text, object.outer.end), end: call.end };
    const name = (callee["property"] as EstreeNode)["name"];
    const link = createNode("Link", `${callee["optional"] ? "?" : ""}${name}${value}`, range, slots);
    const root = continuesChain ? (object.slots["root"] as Node) : object;
    return createNode("Chain", "", call, {
      root,
      links: [...(continuesChain ? getChildList(object, "links") : []), link],
    });
  }

  return buildNode(program);
}

function getStringValue(raw: EstreeNode): string | undefined {
  if (raw.type === "Literal") return typeof raw["value"] === "string" ? raw["value"] : undefined;
  const quasis = (raw["quasis"] ?? []) as { value: { cooked: string | null } }[];
  return quasis.length === 1 ? (quasis[0]?.value.cooked ?? undefined) : undefined;
}

// `z.string()` and `z.iso.date()` start a chain. They are not methods of `z`.
function isMethod(callee: EstreeNode): boolean {
  if (callee.type !== "MemberExpression" || callee["computed"]) return false;
  let object = callee;
  while (object.type === "MemberExpression") object = object["object"] as EstreeNode;
  return object["name"] !== "z";
}

export function getChild(node: Node | undefined, name: string): Node | undefined {
  return node?.slots[name] as Node | undefined;
}

export function getChildList(node: Node | undefined, name: string): Node[] {
  return (node?.slots[name] ?? []) as Node[];
}

export function listChildren(node: Node): Node[] {
  return Object.values(node.slots).flat();
}

export function getNodeText({ file, start, end }: Node): string {
  return file.text.slice(start, end);
}

/** The identifiers of variables and types within `range`. */
export function listIdentifiers(file: SourceFile, range: Range): Node[] {
  // A re-export names another module's bindings, not this file's.
  const isReexported = ({ parent }: Node): boolean =>
    parent?.type === "ExportSpecifier" && getChild(parent.parent, "source") !== undefined;
  return findRangesWithin(file.leaves, range).filter((leaf) => leaf.type === "Identifier" && !isReexported(leaf));
}
