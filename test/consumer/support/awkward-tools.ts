const text = { type: "string" };
const createTool = (name, properties, keywords = {}, fields = {}) => ({
  name,
  description: `The ${name} tool`,
  inputSchema: { type: "object", properties, ...keywords },
  ...fields,
});

/** Tool definitions whose literal translation to TypeScript would violate a lint rule. */
export const AWKWARD_TOOLS = [
  createTool("no_arguments", {}, {}, { outputSchema: { type: "object" } }),
  createTool("patterns", {
    uselessEscape: { ...text, pattern: "^[\\w\\.\\-]+\\:\\/$" },
    controlCharacter: { ...text, pattern: "^[^\\x00-\\x1f]*$" },
    adjacentSpaces: { ...text, pattern: "^a   b$" },
    emptyClass: { ...text, pattern: "^[^]*[]?$" },
    combiningCharacter: { ...text, pattern: "^[a\u0301👍]$" },
    forwardReference: { ...text, pattern: "^\\1(a)$" },
    namedGroup: { ...text, pattern: "^(?<letter>[a-z])\\k<letter>$" },
  }),
  createTool("numbers", {
    int64: { type: "integer", minimum: -(2 ** 63), maximum: 2 ** 63 },
    double: { type: "number", maximum: Number.MAX_VALUE, multipleOf: 0.01 },
  }),
  createTool("strings", {
    placeholder: { ...text, description: "Expands ${HOME}, `code` and \\d", default: "${HOME}" },
    whitespace: { ...text, description: "No-break\u00a0space, zero\u200bwidth and line\u2028separator" },
    values: { enum: ["${a}", 1, null, true, { key: [] }] },
  }),
  // biome-ignore lint/suspicious/noThenProperty: a server may name an argument `then`.
  createTool("property-names", { then: text, constructor: text, "kebab-case": text, $filter: text, 1: text }),
  createTool("conditional", {
    value: JSON.parse('{"type":"object","if":{"required":["a"]},"then":{"required":["b"]},"else":false}'),
    unique: { type: "array", items: {}, uniqueItems: true },
    tuple: { type: "array", prefixItems: [text, true], items: false },
    empty: { type: "object", properties: {}, additionalProperties: false },
    keyed: { type: "object", patternProperties: { "^x-": text }, unevaluatedProperties: false },
    impossible: false,
    negated: { not: text },
    redundantUnion: { anyOf: [text, { const: "a" }, {}, { type: "null" }] },
    intersection: { allOf: [{ type: "object" }, { type: "object", properties: { a: text } }] },
  }),
  createTool(
    "recursive",
    { tree: { $ref: "#/$defs/Node" }, json: { $ref: "#/$defs/Object" } },
    {
      $defs: {
        Node: { type: "object", properties: { children: { type: "array", items: { $ref: "#/$defs/Node" } } } },
        Object: { anyOf: [text, {}, { type: "object", additionalProperties: { $ref: "#/$defs/Object" } }] },
        Unused: text,
      },
    },
  ),
  createTool("root_union", { a: text, b: text }, { oneOf: [{ required: ["a"] }, { required: ["b"] }] }),
  createTool("delete", { id: text }, {}, { annotations: { destructiveHint: true, title: "Delete ${id}" } }),
];
