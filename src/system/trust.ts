import { lstatSync } from "node:fs";
import { McpinError } from "../runtime/errors.ts";
import { findStats } from "./read-file.ts";

/**
 * Throws `untrusted_file` if a discovered file, or the symbolic link to it, is owned by neither this user nor root.
 * The owner of `trustedPath`, a file that was already accepted, is also trusted. Windows has no user ids to compare.
 */
export function assertTrustedOwner(path: string, trustedPath?: string): void {
  const userId = process.geteuid?.();
  if (userId === undefined) return;
  const linkStats = findStats(path, lstatSync);
  const ownerIds = [linkStats?.uid, linkStats?.isSymbolicLink() ? findStats(path)?.uid : undefined];
  const untrustedOwnerId = ownerIds.find(
    (id) => id !== undefined && id !== userId && id !== 0 && !(trustedPath && id === findStats(trustedPath)?.uid),
  );
  if (untrustedOwnerId === undefined) return;
  throw new McpinError(
    "untrusted_file",
    `${path} belongs to another user (uid ${untrustedOwnerId}), so it is not trusted. If you trust it, change its owner, or pass its config file with -c.`,
    { path },
  );
}
