import { expandBoundValue } from "../policy/bound-value.ts";
import type { ToolPolicy } from "../policy/effective-policy.ts";
import { decodeBigNumbers } from "../runtime/core/big-numbers.ts";
import type { Environment } from "../runtime/core/environment.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import type { Secrets } from "../runtime/core/secrets.ts";
import { applyArgumentRules, createArgumentsError } from "../runtime/policy/argument-rules.ts";
import { validateArguments } from "./validators.ts";

export interface ArgumentBinder {
  /** Adds the bound values to `input`. Rejects with `usage` if it supplies a bound or hidden argument, or violates a constraint. */
  bindArguments(tool: ToolPolicy, input: JsonObject, bindingContext: unknown): Promise<JsonObject>;
  /** The values of the variables that have been read. */
  secrets: Secrets;
}

/** Like a server's other variables, those of a bound value are read once, and only when a call needs them. */
export function createArgumentBinder(env: Environment): ArgumentBinder {
  const secrets: Secrets = new Map();
  const bindingsByTool = new WeakMap<ToolPolicy, JsonObject>();
  const expandBindings = ({ bind }: ToolPolicy): JsonObject =>
    Object.fromEntries(
      Object.entries(bind).map(([argument, bound]) => [argument, expandBoundValue(bound, env, secrets)]),
    );
  return {
    secrets,
    bindArguments: (tool, input, bindingContext) =>
      applyArgumentRules(
        tool.name,
        input,
        tool.rules ?? {},
        bindingsByTool.getOrInsertComputed(tool, expandBindings),
        bindingContext,
      ),
  };
}

/** Throws `invalid_arguments` unless `args` matches upstream's input schema. Undeclared root arguments are rejected. */
export function assertValidArguments({ name, upstream }: ToolPolicy, args: JsonObject, server: string): void {
  const issue = validateArguments(upstream, decodeBigNumbers(args, Number), "closed");
  if (issue) throw createArgumentsError(name, issue, server);
}
