// The edits that users make to a tool file. Each applies to any version of the file, so applying the same edits to
// upstream's version gives the expected merge result. Nothing here uses the merge's code.
import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { parseSync } from "oxc-parser";
import { format } from "prettier";
import { getInstalledPath } from "../support/project.ts";

const parseProgram = (text): any => parseSync("tool.ts", text, { preserveParens: false }).program;
const spliceText = (text, start, end, inserted) => text.slice(0, start) + inserted + text.slice(end);
const getPropertyName = ({ key }) => String(key.name ?? key.value);
const findProperty = (object, name) =>
  object?.properties.find((property) => property.key && getPropertyName(property) === name);

function* walkNodes(node) {
  if (typeof node !== "object" || node === null) return;
  if (node.type) yield node;
  for (const child of Object.values(node)) yield* walkNodes(child);
}

function findNode(text, predicate) {
  for (const node of walkNodes(parseProgram(text))) if (predicate(node)) return node;
  return undefined;
}

const findToolCall = (text) => findNode(text, (node) => node.callee?.name === "tool");
const isMethodCall = (node) => node.callee?.type === "MemberExpression" && node.callee.object.name !== "z";
const listLinks = (node) => (isMethodCall(node) ? [node, ...listLinks(node.callee.object)] : []);
const getChainRoot = (node) => (isMethodCall(node) ? getChainRoot(node.callee.object) : node);

/** The input schema's expression, through constants and the thunk that keeps an exported constant tree-shakable. */
function findInputSchema(text) {
  let [schema] = findProperty(findToolCall(text).arguments[0], "inputSchema").value.arguments;
  for (;;) {
    const constant = schema.name && findNode(text, (node) => node.id?.name === schema.name);
    const thunk = schema.callee && [schema.callee, schema.arguments[0]].find((node) => node?.params?.length === 0);
    if (!constant && !thunk) return schema;
    schema = constant?.init ?? thunk.body;
  }
}

/** The form of a tool file that earlier releases generated: the schema inside `toolSchema`, and no `metadata`. */
export function inlineInputSchema(text) {
  const schema = findInputSchema(text);
  const statement = parseProgram(text).body.find(({ end }) => end >= schema.end);
  const [metadata, inputSchema] = ["metadata", "inputSchema"].map((key) =>
    findProperty(findToolCall(text).arguments[0], key),
  );
  const inlined = `inputSchema: toolSchema(${text.slice(schema.start, schema.end)})`;
  return spliceText(spliceText(text, metadata.start, inputSchema.end, inlined), statement.start, statement.end, "");
}

/** Appends a method call, such as `.omit({ force: true })`, to the input schema. */
export function appendSchemaMethod(text, method) {
  const { end } = findInputSchema(text);
  return spliceText(text, end, end, method);
}

function findShape(text) {
  const root = getChainRoot(findInputSchema(text));
  return /[oO]bject$/.test(root.callee?.property?.name) ? root.arguments[0] : undefined;
}

export const listArgumentNames = (text) => findShape(text)?.properties.map(getPropertyName) ?? [];

const createArgumentEdit = (edit) => (text, name) => {
  const property = findProperty(findShape(text), name);
  return property ? edit(text, property, name) : text;
};

export const ARGUMENT_EDITS = {
  reword: createArgumentEdit((text, { value }) => {
    const [existing] = listLinks(value).find(({ callee }) => callee.property.name === "describe")?.arguments ?? [];
    return existing
      ? spliceText(text, existing.start, existing.end, '"local description"')
      : spliceText(text, value.end, value.end, '.describe("local description")');
  }),
  narrow: createArgumentEdit((text, { value }) => {
    const root = getChainRoot(value);
    if (!["string", "number", "int", "array"].includes(root.callee?.property?.name)) return text;
    const [existing] = listLinks(value).find(({ callee }) => callee.property.name === "max")?.arguments ?? [];
    return existing
      ? spliceText(text, existing.start, existing.end, "555")
      : spliceText(text, root.end, root.end, ".max(555)");
  }),
  refine: createArgumentEdit((text, { value }) =>
    spliceText(text, value.end, value.end, '.refine((localValue) => String(localValue) !== "")'),
  ),
  delete: createArgumentEdit((text, { start, end }) =>
    spliceText(text, start, end + text.slice(end).search(/(?<=^\s*,)|(?<=^\s*)}/), ""),
  ),
  // `execute` does not map the new name back, so the merge cannot distinguish this from a deletion and an addition.
  rename: createArgumentEdit((text, { key }, name) =>
    spliceText(text, key.start, key.end, JSON.stringify(`${name}Local`)),
  ),
  comment: createArgumentEdit((text, { start }) => spliceText(text, start, start, "// local comment\n")),
  bind(text, name) {
    const { start, end } = findToolCall(text);
    const bound = `bindArguments(${text.slice(start, end)}, { ${JSON.stringify(name)}: () => "localValue" as never })`;
    return spliceText(text, start, end, bound).replace(/\bcallTool,/, "bindArguments, callTool,");
  },
};

