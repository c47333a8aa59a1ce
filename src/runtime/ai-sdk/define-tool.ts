import type { JsonObject } from "../core/json.ts";
import { registerInputSchema } from "../instrumentation/vendored-rejections.ts";
import type { Privilege } from "../policy/privilege.ts";

/** The key of the `CallPolicy` in the options that `execute` passes to `callTool`. It survives an object spread. */
export const CALL_POLICY: unique symbol = Symbol.for("mcpin.callPolicy");

/** The policy steps that apply inside `callTool`, after any edit to a tool's `execute`. */
export interface CallPolicy {
  /** An edited `execute` may also call other tools, to which this policy does not apply. */
  toolName: unknown;
  /** Names the server in the event of a call that is never sent. */
  server?: string | undefined;
  privilege?: Privilege | undefined;
  /** Adds the bound values, and rejects if the result violates a constraint. */
  finalizeArguments?(input: JsonObject): Promise<JsonObject>;
}

export interface CallPolicyOptions {
  [CALL_POLICY]?: CallPolicy | undefined;
}

/** A tool's policy from `mcpin.json`. `Removed` is the names of its bound and hidden arguments. */
export interface ToolPolicy<Removed extends string = never> {
  readonly removedArguments: readonly Removed[];
  wrapTool(tool: object): object;
}

/** The members that `tool` accepts besides those of the AI SDK. */
export interface PolicyMembers<Removed extends string> {
  /** The pinned guarantee. A call is rejected with `drift` once the server no longer lists the tool with it. */
  privilege?: Privilege;
  policy?: ToolPolicy<Removed>;
}

interface Definition extends PolicyMembers<string> {
  description?: unknown;
  metadata?: JsonObject;
  execute(input: unknown, options?: CallPolicyOptions): unknown;
}

/** Implements `tool`, whose types depend on the AI SDK version. */
export function defineTool(definition: object): unknown {
  const { privilege, policy, ...tool } = definition as Definition;
  const { description, metadata, execute } = tool;
  // Providers reject a lone surrogate.
  if (typeof description === "string") tool.description = description.toWellFormed();
  const { clientName, toolName } = metadata ?? {};
  const server = typeof clientName === "string" ? clientName : undefined;
  if (privilege || (server && "execute" in definition)) {
    tool.execute = (input, options) =>
      execute.call(tool, input, {
        ...options,
        [CALL_POLICY]: { ...options?.[CALL_POLICY], toolName, server, privilege },
      });
  }
  return registerInputSchema(policy ? policy.wrapTool(tool) : tool);
}
