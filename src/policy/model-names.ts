import { assignToolNames } from "../lock/tool-names.ts";
import type { ToolPolicy } from "./effective-policy.ts";

/** The provider-safe name of each of `tools` under its policy. `keys` has their names without a policy, in the same order. */
export function getModelNames(tools: readonly ToolPolicy[], keys: string[]): string[] {
  if (tools.every(({ name, upstream }) => name === upstream.name)) return keys;
  // A prefix is added to the tool's key, which is stable, unless that gives two tools one name.
  const names = tools.map(({ name, upstream }, index) =>
    name.endsWith(upstream.name) ? name.slice(0, -upstream.name.length) + keys[index] : name,
  );
  return toProviderSafeNames(new Set(names).size === names.length ? names : tools.map(({ name }) => name));
}

export function toProviderSafeNames(names: string[]): string[] {
  const assignedNames = assignToolNames(names, new Map());
  return names.map((name) => assignedNames.get(name)?.key as string);
}
