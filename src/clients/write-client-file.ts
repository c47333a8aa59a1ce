import { readFileSync } from "node:fs";
import { McpinError } from "../runtime/errors.ts";
import { applyPlan } from "../vendor/apply-plan.ts";
import type { Edit } from "./edit/revert-edit.ts";

/** Atomically replaces the text `before` by `after`, keeping the file's mode and any symbolic link to it. */
export function writeClientFile(path: string, { before, after }: Edit): void {
  // Clients write their own files at any time, and take no lock that mcpin could share.
  if (readFileSync(path, "utf8") !== before) throw createConcurrentChangeError(path);
  applyPlan([{ path, action: "update", text: after }], path);
}

export function createConcurrentChangeError(path: string): McpinError {
  const message = `Another program changed ${path} meanwhile, so it was not written. Run the command again.`;
  return new McpinError("write_failed", message, { path });
}
