import type { Catalog, ToolDefinition } from "../catalog/catalog.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import { listPrivateValues, type PrivateValue } from "../config/secrets/catalog-secrets.ts";
import { isJsonObject } from "../runtime/core/json.ts";

const PROSE_KEYS = new Set(["description", "title", "$comment"]);
// A placeholder in one of these would be enforced or sent, so the keyword is omitted and left to the server.
const VALUE_KEYWORDS = new Set(["enum", "const", "default", "pattern"]);
const IDENTIFIER_KEYS = new Set(["name", "required", "type", "format", "$ref", "$schema"]);
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "$defs", "definitions"]);

/**
 * Replaces each credential or variable value that `server` repeats in its catalog by the variable's name, so that it
 * is not stored and its next value is not drift. A tool with a credential in an identifier becomes malformed.
 */
export function redactCatalog<Fetched extends Catalog>(catalog: Fetched, server: ResolvedServer): Fetched {
  const candidates = listPrivateValues(server);
  const catalogText = candidates.length > 0 ? JSON.stringify(catalog) : "";
  const repeated = candidates.filter(({ value }) => containsValue(catalogText, value));
  if (repeated.length === 0) return catalog;
  // A setting that is one of several choices, such as a region, is the server's own text.
  const choices = new Set(listEnumChoices(catalog.tools));
  const values = repeated.filter(({ value, kind }) => kind !== "setting" || !choices.has(value));
  const redactProse = createRedactor(values);
  const redactData = createRedactor(values.filter(({ kind }) => kind !== "word"));

  function redactValue(value: unknown, key: string): unknown {
    if (typeof value === "string")
      return IDENTIFIER_KEYS.has(key) ? value : (PROSE_KEYS.has(key) ? redactProse : redactData)(value);
    if (Array.isArray(value)) return value.map((item) => redactValue(item, key));
    if (!isJsonObject(value) || JSON.isRawJSON(value)) return value;
    const isSchemaMap = SCHEMA_MAPS.has(key);
    return Object.fromEntries(
      Object.entries(value).flatMap(([name, member]) => {
        const redacted = redactValue(member, isSchemaMap ? "" : name);
        const isKeyword = !isSchemaMap && VALUE_KEYWORDS.has(name);
        return isKeyword && JSON.stringify(redacted) !== JSON.stringify(member) ? [] : [[name, redacted]];
      }),
    );
  }

  const secrets = values.filter(({ kind }) => kind === "secret");
  const { tools = [], leaking = [] } = Object.groupBy(redactValue(catalog.tools, "") as ToolDefinition[], (tool) =>
    secrets.some(({ value }) => containsValue(JSON.stringify(tool), value)) ? "leaking" : "tools",
  );
  const malformed = [
    ...(catalog.malformed ?? []),
    ...leaking.map(({ name }) => ({ name, problem: "its name or one of its keys contains a credential" })),
  ];
  return {
    ...catalog,
    tools,
    instructions: catalog.instructions && redactProse(catalog.instructions),
    malformed: malformed.map(({ name, problem }) => ({ name: redactData(name), problem: redactData(problem) })),
  };
}

function containsValue(jsonText: string, value: string): boolean {
  return jsonText.includes(JSON.stringify(value).slice(1, -1));
}

function listEnumChoices(value: unknown, key = ""): unknown[] {
  if (key === "enum" && Array.isArray(value)) return value.length > 1 ? value : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, member]) => listEnumChoices(member, name));
}

// One pass, longest value first, so that a URL is replaced as a whole and not only its password.
function createRedactor(values: PrivateValue[]): (text: string) => string {
  if (values.length === 0) return (text) => text;
  const placeholders = new Map(values.map(({ value, placeholder }) => [value, placeholder]));
  const alternatives = values
    .toSorted((a, b) => b.value.length - a.value.length)
    .map(({ value, kind }) => (kind === "secret" ? RegExp.escape(value) : `(?<!\\w)${RegExp.escape(value)}(?![\\w-])`));
  const pattern = new RegExp(alternatives.join("|"), "g");
  return (text) => text.replace(pattern, (value) => placeholders.get(value) as string);
}
