import type { PackageChange } from "../../packages/compare-lockfiles.ts";
import { McpinError } from "../../runtime/errors.ts";
import { toSingleLine } from "../../text/visible-text.ts";
import { type Context, canPrompt, print, printNotice } from "../context.ts";
import { readLine } from "../read-line.ts";
import { buildPackageSection } from "./reports/package-report.ts";
import { renderSection } from "./reports/report-format.ts";

/** Prints a server's package changes. With `json`, stdout is reserved for the result. */
export function printPackageChanges(
  server: string,
  changes: readonly PackageChange[],
  json: boolean | undefined,
  context: Context,
): void {
  (json ? printNotice : print)(context, `${renderSection(buildPackageSection(server, changes), "text")}\n`);
}

/** Asks whether the new packages of `server` may be installed and started. Throws `denied` unless the user agrees. */
export async function approvePackages(server: string, context: Context): Promise<void> {
  const outcome = `The new packages of "${server}" were not installed`;
  if (!canPrompt(context)) {
    const message = `${outcome}, because there is no terminal to ask on. Review them, and pass -y.`;
    throw new McpinError("approval_unavailable", message, { server });
  }
  context.stderr.write(`Install these packages and start "${toSingleLine(server)}"? [y/N] `);
  const response = await readLine(context.stdin, context.signal);
  if (!/^y(?:es)?$/i.test(response?.trim() ?? "")) throw new McpinError("approval_declined", `${outcome}.`, { server });
}
