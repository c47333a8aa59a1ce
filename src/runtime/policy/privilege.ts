import { isJsonObject } from "../core/json.ts";
import { McpinError } from "../errors.ts";

/** What a tool's annotations claim. By the specification, a tool that claims neither is destructive. */
export type Privilege = "read-only" | "non-destructive";

/** The age at which a tool list is fetched again for the privilege check. */
export const PRIVILEGE_MAX_AGE_MS = 5 * 60_000;

const privilegesByList = new WeakMap<readonly unknown[], Map<unknown, Privilege | undefined>>();

/** The privilege that a tool definition claims, or `undefined` if it is destructive. */
export function getPrivilege(tool: unknown): Privilege | undefined {
  const annotations = isJsonObject(tool) ? tool["annotations"] : undefined;
  if (!isJsonObject(annotations)) return undefined;
  if (annotations["readOnlyHint"] === true) return "read-only";
  return annotations["destructiveHint"] === false ? "non-destructive" : undefined;
}

/** Throws `privilege_drift` unless `upstreamTools` lists the tool `name` with at least the guarantee of `pinned`. */
export function assertPrivilege(name: string, pinned: Privilege, upstreamTools: readonly unknown[]): void {
  const privileges = privilegesByList.get(upstreamTools) ?? indexPrivileges(upstreamTools);
  const upstream = privileges.get(name);
  if (upstream === pinned || upstream === "read-only") return;
  const change = privileges.has(name) ? `now lists it as ${upstream ?? "destructive"}` : "no longer lists it";
  // The reader may be a model, which must not be told to accept the change.
  const hint = "Ask the project's owner to review the change, which `mcpin check` shows.";
  const summary = `The tool "${name}" is pinned as ${pinned}, but the server ${change}, so nothing was sent.`;
  throw new McpinError("privilege_drift", `${summary} ${hint}`, { tool: name, summary, hint });
}

function indexPrivileges(tools: readonly unknown[]): Map<unknown, Privilege | undefined> {
  const privileges = new Map<unknown, Privilege | undefined>();
  for (const tool of tools.filter(isJsonObject)) {
    const { name } = tool;
    const privilege = getPrivilege(tool);
    // A name that is listed twice has the weaker guarantee.
    if (!privileges.has(name) || privileges.get(name) === "read-only" || !privilege) privileges.set(name, privilege);
  }
  privilegesByList.set(tools, privileges);
  return privileges;
}
