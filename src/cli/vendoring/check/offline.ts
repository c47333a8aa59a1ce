import { existsSync } from "node:fs";
import { basename } from "node:path";
import { isSameJson } from "../../../catalog/drift/compare-json.ts";
import { getVendorDirectory, type VendoredDeclaration } from "../../../config/project.ts";
import { toLockedServer } from "../../../config/server-identity.ts";
import type { Lock } from "../../../lock/lock.ts";
import { readLockfile } from "../../../packages/read-lockfile.ts";
import { matchLockfile } from "../../../runtime/stdio/lockfile.ts";
import { BASE_FILE } from "../../../vendor/base.ts";
import type { FileStep } from "../../../vendor/plan.ts";
import { addPackageLockSteps } from "../../../vendor/plan-package-lock.ts";
import { planUpdate } from "../../../vendor/plan-update.ts";
import type { Context } from "../../context.ts";
import { toPortablePath } from "../../portable-path.ts";
import type { Mismatch } from "../reports/check-report.ts";
import { removeSecrets } from "../vendored-servers.ts";

/** Where config, lock, files and runtime disagree: whatever `update` would change if the server listed just the lock. */
export async function findMismatches(declared: VendoredDeclaration, lock: Lock, { cwd }: Context): Promise<Mismatch[]> {
  const server = removeSecrets(declared);
  const { packageLock } = lock;
  const lockfile = packageLock && readLockfile(getVendorDirectory(server), packageLock, server.file);
  const plan = addPackageLockSteps(await planUpdate(server, { previous: lock, next: lock }), server, lockfile);
  const files = plan.flatMap((step) => {
    const problem = describeMismatch(step);
    return problem ? { path: toPortablePath(cwd, step.path), problem } : [];
  });
  if (isSameJson(lock.server, toLockedServer(server.entry))) {
    if (lockfile && "command" in server.entry) matchLockfile(lockfile, server.entry, server.name);
    return files;
  }
  const path = toPortablePath(cwd, server.file as string);
  return [{ path, problem: "names another command or URL than the lock was taken from" }, ...files];
}

function describeMismatch({ path, action, text, detail }: FileStep): string | undefined {
  if (detail && action !== "keep") return detail;
  const name = basename(path);
  // Markers are reported separately, and neither a base's metadata nor git's attributes change any code.
  if (
    action === "keep" ||
    (action === "conflict" && text === undefined) ||
    (!name.endsWith(".ts") && name !== BASE_FILE)
  )
    return undefined;
  if (action !== "skip" && !existsSync(path)) return "is missing";
  if (name === BASE_FILE) return undefined;
  return action === "delete"
    ? "belongs to nothing that is pinned"
    : "is outdated relative to the config, the lock or this mcpin";
}
