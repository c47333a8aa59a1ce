import { isJsonObject, type JsonObject } from "../core/json.ts";
import { matchesRegex } from "./match-pattern.ts";
import { getDefinitionName, type Schema } from "./subschemas.ts";
import { findValueIssue } from "./validate-value.ts";

// The libraries that work without `eval` treat `{}` as equal to `[]`, find `toString` in every object and check
// `uniqueItems` in quadratic time. A normalized schema is simple enough to interpret directly.

const MAX_REPORTED_ISSUES = 5;
const MAX_BRANCH_ISSUE_LENGTH = 200;

/** Returns a description of the value's issues, or `undefined` if it is valid. It never modifies the value. */
export type Validate = (value: unknown) => string | undefined;

/** The keywords of a normalized schema that contain subschemas. */
export interface Applicators
  extends Partial<Record<"not" | "if" | "then" | "else" | "items" | "contains" | "propertyNames", Schema>> {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  prefixItems?: Schema[];
  minContains?: number;
  maxContains?: number;
  unevaluatedItems?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  dependentSchemas?: Record<string, Schema>;
  additionalProperties?: Schema;
  unevaluatedProperties?: Schema;
}

/** The state of validating one root value. */
interface ValidationRun {
  definitions: Record<string, Schema>;
  tracksEvaluatedKeys: boolean;
  /** Union branches often refer to one definition. Without this cache, the work multiplies at each level of the value. */
  referenceCache: Map<string, Map<unknown, Evaluation>> | undefined;
}

/** A value and its path from the root value. */
interface Instance {
  run: ValidationRun;
  value: unknown;
  path: string;
}

/** The result of applying one schema to one value. */
interface Evaluation extends Instance {
  issues: string[];
  /** The keys or indexes of the value that a subschema has evaluated. Absent if no keyword depends on them. */
  evaluatedKeys: Set<string | number> | undefined;
  /** Whether a pattern was left to the server. Such a match must not cause a rejection through `not`, `oneOf` or `if`. */
  isUndecided: boolean;
}

/**
 * Creates the validator of a normalized draft 2020-12 schema. `format` is not enforced.
 * With `rejectUndecided`, a pattern that cannot be evaluated is an issue instead of being left to the server.
 */
export function compileValidator(schema: JsonObject, { rejectUndecided = false } = {}): Validate {
  const definitions = (schema["$defs"] ?? {}) as Record<string, Schema>;
  const tracksEvaluatedKeys = JSON.stringify(schema).includes('"unevaluated');
  return (value) => {
    const run: ValidationRun = { definitions, tracksEvaluatedKeys, referenceCache: undefined };
    const { issues, isUndecided } = evaluateSchema(schema, { run, value, path: "" });
    if (rejectUndecided && isUndecided) issues.push("a string is too long to check against its pattern");
    return issues.length === 0 ? undefined : issues.slice(0, MAX_REPORTED_ISSUES).join("; ");
  };
}

function evaluateReference(reference: string, instance: Instance): Evaluation {
  const { run, value, path } = instance;
  run.referenceCache ??= new Map();
  const resultsByValue = run.referenceCache.get(reference) ?? new Map<unknown, Evaluation>();
  run.referenceCache.set(reference, resultsByValue);
  let result = resultsByValue.get(value);
  if (result?.path !== path) result = evaluateSchema(run.definitions[getDefinitionName(reference)] as Schema, instance);
  resultsByValue.set(value, result);
  return result;
}

function evaluateSchema(schema: Schema, { run, value, path }: Instance): Evaluation {
  const evaluatedKeys = run.tracksEvaluatedKeys && typeof value === "object" ? new Set<string | number>() : undefined;
  const result: Evaluation = { run, value, path, issues: [], evaluatedKeys, isUndecided: false };
  const issue = typeof schema === "boolean" ? !schema && "is not allowed" : findValueIssue(schema, value);
  if (issue) addIssue(result, issue);
  if (typeof schema === "boolean") return result;
  const { pattern } = schema;
  if (!issue && typeof value === "string" && typeof pattern === "string") {
    const isMatch = matchesRegex(pattern, value);
    if (isMatch === false) addIssue(result, `must match the pattern ${pattern}`);
    result.isUndecided = isMatch === undefined;
  }
  evaluateInPlaceApplicators(schema, result);
  if (Array.isArray(value)) evaluateItems(schema, value, result);
  else if (isJsonObject(value)) evaluateProperties(schema, value, result);
  return result;
}

