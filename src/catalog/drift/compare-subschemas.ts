import type { JsonObject } from "../../runtime/core/json.ts";
import { isValidationKeyword, type Schema } from "../../runtime/schema/subschemas.ts";
import { getKeyUnion, getOwnValue } from "./compare-json.ts";
import { type Effect, listMissingValues } from "./compare-keywords.ts";
import { areExclusive, pairBranches, type Resolve } from "./schema-branches.ts";

/**
 * Determines which changes are compatible: widening for `input`, narrowing for `output`, and neither for `invariant`,
 * where the subschema selects between other subschemas.
 */
export type Variance = "input" | "output" | "invariant";

/** The state of comparing one pair of schemas. `keys` is a path relative to that pair. */
export interface Comparison {
  variance: Variance;
  isRoot: boolean;
  resolvers: [before: Resolve, after: Resolve];
  reportChange(keys: string[], effect: Effect, before: unknown, after: unknown): void;
  enqueuePair(keys: string[], before: Schema, after: Schema, variance?: Variance): void;
}

const NEGATED_VARIANCE = { input: "output", output: "input", invariant: "invariant" } as const;
const KEYWORDS_DEFAULTING_TO_TRUE = [
  "items",
  "additionalProperties",
  "propertyNames",
  "unevaluatedItems",
  "unevaluatedProperties",
  "then",
  "else",
];

/** Compares the keywords of two schemas that contain subschemas or property names. */
export function compareSubschemas(a: JsonObject, b: JsonObject, comparison: Comparison): void {
  const { reportChange, enqueuePair, variance } = comparison;
  compareProperties(a, b, comparison);
  compareBranches(a, b, comparison);
  for (const keyword of KEYWORDS_DEFAULTING_TO_TRUE) {
    const [before, after] = [a[keyword], b[keyword]] as (Schema | undefined)[];
    if (before === undefined && after === undefined) continue;
    const [presentSchema, resolve] =
      before === undefined ? [after, comparison.resolvers[1]] : [before, comparison.resolvers[0]];
    const isOpen = JSON.stringify(resolve(presentSchema as Schema)) === "{}";
    // A root without `additionalProperties` is closed, and `unevaluated*` skips the members that an open keyword
    // evaluated.
    const isAbsenceSignificant = (comparison.isRoot && keyword === "additionalProperties") || hasUnevaluated(a, b);
    if (before !== undefined && after !== undefined) enqueuePair([keyword], before, after);
    else if (!isOpen) reportChange([keyword], after === undefined ? "widens" : "narrows", before, after);
    else if (isAbsenceSignificant) reportChange([keyword], after === undefined ? "narrows" : "widens", before, after);
  }
  const containsVariance = "maxContains" in a || "maxContains" in b ? "invariant" : variance;
  for (const [keyword, childVariance] of Object.entries({
    not: NEGATED_VARIANCE[variance],
    if: "invariant" as const,
    contains: containsVariance,
  }))
    compareOptional([keyword], a[keyword], b[keyword], comparison, childVariance);
  for (const name of getKeyUnion(getSubschemaMap(a, "dependentSchemas"), getSubschemaMap(b, "dependentSchemas")))
    compareOptional(["dependentSchemas", name], ...getMemberPair(a, b, "dependentSchemas", name), comparison);
  for (const name of getKeyUnion(getSubschemaMap(a, "dependentRequired"), getSubschemaMap(b, "dependentRequired")))
    compareNames(["dependentRequired", name], ...getMemberPair(a, b, "dependentRequired", name), comparison);
  for (const [keyword, fallbackKeyword] of Object.entries({
    patternProperties: "additionalProperties",
    prefixItems: "items",
  })) {
    for (const key of getKeyUnion(getSubschemaMap(a, keyword), getSubschemaMap(b, keyword))) {
      const [before, after] = getMemberPair(a, b, keyword, key);
      if (before !== undefined && after !== undefined) enqueuePair([keyword, key], before as Schema, after as Schema);
      else if (before === undefined)
        reportChange([keyword, key], getDeclarationEffect(a, fallbackKeyword), before, after);
      else reportChange([keyword, key], invertEffect(getDeclarationEffect(b, fallbackKeyword)), before, after);
    }
  }
}

function compareProperties(a: JsonObject, b: JsonObject, comparison: Comparison): void {
  const [before, after] = [getSubschemaMap(a, "properties"), getSubschemaMap(b, "properties")];
  const [requiredBefore, requiredAfter] = [a, b].map(({ required }) => new Set(required as string[])) as [
    Set<string>,
    Set<string>,
  ];
  for (const name of getKeyUnion(before, after)) {
    const [oldValue, newValue] = getMemberPair(a, b, "properties", name);
    if (oldValue !== undefined && newValue !== undefined)
      comparison.enqueuePair(["properties", name], oldValue as Schema, newValue as Schema);
    // Removing a property breaks code that sends or reads it, even if the schema allows additional properties.
    else if (newValue === undefined) {
      comparison.reportChange(["properties", name], "both", oldValue, newValue);
      if (!requiredAfter.has(name)) requiredBefore.delete(name);
    } else {
      const effect = "patternProperties" in a ? "both" : getDeclarationEffect(a, "additionalProperties");
      // Undeclared arguments are never sent, so declaring one is compatible.
      const isNewArgument = effect === "narrows" && comparison.variance === "input";
      comparison.reportChange(["properties", name], isNewArgument ? "widens" : effect, oldValue, newValue);
    }
  }
  compareNames(["required"], [...requiredBefore], [...requiredAfter], comparison);
}

