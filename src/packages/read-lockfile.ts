import { join } from "node:path";
import { McpinError } from "../runtime/errors.ts";
import type { Lockfile, PackageManager } from "../runtime/stdio/options.ts";
import { cacheByStat } from "../system/file-cache.ts";
import { readConfigText } from "../system/read-file.ts";
import { hashSha256 } from "../system/sha256.ts";
import { assertTrustedOwner } from "../system/trust.ts";

/** The path of each package manager's lockfile, relative to the directory of the tool lock. */
export const LOCKFILE_PATHS: Readonly<Record<PackageManager, string>> = {
  npm: "package/package-lock.json",
  uv: "package/requirements.txt",
};

export type HashedLockfile = Lockfile & { hash: string };

const readCachedText = cacheByStat((path) => {
  // Git may convert line endings on checkout, which must not change the hash.
  const text = (readConfigText(path) ?? "").replaceAll("\r\n", "\n");
  if (/^<{7} /m.test(text)) {
    throw new McpinError(
      "corrupt_file",
      `${path} has a git conflict, and two dependency trees cannot be merged. Take one side with \`git checkout --ours\` or \`--theirs\` and run \`mcpin update\`, or resolve the newest packages with \`mcpin update --latest\`.`,
      { path },
    );
  }
  return { text, hash: hashSha256(text) };
});

/**
 * Reads the lockfile beside the tool lock in `directory`. Throws `usage` if it is missing, conflicted, or owned by
 * another user than this one or the owner of `trustedPath`.
 */
export function readLockfile(directory: string, manager: PackageManager, trustedPath?: string): HashedLockfile {
  const path = join(directory, LOCKFILE_PATHS[manager]);
  const file = readCachedText(path);
  if (!file) {
    throw new McpinError(
      "missing_lock",
      `There is no package lock at ${path}, so the server was not started. Restore it from version control, or create one with \`mcpin update --latest\`.`,
      { path },
    );
  }
  assertTrustedOwner(path, trustedPath);
  return { manager, ...file };
}

export function addLockfileHash(lockfile: Lockfile): HashedLockfile {
  return { ...lockfile, hash: hashSha256(lockfile.text) };
}
