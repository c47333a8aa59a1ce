import { getVendorDirectory, type VendoredDeclaration } from "../../../config/project.ts";
import type { Lock } from "../../../lock/lock.ts";
import { quoteShellArgument } from "../../../text/visible-text.ts";
import { findUnpinnedTools } from "../../../vendor/unpinned-tools.ts";
import type { Context } from "../../context.ts";
import { toPortablePath } from "../../portable-path.ts";
import type { Mismatch } from "../reports/check-report.ts";

/** The files through which a server's `index.ts` exports a tool that is not pinned. */
export function listUnpinnedMismatches(server: VendoredDeclaration, lock: Lock, { cwd }: Context): Mismatch[] {
  return findUnpinnedTools(getVendorDirectory(server), lock).map(({ path, name }) => ({
    path: toPortablePath(cwd, path),
    problem: `calls "${name}", which is not pinned. Remove it from index.ts, or run: mcpin update ${quoteShellArgument(server.name)} --add ${quoteShellArgument(name)}`,
  }));
}
