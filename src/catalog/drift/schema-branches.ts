import { getEnumValues } from "../../json-schema/enum-values.ts";
import { toCanonicalJson } from "../../runtime/core/canonical-json.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { getDefinitionName, isValidationKeyword, mapSubschemas, type Schema } from "../../runtime/schema/subschemas.ts";
import { allowsType, getPossibleTypes, listMissingValues } from "./compare-keywords.ts";

// Checking that branches are mutually exclusive takes quadratic time.
const MAX_EXCLUSIVE_BRANCHES = 200;
// The meaning of these keywords depends on their siblings, so they cannot be merged into another schema.
const SIBLING_DEPENDENT_KEYWORDS = /^(?:additionalProperties|items|unevaluated\w+|then|else|m..Contains)$/;

/** Inlines a schema's `$ref` or single-member `allOf`, without resolving its subschemas. */
export type Resolve = (schema: Schema) => JsonObject | false;

export function createResolver(root: JsonObject): Resolve {
  const definitions = (root["$defs"] ?? {}) as Record<string, Schema>;
  return function resolve(schema): JsonObject | false {
    if (typeof schema === "boolean") return schema && {};
    const { $ref, $defs: _definitions, allOf = [], ...localKeywords } = schema;
    const members = [...($ref === undefined ? [] : [definitions[getDefinitionName($ref)]]), ...(allOf as Schema[])];
    if (members.length === 0) return localKeywords;
    const target = members.length === 1 && resolve(members[0] as Schema);
    return target && canMerge(localKeywords, target)
      ? { ...target, ...localKeywords }
      : { ...localKeywords, allOf: members };
  };
}

function canMerge(localKeywords: JsonObject, target: JsonObject): boolean {
  const validationKeywords = Object.keys(localKeywords).filter(
    (keyword) => isValidationKeyword(keyword) && keyword !== "type",
  );
  const dependsOnSiblings =
    validationKeywords.length > 0 &&
    [...validationKeywords, ...Object.keys(target)].some((key) => SIBLING_DEPENDENT_KEYWORDS.test(key));
  return (
    !dependsOnSiblings &&
    [...validationKeywords, "type"].every(
      (key) => !(key in localKeywords && key in target) || localKeywords[key] === target[key],
    )
  );
}

/** Converts a schema to a union of its types, so that it can be compared with the union in `other`. */
export function convertToUnion(schema: JsonObject, keyword: string, other: JsonObject): JsonObject {
  const isSharedKeyword = ([key]: [string, unknown]): boolean =>
    key in other || (!isValidationKeyword(key) && key !== "format");
  const entries = Object.entries(schema);
  const branchSchema = Object.fromEntries(entries.filter((entry) => !isSharedKeyword(entry)));
  const branches = Array.isArray(branchSchema["type"])
    ? branchSchema["type"].map((type) =>
        type === "null" && !getEnumValues(branchSchema) ? { type } : { ...branchSchema, type },
      )
    : [branchSchema];
  return { ...Object.fromEntries(entries.filter(isSharedKeyword)), [keyword]: branches };
}

