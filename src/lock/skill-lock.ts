import { join } from "node:path";
import { isSkillSource } from "../config/config-file.ts";
import { listSkillSources, type Search } from "../config/config-sources.ts";
import type { Declaration } from "../config/declaration.ts";
import { LOCK_FILE, SKILL_FILE } from "../config/file-names.ts";
import { readEntry } from "../config/read-entry.ts";
import { compareServers, type ServerRelation } from "../config/same-server.ts";
import { isMcpinError } from "../runtime/errors.ts";
import { cacheByStat } from "../system/file-cache.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import { type Lock, readLock } from "./lock.ts";

/** The lock in a skill's directory, compared with one of the skill's servers. */
export interface SkillLock {
  lock: Lock;
  /** The server that the lock records. */
  pinned: Declaration;
  relation: ServerRelation;
  applies: boolean;
}

export const readCachedLock: (path: string) => Lock | undefined = cacheByStat(readLock);

export function findSkillLock(declaration: Declaration, { env }: Search): SkillLock | undefined {
  const { file, root } = declaration;
  if (!file || !isSkillSource(file)) return undefined;
  const path = join(root, LOCK_FILE);
  const lock = readCachedLock(path);
  if (!lock) return undefined;
  assertTrustedOwner(path, file);
  const lockedEntry = readEntry(lock.server, `The server in ${path}`);
  // A lock records no `cwd`.
  const createPinned = ({ entry }: Declaration): Declaration => ({
    name: lock.export,
    root,
    file: path,
    entry: "url" in lockedEntry ? lockedEntry : { ...lockedEntry, cwd: "cwd" in entry ? entry.cwd : undefined },
  });
  const pinned = createPinned(declaration);
  const relation = compareServers(pinned, declaration, env);
  if (relation === "same") return { lock, pinned, relation, applies: true };
  // Editing the command must not unpin it, so the lock applies unless it matches another server of this skill.
  const belongsToOtherServer = listSkillSources(join(root, SKILL_FILE)).some((source) =>
    [...source.file.entries.keys()].some((name) => {
      try {
        const other = source.file.declare(name, root);
        return compareServers(createPinned(other), other, env) === "same";
      } catch (error) {
        if (isMcpinError(error)) return false;
        throw error;
      }
    }),
  );
  return { lock, pinned, relation, applies: !belongsToOtherServer };
}
