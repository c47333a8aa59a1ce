import type { Catalog } from "../catalog/catalog.ts";
import type { Declaration } from "../config/declaration.ts";
import { POLICY_KEYS, type Policy } from "../config/policy/policy.ts";
import { type Lock, lockedCatalog } from "../lock/lock.ts";
import { selectLock } from "../lock/select-lock.ts";
import type { HashedLockfile } from "../packages/read-lockfile.ts";
import type { PolicySource } from "../policy/effective-policy.ts";
import { createPolicySource, getResultLimit } from "../policy/resolve-policy.ts";
import { readEffectiveLockfile } from "./effective-lockfile.ts";
import { memoizeByIdentity } from "./memoize-by-identity.ts";
import type { Bindings, ToolSetOptions } from "./options.ts";
import { assertPinnedIfRequired } from "./require-pinned.ts";

/** The lock of a server, and every policy that applies to it. */
export interface ServerPolicy {
  server: string;
  lock: Lock | undefined;
  /** The entries that own the lock, then the declaration, then the application's options. Empty ones are omitted. */
  sources: readonly PolicySource[];
  /** The application's bindings, which are also in `sources`. */
  bind: Bindings | undefined;
  maxResultCharacters: number | undefined;
  /** Reads the package lock that belongs to the lock, if any. Listing a pinned server does not need it. */
  readLockfile(): HashedLockfile | undefined;
}

const pinnedCatalogs = new WeakMap<Lock, Catalog>();
const getCachedSource = memoizeByIdentity<PolicySource>();

/** Throws `usage` if a lock applies and cannot be used, or if the project requires one and there is none. */
export function findServerPolicy(declaration: Declaration, options: ToolSetOptions): ServerPolicy {
  const selection = selectLock(declaration, options.search, options.lock);
  assertPinnedIfRequired(declaration, selection, options);
  const { lock, pins } = selection;
  const isOwner = pins.some((pin) => pin.declaration === declaration);
  const owners = isOwner ? pins : [...pins, { declaration, lock: undefined }];
  // An owner of the lock that sets nothing still requires the privilege check.
  const allowsDrift = pins.some((pin) => pin.declaration.entry.onPrivilegeDrift === "allow");
  const sources = owners
    .filter((owner) => hasPolicy(owner.declaration) || (allowsDrift && owner.lock))
    .map((owner) => getSource(owner.declaration, owner.lock));
  const applicationSource = createApplicationSource(options);
  if (applicationSource) sources.push(applicationSource);
  const readLockfile = (): HashedLockfile | undefined => readEffectiveLockfile(selection, options);
  return {
    server: declaration.name,
    lock,
    readLockfile,
    sources,
    bind: options.bind,
    maxResultCharacters: getResultLimit(sources),
  };
}

export function getPinnedCatalog(lock: Lock): Catalog {
  return pinnedCatalogs.getOrInsertComputed(lock, lockedCatalog);
}

function hasPolicy({ entry }: Declaration): boolean {
  return [entry.includeTools, entry.excludeTools].some(Boolean) || POLICY_KEYS.some((key) => entry[key] !== undefined);
}

// The effective lock may be an intersection, so an entry's overrides are matched against its own lock.
function getSource(declaration: Declaration, ownLock: Lock | undefined): PolicySource {
  return getCachedSource(ownLock ? [declaration, ownLock] : [declaration], () => ({
    ...createPolicySource(declaration),
    tools: ownLock && getPinnedCatalog(ownLock).tools,
  }));
}

function createApplicationSource({ bind, prefix, requireApproval }: ToolSetOptions): PolicySource | undefined {
  const hasBindings = bind !== undefined && Object.keys(bind).length > 0;
  if (!hasBindings && !prefix && !requireApproval) return undefined;
  const policy: Policy = {
    toolPrefix: prefix || undefined,
    requireApproval,
    toolOverrides: hasBindings ? { "*": { bind } } : undefined,
  };
  return { policy, label: "The application's options" };
}