export const FILE_EDITS = {
  describe(text) {
    const [object] = findToolCall(text).arguments;
    const existing = findProperty(object, "description")?.value;
    return existing
      ? spliceText(text, existing.start, existing.end, '"local tool"')
      : spliceText(text, object.start + 1, object.start + 1, 'description: "local tool",');
  },
  approve(text) {
    const { start } = findProperty(findToolCall(text).arguments[0], "toModelOutput");
    return spliceText(text, start, start, "needsApproval: true,\n    ");
  },
  log(text) {
    const execute = findProperty(findToolCall(text).arguments[0], "execute").value;
    const call = text.slice(execute.body.start, execute.body.end);
    const replacement = `async (input, options) => {\n  audit(input); // local note\n  const result = await ${call};\n  return result;\n}`;
    return spliceText(text, execute.start, execute.end, replacement).replace(
      /^import /m,
      'import { audit } from "../audit.js";\nimport ',
    );
  },
  block(text) {
    const { body } = parseProgram(text).body.at(-1).declaration.declarations[0].init;
    return spliceText(
      text,
      body.start,
      body.end,
      `{\n  const result = ${text.slice(body.start, body.end)};\n  return result;\n}`,
    );
  },
  extract(text) {
    const { start, end } = findInputSchema(text);
    const position = parseProgram(text).body.find((statement) => statement.end >= end).start;
    return spliceText(
      spliceText(text, start, end, "localInput"),
      position,
      position,
      `export const localInput = ${text.slice(start, end)};\n\n`,
    );
  },
};

/** Removes unreferenced imports and constants, as an editor's "remove unused code" action does. */
export function removeUnused(text) {
  const program = parseProgram(text);
  const keys = new Set([...walkNodes(program)].flatMap((node) => [node.key, node.property, node.imported]));
  const uses = [...walkNodes(program)].filter((node) => node.type === "Identifier" && !keys.has(node));
  const isUnused = (owner, { name }) =>
    !uses.some((use) => use.name === name && (use.start < owner.start || use.start >= owner.end));
  for (const statement of program.body) {
    const { start, end, specifiers = [], declarations } = statement;
    const unused = statement.source ? specifiers.filter(({ local }) => isUnused(statement, local)) : [];
    if (
      declarations ? isUnused(statement, declarations[0].id) : unused.length > 0 && unused.length === specifiers.length
    )
      return removeUnused(spliceText(text, start, end, ""));
    if (unused.length > 0)
      return removeUnused(spliceText(text, unused[0].start, unused[0].end + Number(text[unused[0].end] === ","), ""));
  }
  return text;
}

const BIOME_FLAGS =
  "--linter-enabled=false --javascript-formatter-quote-style=single --semicolons=as-needed --trailing-commas=none";
const createPrettierFormatter = (options) => (text) => format(text, { parser: "typescript", ...options });

export const FORMATTERS = {
  none: (text) => text,
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  narrow: createPrettierFormatter({
    printWidth: 50,
    singleQuote: true,
    semi: false,
    arrowParens: "avoid",
    trailingComma: "none",
  }),
  wide: createPrettierFormatter({
    printWidth: 400,
    tabWidth: 4,
    objectWrap: "collapse",
    bracketSpacing: false,
    quoteProps: "consistent",
  }),
  windows: createPrettierFormatter({ useTabs: true, endOfLine: "crlf" }),
  // Biome also sorts the imports.
  biome: (text) =>
    execFileSync(
      process.execPath,
      [
        getInstalledPath("@biomejs/biome/bin/biome"),
        "check",
        "--write",
        "--stdin-file-path=tool.ts",
        ...BIOME_FLAGS.split(" "),
      ],
      {
        input: text,
        encoding: "utf8",
        cwd: tmpdir(),
        stdio: "pipe",
      },
    ),
};

/**
 * A canonical form of a file's code, independent of layout and of the order of imports, declarations, keys and methods.
 */
export function getCanonicalCode(text) {
  const serializeSorted = (items) => items.map(serializeNode).sort();
  function serializeNode(node) {
    if (Array.isArray(node)) return `[${node.map(serializeNode)}]`;
    if (typeof node !== "object" || node === null) return JSON.stringify(node);
    if (node.type === "Identifier") return node.name + (node.typeAnnotation ? serializeNode(node.typeAnnotation) : "");
    if (node.type === "Literal") return node.regex ? node.raw : JSON.stringify(node.value);
    if (node.quasis?.length === 1) return JSON.stringify(node.quasis[0].value.cooked);
    if (node.key)
      return `${getPropertyName(node)}${node.optional ? "?" : ""}: ${serializeNode(node.value ?? node.typeAnnotation)}`;
    if (node.properties ?? node.members) return `{\n${serializeSorted(node.properties ?? node.members).join("\n")}\n}`;
    if (node.type === "ImportDeclaration") return `${serializeSorted(node.specifiers)} from ${node.source.value}`;
    if (isMethodCall(node)) {
      const links = listLinks(node).map((link) => `.${link.callee.property.name}${serializeNode(link.arguments)}`);
      return serializeNode(getChainRoot(node)) + links.sort().join("");
    }
    const { start: _start, end: _end, type: _type, ...fields } = node;
    return `(${Object.values(fields).filter(Boolean).map(serializeNode).join(" ")})`;
  }
  return serializeSorted(parseProgram(text).body).join("\n");
}
