/**
 * The impact of a change on the users of a pinned tool.
 * - `breaking`: a call that was valid can now fail, or a result can violate its pinned output schema.
 * - `prompt`: text that the model reads is different.
 * - `privilege`: the tool is annotated as less read-only or idempotent, or more destructive or open-world,
 *   or its visibility changed.
 * - `additive`: every previously valid call remains valid.
 */
export type ChangeClass = "breaking" | "prompt" | "privilege" | "additive";

/** One difference between a pinned catalog and the upstream catalog. */
export interface Change {
  /** The tool's name. Absent for a change to the server's instructions, prompts or resource templates. */
  tool?: string;
  /**
   * The path of the field, such as `["inputSchema", "properties", "path", "description"]`.
   * References are resolved, and keywords have their draft 2020-12 names. Empty if the change is to the entire tool.
   */
  path: string[];
  /** A `malformed` tool is still listed, but its definition is invalid. `after` gives the reason. */
  kind: "added" | "removed" | "changed" | "malformed";
  class: ChangeClass;
  /** The pinned value. For `enum` and `required`, only the removed members. */
  before?: unknown;
  /** The upstream value. For `enum` and `required`, only the added members. */
  after?: unknown;
}

/** Creates the change of one field. Its `kind` depends on whether `before` or `after` is `undefined`. */
export function createFieldChange(path: string[], changeClass: ChangeClass, before: unknown, after: unknown): Change {
  if (before === undefined) return { path, kind: "added", class: changeClass, after };
  if (after === undefined) return { path, kind: "removed", class: changeClass, before };
  return { path, kind: "changed", class: changeClass, before, after };
}

/** Whether a change affects the pinned catalog. An added tool does not, because it cannot be called. */
export function isDrift({ kind, path }: Change): boolean {
  return kind !== "added" || path.length > 0;
}
