import { type JsonObject, omitKeys } from "../../runtime/core/json.ts";
import type { Schema } from "../../runtime/schema/subschemas.ts";

/** The changes to each tool that one key of `toolOverrides` matches. */
export interface ToolOverride {
  name?: string | undefined;
  description?: string | undefined;
  /** A value for each bound argument. Its strings may contain `${VARIABLES}`. */
  bind?: JsonObject | undefined;
  hide?: string[] | undefined;
  /** A JSON Schema for each constrained argument. */
  constraints?: Record<string, Schema> | undefined;
  /** Takes precedence over the server's `requireApproval`. */
  requireApproval?: boolean | undefined;
}

/** The policy keys of a server entry. */
export interface Policy {
  toolPrefix?: string | undefined;
  requireApproval?: "destructive" | "all" | undefined;
  maxResultCharacters?: number | undefined;
  /** Default: `reject`. */
  onPrivilegeDrift?: "reject" | "allow" | undefined;
  /** The keys are upstream's tool names, or glob patterns. */
  toolOverrides?: Record<string, ToolOverride> | undefined;
}

/** The JSON Schema of each key of an override. `readPolicy` and the schema of `mcpin.json` both derive from it. */
export const OVERRIDE_FIELDS = {
  name: { type: "string", pattern: "^[A-Za-z_][A-Za-z0-9_-]{0,63}$", description: "The tool's new name." },
  description: { type: "string", description: "Replaces the tool's description." },
  bind: { type: "object", description: "Fixed argument values. Strings may contain ${VARIABLES}." },
  hide: { type: "array", items: { type: "string" }, description: "Arguments that no call may supply." },
  constraints: {
    type: "object",
    additionalProperties: { $ref: "#/definitions/constraint" },
    description: "A JSON Schema for each argument, enforced in addition to the pinned schema.",
  },
  requireApproval: { type: "boolean", description: "Whether each call to this tool needs approval." },
} as const satisfies Record<keyof ToolOverride, JsonObject>;

/** The JSON Schema of each policy key of a server entry. */
export const POLICY_FIELDS = {
  toolPrefix: { type: "string", pattern: "^[A-Za-z_][A-Za-z0-9_-]*$", description: "Prepended to each tool's name." },
  requireApproval: { enum: ["destructive", "all"], description: "The tools whose calls need approval." },
  maxResultCharacters: { type: "integer", minimum: 1, description: "Longer results are truncated, with a notice." },
  onPrivilegeDrift: {
    enum: ["reject", "allow"],
    description: "What happens to a call when its tool is no longer read-only or non-destructive. Default: reject.",
  },
  toolOverrides: {
    type: "object",
    additionalProperties: { type: "object", properties: OVERRIDE_FIELDS, additionalProperties: false },
    description: "Overrides by upstream tool name or glob pattern.",
  },
} as const satisfies Record<keyof Policy, JsonObject>;

export const POLICY_KEYS = Object.keys(POLICY_FIELDS) as (keyof Policy)[];

/** The policy keys that `entry` sets. */
export function pickPolicy(entry: Policy): Policy {
  return Object.fromEntries(POLICY_KEYS.flatMap((key) => (entry[key] === undefined ? [] : [[key, entry[key]]])));
}

export function omitPolicy<Entry extends Policy>(entry: Entry): Entry {
  return POLICY_KEYS.some((key) => key in entry) ? (omitKeys(entry as JsonObject, POLICY_KEYS) as Entry) : entry;
}