/** Maps the index of each branch in `after` to the index of the most similar branch in `before`. */
export function pairBranches(before: Schema[], after: Schema[], resolvers: [Resolve, Resolve]): Map<number, number> {
  const pairs = new Map<number, number>();
  const getTypeFamilies = (schema: JsonObject): string[] =>
    getPossibleTypes(schema).map((type) => (type === "integer" ? "number" : type));
  const signatureFunctions: ((resolved: JsonObject, sourceSchema: Schema) => unknown)[] = [
    (resolved) => sortUnorderedKeywords(resolved),
    (_resolved, sourceSchema) => (isJsonObject(sourceSchema) ? sourceSchema["$ref"] : undefined),
    (resolved) => [
      getTypeFamilies(resolved),
      getEnumValues(resolved),
      Object.fromEntries(getDiscriminators(resolved)),
      listPropertyNames(resolved),
    ],
    (resolved) => [getTypeFamilies(resolved), Object.fromEntries(getDiscriminators(resolved))],
    (resolved) => getTypeFamilies(resolved),
  ];
  for (const getSignature of signatureFunctions) {
    const getSignatureKey = (schema: Schema, resolve: Resolve): string | undefined => {
      const signature = getSignature(resolve(schema) || { enum: [] }, schema);
      return signature === undefined ? undefined : toCanonicalJson(signature);
    };
    const pairedIndexes = new Set(pairs.values());
    const unpairedIndexes = new Map<string | undefined, number[]>();
    for (let index = before.length - 1; index >= 0; index--) {
      const key = pairedIndexes.has(index) ? undefined : getSignatureKey(before[index] as Schema, resolvers[0]);
      if (key !== undefined) unpairedIndexes.get(key)?.push(index) ?? unpairedIndexes.set(key, [index]);
    }
    after.forEach((schema, index) => {
      const beforeIndex = pairs.has(index)
        ? undefined
        : unpairedIndexes.get(getSignatureKey(schema, resolvers[1]))?.pop();
      if (beforeIndex !== undefined) pairs.set(index, beforeIndex);
    });
  }
  return pairs;
}

/** Whether no value can match two branches, which makes `oneOf` equivalent to `anyOf`. Returns `false` if unknown. */
export function areExclusive(branches: Schema[], resolve: Resolve): boolean {
  if (branches.length > MAX_EXCLUSIVE_BRANCHES) return false;
  const resolved = branches.map(resolve).filter((branch) => branch !== false);
  const areDisjoint = (a: unknown[] | undefined, b: unknown[] | undefined): boolean =>
    a !== undefined && b !== undefined && listMissingValues(a, b).length === b.length;
  const areMutuallyExclusive = (a: JsonObject, b: JsonObject): boolean => {
    const [types, otherTypes] = [getPossibleTypes(a), getPossibleTypes(b)];
    const commonTypes = types.filter(
      (type) => allowsType(otherTypes, type) || otherTypes.some((otherType) => allowsType([type], otherType)),
    );
    if (commonTypes.length === 0 || areDisjoint(getEnumValues(a), getEnumValues(b))) return true;
    const required = [a["required"], b["required"]].flat();
    const discriminators = getDiscriminators(b);
    return (
      commonTypes.join() === "object" &&
      [...getDiscriminators(a)].some(
        ([name, values]) => required.includes(name) && areDisjoint(values, discriminators.get(name)),
      )
    );
  };
  return resolved.every((branch, index) =>
    resolved.slice(index + 1).every((other) => areMutuallyExclusive(branch, other)),
  );
}

/** The properties with `enum` or `const`, which discriminate the objects of a union. */
function getDiscriminators({ properties = {} }: JsonObject): Map<string, unknown[]> {
  return new Map(
    Object.entries(properties as Record<string, Schema>).flatMap(([name, schema]) => {
      const values = isJsonObject(schema) && getEnumValues(schema);
      return values ? [[name, values.map(toCanonicalJson).sort()]] : [];
    }),
  );
}

function listPropertyNames({ properties = {} }: JsonObject): string[] {
  return Object.keys(properties as JsonObject).sort();
}

function sortUnorderedKeywords(schema: Schema): Schema {
  if (typeof schema === "boolean") return schema;
  const copy = mapSubschemas(schema, sortUnorderedKeywords);
  for (const keyword of ["type", "enum", "required", "anyOf", "oneOf", "allOf"]) {
    const list = copy[keyword];
    if (!Array.isArray(list)) continue;
    const sorted = list.map((member) => [toCanonicalJson(member), member]).sort(([a], [b]) => (a < b ? -1 : 1));
    copy[keyword] = sorted.map(([, member]) => member);
  }
  return copy;
}
