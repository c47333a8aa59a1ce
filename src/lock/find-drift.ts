import type { Catalog, ToolDefinition } from "../catalog/catalog.ts";
import { type Change, compareCatalogs, isDrift } from "../catalog/drift/compare-catalogs.ts";
import { listNewDefinitions } from "../catalog/drift/compare-definitions.ts";
import { type Lock, lockedCatalog } from "./lock.ts";

/** The differences between a lock and the upstream catalog. */
export interface Drift {
  /** Changes to the pinned tools, prompts, resource templates and instructions. Only these are drift. */
  changes: Change[];
  /** The upstream tools that are neither pinned nor declined. */
  newTools: ToolDefinition[];
  /** The upstream prompts and resource templates that the lock lacks, if any. `update` pins them. */
  newDefinitions?: Change[];
  /** The names of the upstream tools that were declined. */
  declined: string[];
}

export function findDrift(lock: Lock, upstream: Catalog): Drift {
  const changes = compareCatalogs(lockedCatalog(lock), upstream);
  const unpinnedTools = changes.filter((change) => !isDrift(change)).map(({ after }) => after as ToolDefinition);
  const declined = new Set(lock.declined);
  const newDefinitions = listNewDefinitions(lock, upstream);
  return {
    ...(newDefinitions.length > 0 && { newDefinitions }),
    changes: changes.filter(isDrift),
    newTools: unpinnedTools.filter(({ name }) => !declined.has(name)),
    declined: unpinnedTools.map(({ name }) => name).filter((name) => declined.has(name)),
  };
}
