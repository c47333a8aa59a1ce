import type { ToolDefinition } from "../catalog/catalog.ts";
import type { Declaration } from "../config/declaration.ts";
import type { Policy } from "../config/policy/policy.ts";
import type { ArgumentRules } from "../runtime/policy/argument-rules.ts";
import type { Privilege } from "../runtime/policy/privilege.ts";
import type { Schema } from "../runtime/schema/subschemas.ts";

/** One declaration's policy. */
export interface PolicySource {
  policy: Policy;
  /** Names the server and its file in errors. */
  label: string;
  /** Supplies the variables of bound values. Without one, a bound value is a constant or a function, used as it is. */
  declaration?: Declaration | undefined;
  /** The tools of the lock that the declaration owns, which its overrides must match. Default: the resolved tools. */
  tools?: readonly ToolDefinition[] | undefined;
}

export interface BoundValue {
  /** JSON whose strings are templates, if there is a `declaration`. */
  value: unknown;
  /** Whether `value` is a string for an argument that accepts none, so that `parseBoundValue` applies to its expansion. */
  isJsonText: boolean;
  declaration: Declaration | undefined;
}

/** One tool with every override applied. */
export interface ToolPolicy {
  upstream: ToolDefinition;
  /** The only name by which the tool can be called: `toolPrefix`, then the override's name or upstream's. */
  name: string;
  description: string | undefined;
  bind: Record<string, BoundValue>;
  /** The hidden arguments that are not bound. */
  hide: string[];
  /** The constraints to show, by argument. A value must satisfy each of them. */
  constraints: Record<string, Schema[]>;
  /** What `applyArgumentRules` enforces. Absent if no override concerns the arguments. */
  rules: ArgumentRules | undefined;
  requireApproval: boolean;
  /** The privilege that is verified before a call. Absent for a destructive tool, and with `onPrivilegeDrift: "allow"`. */
  privilege: Privilege | undefined;
}

export interface EffectivePolicy {
  /** In the order of the resolved tools. */
  tools: ToolPolicy[];
  maxResultCharacters: number | undefined;
}
