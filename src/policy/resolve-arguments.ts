import type { ToolDefinition } from "../catalog/catalog.ts";
import { declaresArgument, readInputSchema } from "../catalog/input-schema.ts";
import { appendKeys, createPolicyError } from "../config/policy/read-field.ts";
import { type AllowedTypes, getAllowedTypes } from "../json-schema/allowed-types.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { type ArgumentRules, normalizeArgumentName } from "../runtime/policy/argument-rules.ts";
import { getDefinitionName, type Schema } from "../runtime/schema/subschemas.ts";
import type { Applicators } from "../runtime/schema/validate.ts";
import { isSameBoundValue } from "./bound-value.ts";
import type { BoundValue, ToolPolicy } from "./effective-policy.ts";
import { listArguments, type MatchedOverride } from "./match-overrides.ts";
import { resolveConstraint } from "./resolve-constraint.ts";

type ArgumentPolicy = Pick<ToolPolicy, "bind" | "hide" | "constraints" | "rules">;

const NO_ARGUMENT_POLICY: ArgumentPolicy = { bind: {}, hide: [], constraints: {}, rules: undefined };

/** Combines the `bind`, `hide` and `constraints` of `matches`. Each applies only if `tool` has the argument. */
export function resolveArguments(tool: ToolDefinition, matches: MatchedOverride[]): ArgumentPolicy {
  if (matches.length === 0) return NO_ARGUMENT_POLICY;
  // A tool with an open schema may read an argument that it does not declare, so these are rejected for every match.
  const reject = [
    ...new Set(matches.flatMap(({ override }) => [...Object.keys(override.bind ?? {}), ...(override.hide ?? [])])),
  ];
  const bind = resolveBindings(tool, matches);
  const hide = reject.filter((argument) => !Object.hasOwn(bind, argument) && declaresArgument(tool, argument));
  for (const argument of hide) {
    const match = matches.find(({ override }) => override.hide?.includes(argument)) as MatchedOverride;
    const root = readInputSchema(tool);
    if (isRequired(argument, root, root)) {
      const detail = `hides "${argument}", which the tool "${tool.name}" requires. Set its value with "bind".`;
      throw createPolicyError(appendKeys(match.location, "hide"), detail);
    }
  }
  const constraints = new Map<string, Schema[]>();
  for (const { override, location } of matches) {
    for (const [argument, constraint] of Object.entries(override.constraints ?? {})) {
      if (!declaresArgument(tool, argument)) continue;
      const constraintLocation = appendKeys(location, "constraints", argument);
      constraints
        .getOrInsert(argument, [])
        .push(resolveConstraint(constraint, getArgumentTypes(tool, argument), constraintLocation));
    }
  }
  return { bind, hide, constraints: Object.fromEntries(constraints), rules: createRules(tool, reject, constraints) };
}

function resolveBindings(tool: ToolDefinition, matches: MatchedOverride[]): Record<string, BoundValue> {
  const bindings = new Map<string, BoundValue>();
  for (const [{ declaration }, sourceMatches] of Map.groupBy(matches, ({ source }) => source)) {
    const values = new Map(
      sourceMatches.flatMap(({ override, location }) =>
        Object.entries(override.bind ?? {}).map(([argument, value]) => [argument, { value, location }] as const),
      ),
    );
    for (const [argument, { value, location }] of values) {
      if (!declaresArgument(tool, argument)) continue;
      const previous = bindings.get(argument);
      const isJsonText =
        !!declaration && typeof value === "string" && getArgumentTypes(tool, argument)?.has("string") === false;
      const bound = { value, isJsonText, declaration };
      if (previous && !isSameBoundValue(previous, bound)) {
        const detail = `binds "${argument}" of "${tool.name}", which the pinned policy binds to another value. Remove one of them.`;
        throw createPolicyError(appendKeys(location, "bind"), detail);
      }
      bindings.set(argument, previous ?? bound);
    }
  }
  return Object.fromEntries(bindings);
}

function createRules(
  tool: ToolDefinition,
  reject: string[],
  constraints: Map<string, Schema[]>,
): ArgumentRules | undefined {
  const ruleNames = [...reject, ...constraints.keys()];
  if (ruleNames.length === 0) return undefined;
  const protectedNames = new Set([...ruleNames, "__proto__"].map(normalizeArgumentName));
  const allow = listArguments(tool).filter(
    (name) => !ruleNames.includes(name) && protectedNames.has(normalizeArgumentName(name)),
  );
  // A keyword ignores values of other types, so without the pinned type `--no-check` could pass an array for a string.
  const enforcedSchemas = [...constraints].map(([argument, allOf]) => {
    const types = getArgumentTypes(tool, argument);
    return [argument, { ...(types?.size && { type: [...types] }), allOf }];
  });
  return {
    ...(reject.length > 0 && { reject }),
    ...(constraints.size > 0 && { constraints: Object.fromEntries(enforcedSchemas) }),
    ...(allow.length > 0 && { allow: [...new Set(allow)] }),
  };
}

function getArgumentTypes(tool: ToolDefinition, argument: string): AllowedTypes {
  return getAllowedTypes(readInputSchema(tool), argument).value;
}

function isRequired(argument: string, schema: Schema, root: JsonObject, results = new Map<Schema, boolean>()): boolean {
  if (typeof schema === "boolean") return false;
  const { $ref, allOf = [], anyOf, oneOf } = schema as Applicators;
  const isRequiredBy = (member: Schema): boolean =>
    results.getOrInsertComputed(member, () => isRequired(argument, member, root, results));
  return (
    ((schema["required"] ?? []) as string[]).includes(argument) ||
    ($ref !== undefined && isRequiredBy((root["$defs"] as JsonObject)[getDefinitionName($ref)] as Schema)) ||
    allOf.some(isRequiredBy) ||
    [anyOf, oneOf].some((branches) => branches?.every(isRequiredBy))
  );
}