function compareBranches(a: JsonObject, b: JsonObject, comparison: Comparison): void {
  const { resolvers, reportChange, enqueuePair } = comparison;
  const [oldUnions, newUnions] = [listUnions(a, resolvers[0]), listUnions(b, resolvers[1])];
  // With mutually exclusive branches, `oneOf` is equivalent to `anyOf`.
  const keywords =
    oldUnions.length === 1 && newUnions.length === 1 && oldUnions[0]?.actsAsAnyOf && newUnions[0]?.actsAsAnyOf
      ? []
      : ["anyOf", "oneOf"];
  const keywordPairs = [...keywords, "allOf"].map((keyword) => [keyword, keyword]);
  if (keywords.length === 0) keywordPairs.push([oldUnions[0]?.keyword as string, newUnions[0]?.keyword as string]);

  for (const [oldKeyword, keyword] of keywordPairs as [string, string][]) {
    const [before, after] = [a[oldKeyword], b[keyword]] as (Schema[] | undefined)[];
    if (!before || !after) {
      const effect = after ? "narrows" : "widens";
      if (before || after) reportChange([keyword], hasUnevaluated(a, b) ? "both" : effect, before, after);
      continue;
    }
    // In a `oneOf`, a value becomes invalid if it matches an additional branch.
    const isInvariant =
      keyword === "oneOf" &&
      [...oldUnions, ...newUnions].some((union) => union.keyword === keyword && !union.actsAsAnyOf);
    const additionEffect = isInvariant || hasUnevaluated(a, b) ? "both" : keyword === "allOf" ? "narrows" : "widens";
    const pairs = pairBranches(before, after, resolvers);
    const pairedIndexes = new Set(pairs.values());
    for (const [index, branch] of before.entries())
      if (!pairedIndexes.has(index))
        reportChange([keyword, String(index)], invertEffect(additionEffect), branch, undefined);
    for (const [index, branch] of after.entries()) {
      const oldBranch = before[pairs.get(index) ?? -1];
      if (oldBranch === undefined) reportChange([keyword, String(index)], additionEffect, undefined, branch);
      else enqueuePair([keyword, String(index)], oldBranch, branch, isInvariant ? "invariant" : comparison.variance);
    }
  }
}

function listUnions(schema: JsonObject, resolve: Resolve): { keyword: string; actsAsAnyOf: boolean }[] {
  return ["anyOf", "oneOf"]
    .filter((keyword) => keyword in schema)
    .map((keyword) => ({
      keyword,
      actsAsAnyOf: keyword === "anyOf" || areExclusive(schema[keyword] as Schema[], resolve),
    }));
}

function compareOptional(
  keys: string[],
  before: unknown,
  after: unknown,
  comparison: Comparison,
  variance?: Variance,
): void {
  if (before !== undefined && after !== undefined)
    comparison.enqueuePair(keys, before as Schema, after as Schema, variance);
  else if (before !== after) comparison.reportChange(keys, after === undefined ? "widens" : "narrows", before, after);
}

function compareNames(keys: string[], before: unknown, after: unknown, { reportChange }: Comparison): void {
  const [oldNames, newNames] = [before ?? [], after ?? []] as [string[], string[]];
  const [added, removed] = [listMissingValues(oldNames, newNames), listMissingValues(newNames, oldNames)];
  if (added.length > 0) reportChange(keys, "narrows", undefined, added);
  if (removed.length > 0) reportChange(keys, "widens", removed, undefined);
}

/** The effect of declaring a subschema for a member to which `fallbackKeyword` previously applied. */
function getDeclarationEffect(schema: JsonObject, fallbackKeyword: string): Effect {
  const fallbackSchema = (schema[fallbackKeyword] ??
    schema[fallbackKeyword === "items" ? "unevaluatedItems" : "unevaluatedProperties"]) as Schema;
  if (fallbackSchema === false) return "widens";
  return Object.keys(fallbackSchema ?? {}).some(isValidationKeyword) ? "both" : "narrows";
}

function invertEffect(effect: Effect): Effect {
  return effect === "narrows" ? "widens" : effect === "widens" ? "narrows" : effect;
}

function hasUnevaluated(a: JsonObject, b: JsonObject): boolean {
  return getKeyUnion(a, b).some((keyword) => keyword.startsWith("unevaluated"));
}

function getSubschemaMap(schema: JsonObject, keyword: string): JsonObject {
  return (schema[keyword] ?? {}) as JsonObject;
}

function getMemberPair(a: JsonObject, b: JsonObject, keyword: string, name: string): [unknown, unknown] {
  return [getOwnValue(getSubschemaMap(a, keyword), name), getOwnValue(getSubschemaMap(b, keyword), name)];
}
