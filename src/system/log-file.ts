import { hash } from "node:crypto";
import { join } from "node:path";

/** Returns the log path of `server`, or of the daemon. The rotated log has the suffix `.1`. */
export function getLogFilePath(home: string, server?: string): string {
  if (server === undefined) return join(home, "logs", "daemon.log");
  // The hash distinguishes names that differ only in case, or in characters that are invalid in a file name.
  return join(home, "logs", `${server.replace(/[^\w-]/g, "_").slice(0, 60)}-${hash("sha256", server).slice(0, 8)}.log`);
}
