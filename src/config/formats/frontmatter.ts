import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import { createSyntaxError, IRREGULAR_WHITESPACE } from "./syntax-error.ts";

// A top-level field that declares no server and ends on its line.
const ONE_LINE_FIELD = /^(?!mcp)([\w-]+):[ \t]+(\S.*)$(?!\n[ \t]+[^\s#])/gim;

/** The YAML at the top of a SKILL.md, padded with blank lines to keep line numbers, or `undefined` if there is none. */
export function findFrontmatter(markdown: string, path: string): string | undefined {
  const text = markdown.replace(/\r\n?/g, "\n");
  const openingDelimiter = /^\s*---[ \t]*\n/.exec(text)?.[0];
  if (openingDelimiter === undefined) return undefined;
  const body = text.slice(openingDelimiter.length);
  const end = body.search(/^(?:---|\.\.\.)[ \t]*$/m);
  if (end === -1)
    throw new McpinError(
      "invalid_config",
      `${path}:1 opens frontmatter that is not terminated. Add a closing --- line.`,
      { path },
    );
  return openingDelimiter.replace("---", "") + body.slice(0, end);
}

/** Parses frontmatter. Every scalar is a string, so that `01234` and `1.10` keep their digits. */
export function parseFrontmatter(source: string, path: string): JsonObject {
  const { isScalar, parseDocument, visit }: typeof Yaml = createRequire(import.meta.url)("yaml");
  const parseYaml = (text: string): Yaml.Document =>
    parseDocument(text, { schema: "failsafe", customTags: ["null"], merge: true, logLevel: "error" });
  let document = parseYaml(source);
  // Agents accept values that are invalid YAML, so many skills have them: `description: Use when: x`, `argument-hint: [a] [b]`.
  const quoteIfInvalid = (line: string, key: string, value: string): string =>
    parseYaml(line).errors.length > 0 ? `${key}: ${JSON.stringify(value)}` : line;
  const text = document.errors.length > 0 ? source.replace(ONE_LINE_FIELD, quoteIfInvalid) : source;
  if (text !== source) document = parseYaml(text);
  const [yamlError] = [...document.errors, ...document.warnings];
  if (yamlError) {
    // The parser's own message may quote a secret.
    const detail = yamlError.code.toLowerCase().replaceAll("_", " ");
    throw createSyntaxError(
      "YAML",
      { path, text, line: yamlError.linePos?.[0].line ?? 1, detail },
      "Indent with spaces, and put quotes around a value that contains a colon or starts with a symbol.",
    );
  }
  // YAML parses non-ASCII indentation as part of the key, so the field would be silently ignored.
  visit(document, {
    Pair(_index, { key }) {
      if (!isScalar(key) || key.type !== "PLAIN" || !IRREGULAR_WHITESPACE.test(String(key.value).charAt(0))) return;
      const line = text.slice(0, key.range?.[0]).split("\n").length;
      throw createSyntaxError("YAML", { path, text, line, detail: "invalid indentation" });
    },
  });
  const value: unknown = document.toJS() ?? {};
  if (isJsonObject(value)) return value;
  throw new McpinError("invalid_config", `The frontmatter of ${path} must be a YAML mapping.`, { path });
}
