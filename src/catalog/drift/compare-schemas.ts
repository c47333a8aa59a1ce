import type { JsonObject } from "../../runtime/core/json.ts";
import type { Schema } from "../../runtime/schema/subschemas.ts";
import { type Change, type ChangeClass, createFieldChange } from "./change.ts";
import { compareKeywords, type Effect } from "./compare-keywords.ts";
import { type Comparison, compareSubschemas, type Variance } from "./compare-subschemas.ts";
import { convertToUnion, createResolver, type Resolve } from "./schema-branches.ts";

interface SchemaPair {
  before: Schema;
  after: Schema;
  path: string[];
  variance: Variance;
}

/** Compares two normalized schemas. A change in a shared definition is reported once, at its first reference. */
export function compareSchemas(
  field: "inputSchema" | "outputSchema",
  pinned: JsonObject,
  upstream: JsonObject,
): Change[] {
  const resolvers: [Resolve, Resolve] = [createResolver(pinned), createResolver(upstream)];
  const changes: Change[] = [];
  // Narrowing an input schema is breaking, and so is widening an output schema.
  const pairs: SchemaPair[] = [
    { before: pinned, after: upstream, path: [field], variance: field === "inputSchema" ? "input" : "output" },
  ];
  const visitedPairs = new Map<Schema, Map<Schema, Set<Variance>>>();

  // Comparing a pair enqueues its subschemas. Each pair is visited once, so cyclic and repeated references cost no
  // extra time.
  for (const { before, after, path, variance } of pairs) {
    if (typeof before === "object" && typeof after === "object") {
      const variancesByAfter = visitedPairs.get(before) ?? new Map<Schema, Set<Variance>>();
      const variances = variancesByAfter.get(after) ?? new Set();
      if (variances.has(variance)) continue;
      visitedPairs.set(before, variancesByAfter.set(after, variances.add(variance)));
    }
    const comparison: Comparison = {
      variance,
      resolvers,
      isRoot: path.length === 1,
      reportChange: (keys, effect, oldValue, newValue) =>
        changes.push(createFieldChange([...path, ...keys], classifyEffect(effect, variance), oldValue, newValue)),
      enqueuePair: (keys, oldValue, newValue, childVariance = variance) =>
        pairs.push({ before: oldValue, after: newValue, path: [...path, ...keys], variance: childVariance }),
    };
    comparePair(resolvers[0](before), resolvers[1](after), comparison);
  }
  return changes;
}

function comparePair(before: JsonObject | false, after: JsonObject | false, comparison: Comparison): void {
  if (!before || !after) {
    const toReportedSchema = (schema: JsonObject | false): Schema =>
      schema && (Object.keys(schema).length === 0 || schema);
    if (before !== after)
      comparison.reportChange([], after ? "widens" : "narrows", toReportedSchema(before), toReportedSchema(after));
    return;
  }
  const [unionBefore, unionAfter] = [findUnionKeyword(before), findUnionKeyword(after)];
  const a = unionAfter && !unionBefore ? convertToUnion(before, unionAfter, after) : before;
  const b = unionBefore && !unionAfter ? convertToUnion(after, unionBefore, before) : after;
  for (const [keyword, effect, oldValue, newValue] of compareKeywords(a, b))
    comparison.reportChange([keyword], effect, oldValue, newValue);
  compareSubschemas(a, b, comparison);
}

function findUnionKeyword(schema: JsonObject): string | undefined {
  return ["anyOf", "oneOf"].find((keyword) => keyword in schema);
}

function classifyEffect(effect: Effect, variance: Variance): ChangeClass {
  if (effect === "text") return "prompt";
  const compatibleEffect = { input: "widens", output: "narrows", invariant: "neither" }[variance];
  return effect === compatibleEffect || effect === "neither" ? "additive" : "breaking";
}