function evaluateInPlaceApplicators(schema: Applicators, result: Evaluation): void {
  if (schema.$ref !== undefined) mergeResult(result, evaluateReference(schema.$ref, result));
  for (const member of schema.allOf ?? []) mergeResult(result, evaluateSchema(member, result));
  if (schema.anyOf) evaluateUnion("anyOf", schema.anyOf, result);
  if (schema.oneOf) evaluateUnion("oneOf", schema.oneOf, result);
  const negated = schema.not !== undefined && evaluateSchema(schema.not, result);
  if (negated && isValid(negated)) {
    if (negated.isUndecided) result.isUndecided = true;
    else addIssue(result, `must not match ${JSON.stringify(schema.not)}`);
  }
  if (schema.if === undefined) return;
  const condition = evaluateSchema(schema.if, result);
  if (isValid(condition)) mergeResult(result, condition);
  if (isValid(condition) && condition.isUndecided)
    evaluateUnion("anyOf", [schema.then ?? true, schema.else ?? true], result);
  else mergeResult(result, evaluateSchema((isValid(condition) ? schema.then : schema.else) ?? true, result));
}

function evaluateUnion(keyword: "anyOf" | "oneOf", branches: Schema[], result: Evaluation): void {
  const branchResults = branches.map((branch) => evaluateSchema(branch, result));
  const matches = branchResults.filter(isValid);
  for (const match of matches) mergeResult(result, match);
  if (matches.length === 0) {
    const reasons = branchResults
      .slice(0, MAX_REPORTED_ISSUES)
      .map(({ issues }) => issues[0]?.slice(0, MAX_BRANCH_ISSUE_LENGTH));
    addIssue(result, `does not match any ${keyword} branch (${reasons.join(", or ")})`);
  }
  const matchCount = keyword === "oneOf" ? matches.filter(({ isUndecided }) => !isUndecided).length : 0;
  if (matchCount > 1) addIssue(result, `must match exactly one oneOf branch, but matches ${matchCount}`);
}

function evaluateItems(schema: Applicators, items: unknown[], result: Evaluation): void {
  let matchCount = 0;
  let undecidedCount = 0;
  items.forEach((item, index) => {
    const evaluateItem = (subschema: Schema): Evaluation =>
      evaluateSchema(subschema, { ...result, value: item, path: `${result.path}[${index}]` });
    const contained = schema.contains !== undefined && evaluateItem(schema.contains);
    if (contained && isValid(contained)) {
      matchCount++;
      if (contained.isUndecided) undecidedCount++;
      mergeResult(result, contained, index);
    }
    const subschema =
      schema.prefixItems?.[index] ??
      schema.items ??
      (result.evaluatedKeys?.has(index) ? undefined : schema.unevaluatedItems);
    if (subschema !== undefined) mergeResult(result, evaluateItem(subschema), index);
  });
  if (schema.contains === undefined) return;
  const { minContains = 1, maxContains = Infinity } = schema;
  const violatedBound =
    matchCount < minContains
      ? `at least ${minContains}`
      : matchCount - undecidedCount > maxContains && `at most ${maxContains}`;
  if (violatedBound) addIssue(result, `must have ${violatedBound} items that match ${JSON.stringify(schema.contains)}`);
}

function evaluateProperties(schema: Applicators, object: JsonObject, result: Evaluation): void {
  const { properties = {}, patternProperties, dependentSchemas } = schema;
  const { run } = result;
  const patterns = patternProperties ? Object.entries(patternProperties) : [];
  const keys = Object.keys(object).filter((key) => object[key] !== undefined);
  for (const key of keys)
    if (dependentSchemas && Object.hasOwn(dependentSchemas, key))
      mergeResult(result, evaluateSchema(dependentSchemas[key] as Schema, result));
  for (const key of keys) {
    const path = result.path ? `${result.path}.${key}` : key;
    const subschemas = Object.hasOwn(properties, key) ? [properties[key] as Schema] : [];
    for (const [pattern, subschema] of patterns) {
      const isMatch = matchesRegex(pattern, key);
      if (isMatch !== false) subschemas.push(isMatch ? subschema : true);
      result.isUndecided ||= isMatch === undefined;
    }
    const fallback =
      schema.additionalProperties ?? (result.evaluatedKeys?.has(key) ? undefined : schema.unevaluatedProperties);
    if (subschemas.length === 0 && fallback !== undefined) subschemas.push(fallback);
    for (const subschema of subschemas)
      mergeResult(result, evaluateSchema(subschema, { run, value: object[key], path }), key);
    if (schema.propertyNames !== undefined)
      mergeResult(result, evaluateSchema(schema.propertyNames, { ...result, value: key, path: `the key "${path}"` }));
  }
}

function isValid({ issues }: Evaluation): boolean {
  return issues.length === 0;
}

function addIssue(result: Evaluation, issue: string): void {
  result.issues.push(`${result.path || "the value"} ${issue}`);
}

/** `key` identifies the item or property that `source` evaluated. Without it, `source` evaluated the same value. */
function mergeResult(target: Evaluation, source: Evaluation, key?: string | number): void {
  if (!isValid(source)) target.issues.push(...source.issues.slice(0, MAX_REPORTED_ISSUES));
  target.isUndecided ||= source.isUndecided;
  if (key !== undefined) target.evaluatedKeys?.add(key);
  else if (source.evaluatedKeys)
    for (const evaluatedKey of source.evaluatedKeys) target.evaluatedKeys?.add(evaluatedKey);
}
