// A test oracle for generated schemas. It shares no code with the generator.
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";

const AJV_OPTIONS = {
  strict: false,
  validateFormats: false,
  validateSchema: false,
  ownProperties: true,
  addUsedSchema: false,
};
const ajvs = { draft7: new Ajv(AJV_OPTIONS), draft2020: new Ajv2020(AJV_OPTIONS) };

export const compileWithAjv = (schema) =>
  (/draft-0/.test(schema.$schema) ? ajvs.draft7 : ajvs.draft2020).compile(schema);

/** Closes the root to undeclared keys, as validation does. */
export const closeRootSchema = (schema) =>
  Object.keys(schema.properties ?? {}).length > 0 && !("additionalProperties" in schema)
    ? { ...schema, additionalProperties: false }
    : schema;

/** A seeded generator of numbers in [0, 1). */
export function createSeededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const resolvePointer = (root, reference) =>
  reference
    .split("/")
    .slice(1)
    .reduce((node, key) => node[key], root);
const ARBITRARY_VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  7,
  "",
  "a",
  "ab",
  "😀😀",
  "x".repeat(300),
  [],
  [1],
  ["a", "a"],
  {},
  { a: 1 },
];

/** Samples a value for a schema, with violations at `errorRate`. Samples lie on a bound or are off by one. */
export function sampleValue(root, random, errorRate, schema = root, depth = 0) {
  const pickItem = (items) => items[Math.floor(random() * items.length)];
  const shouldInjectError = () => random() < errorRate;
  const sampleSubschema = (subschema) => sampleValue(root, random, errorRate, subschema ?? true, depth + 1);
  if (typeof schema === "boolean" || depth > 12 || (depth > 0 && shouldInjectError()))
    return pickItem(ARBITRARY_VALUES);
  if (schema.$ref) return sampleSubschema(resolvePointer(root, schema.$ref));
  if ("const" in schema) return schema.const;
  if (schema.enum) return pickItem(schema.enum) ?? null;
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (branches && !schema.properties) return sampleSubschema(pickItem(branches));
  const sampleBoundary = (lowerBound, upperBound, defaultValue) =>
    pickItem([
      lowerBound ?? Math.min(defaultValue, upperBound ?? defaultValue),
      upperBound ?? Math.max(defaultValue, lowerBound ?? defaultValue),
    ]) + (shouldInjectError() ? pickItem([-1, 1]) : 0);
  const sampleSize = (lowerBound, upperBound, defaultValue) =>
    Math.max(0, Math.min(400, sampleBoundary(lowerBound, upperBound, defaultValue)));
  const type = pickItem([schema.type ?? (schema.properties ? "object" : "any")].flat());
  if (type === "string") return pickItem(["a", "1", "😀"]).repeat(sampleSize(schema.minLength, schema.maxLength, 2));
  if (type === "number" || type === "integer") {
    const value =
      sampleBoundary(schema.minimum ?? schema.exclusiveMinimum, schema.maximum ?? schema.exclusiveMaximum, 4) +
      (shouldInjectError() ? 0.5 : 0);
    return Math.abs(value) > 2 ** 40 ? 12 : value;
  }
  if (type === "array") {
    return Array.from(
      { length: Math.min(6, sampleSize(schema.minItems, schema.maxItems, depth > 6 ? 0 : 2)) },
      (_, index) => sampleSubschema(schema.prefixItems?.[index] ?? schema.items),
    );
  }
  if (type !== "object")
    return type === "boolean" ? random() < 0.5 : type === "null" ? null : pickItem(ARBITRARY_VALUES);
  const shouldInclude = (name) =>
    schema.required?.includes(name) ? !shouldInjectError() : random() < (depth > 6 ? 0.1 : 0.6);
  const entries = Object.entries(schema.properties ?? {}).flatMap(([name, property]) =>
    shouldInclude(name) ? [[name, sampleSubschema(property)]] : [],
  );
  const hasExtra = shouldInjectError() || (depth > 0 && schema.additionalProperties !== false && random() < 0.3);
  return Object.fromEntries(
    hasExtra ? [...entries, ["extra_key", sampleSubschema(schema.additionalProperties)]] : entries,
  );
}

/** The properties, descriptions and constraints of `original` that are missing from `shown`. */
export function findMissingFacts(original, shown) {
  const shownFacts = collectFacts(shown);
  return [...collectFacts(original)].filter((fact) => !shownFacts.has(fact));
}

function collectFacts(root) {
  const facts = new Set<string>();
  function visitSchema(schema, path, references) {
    if (typeof schema === "boolean") return;
    const addFact = (keyword, value) => facts.add(`${path} ${keyword} ${JSON.stringify(value)}`);
    for (const [keyword, value] of Object.entries<any>(schema)) {
      if (["$schema", "$defs", "definitions"].includes(keyword) || Math.abs(value) === Number.MAX_SAFE_INTEGER)
        continue;
      if (keyword === "$ref") {
        if (!references.includes(value)) visitSchema(resolvePointer(root, value), path, [...references, value]);
      } else if (["anyOf", "oneOf", "allOf"].includes(keyword)) {
        if (keyword === "oneOf" && value.length > 1) addFact(keyword, value.length);
        for (const branch of value) visitSchema(branch, path, references);
      } else if (keyword === "properties") {
        for (const [name, property] of Object.entries(value)) {
          addFact("property", name);
          visitSchema(property, `${path}.${name}`, references);
        }
      } else if (["items", "additionalProperties", "propertyNames"].includes(keyword) && value !== false) {
        if (keyword !== "propertyNames" || Object.keys(value).length > 1)
          visitSchema(value, `${path}/${keyword}`, references);
      } else if (["type", "required", "enum"].includes(keyword)) {
        for (const item of [value].flat()) addFact(keyword, item);
      } else addFact(keyword === "const" ? "enum" : keyword, value);
    }
  }
  visitSchema(root, "", []);
  return facts;
}
