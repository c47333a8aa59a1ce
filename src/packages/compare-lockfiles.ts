import { type LockedPackage, parseLockfile } from "../runtime/stdio/lockfile.ts";
import type { Lockfile } from "../runtime/stdio/options.ts";

/** How one package differs between two lockfiles. A tree may contain several versions of it. */
export interface PackageChange {
  name: string;
  /** `replaced` means that a version has other contents than before. */
  kind: "added" | "removed" | "changed" | "replaced";
  from: string[];
  to: string[];
  /** Present if a new version has an install script: `new` if no previous version had one. */
  installScript?: "new" | "existing" | undefined;
}

/** The packages that differ, sorted by name. */
export function compareLockfiles(previous: Lockfile | undefined, next: Lockfile | undefined): PackageChange[] {
  const [before, after] = [groupPackages(previous), groupPackages(next)];
  return [...new Set(before.keys()).union(after)].sort().flatMap((name): PackageChange[] => {
    const [oldPackages, newPackages] = [before.get(name) ?? [], after.get(name) ?? []];
    const [from, to] = [listVersions(oldPackages), listVersions(newPackages)];
    const unreviewed = newPackages.filter((candidate) => !oldPackages.some((old) => isSameRelease(old, candidate)));
    if (unreviewed.length === 0 && from.length === to.length) return [];
    const isReplaced = unreviewed.some(({ version }) => from.includes(version));
    const kind = from.length === 0 ? "added" : to.length === 0 ? "removed" : isReplaced ? "replaced" : "changed";
    const hadScript = oldPackages.some(({ hasInstallScript }) => hasInstallScript);
    const hasScript = unreviewed.some(({ hasInstallScript }) => hasInstallScript);
    return [{ name, kind, from, to, installScript: hasScript ? (hadScript ? "existing" : "new") : undefined }];
  });
}

function groupPackages(lockfile: Lockfile | undefined): Map<string, LockedPackage[]> {
  return Map.groupBy(lockfile ? parseLockfile(lockfile).packages : [], ({ name }) => name);
}

function listVersions(packages: readonly LockedPackage[]): string[] {
  return [...new Set(packages.map(({ version }) => version))].sort();
}

// An additional hash is an additional file that may be installed, such as a wheel that was uploaded later.
function isSameRelease(previous: LockedPackage, next: LockedPackage): boolean {
  return previous.version === next.version && new Set(next.hashes).isSubsetOf(new Set(previous.hashes));
}
