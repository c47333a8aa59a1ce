/** Creates a seeded catalog of `size` tools, with nesting, unions and references. No feature was tuned to it. */
export function createSyntheticCatalog(size) {
  let state = size;
  const getRandomIndex = (limit) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % limit;
  };
  const nouns = "order invoice parcel route driver depot refund label stock supplier crate return quote batch".split(
    " ",
  );
  const pickNoun = () => nouns[getRandomIndex(nouns.length)];
  const createSentence = () => `${Array.from({ length: 6 + getRandomIndex(12) }, pickNoun).join(" ")}.`;
  const createObjectSchema = (depth) => {
    const names = Array.from({ length: 2 + getRandomIndex(5) }, (_, index) => `${pickNoun()}_${index}`);
    return {
      type: "object",
      properties: Object.fromEntries(names.map((name) => [name, createPropertySchema(depth)])),
      required: names.slice(0, 1),
    };
  };
  const schemaFactories = [
    () => ({ type: "string", maxLength: 200 }),
    () => ({ type: "integer", minimum: 1, default: 10 }),
    () => ({ anyOf: [{ type: "string", enum: [pickNoun(), "other"] }, { type: "null" }] }),
    () => ({ $ref: "#/$defs/Address" }),
    (depth) => (depth > 0 ? { type: "array", items: createObjectSchema(depth - 1) } : { type: "boolean" }),
  ];
  const createPropertySchema = (depth) => ({
    ...schemaFactories[getRandomIndex(schemaFactories.length)](depth),
    description: createSentence(),
  });
  const Address = {
    type: "object",
    properties: { street: { type: "string" }, zip: { type: "string", pattern: "^\\d{5}$" } },
  };
  return Array.from({ length: size }, (_, index) => ({
    name: `${["get", "list", "create", "cancel"][getRandomIndex(4)]}_${pickNoun()}_${index}`,
    description: createSentence(),
    inputSchema: { ...createObjectSchema(2), $defs: { Address } },
  }));
}
