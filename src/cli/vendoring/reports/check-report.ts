import type { Drift } from "../../../lock/find-drift.ts";
import type { PackageChange } from "../../../packages/compare-lockfiles.ts";
import type { JsonObject } from "../../../runtime/core/json.ts";
import { quoteShellArgument } from "../../../text/visible-text.ts";
import { formatCount } from "../../context.ts";
import { listDriftEntries, summarizeDrift } from "./drift-report.ts";
import { buildPackageSection } from "./package-report.ts";
import { CONFLICT_ADVICE } from "./plan-report.ts";
import { type Entry, renderSection, type Section } from "./report-format.ts";

/** A file that does not agree with the lock. */
export interface Mismatch {
  path: string;
  problem: string;
}

/** What `check` found for one server. */
export interface CheckResult {
  server: string;
  /** In a workspace, the directory of the package that pins it. */
  project?: string | undefined;
  /** Absent if the server was not queried, or did not respond. */
  drift?: Drift;
  /** How the packages that were resolved differ from the package lock. */
  packages?: PackageChange[];
  /** Whether the newest packages were resolved. */
  latest?: boolean | undefined;
  conflicts: { path: string; line: number }[];
  mismatches: Mismatch[];
  notice?: string | undefined;
  error?: { code: string | undefined; message: string };
}

export function hasDrift({ drift, packages = [], conflicts, mismatches }: CheckResult): boolean {
  return (drift?.changes.length ?? 0) + packages.length + conflicts.length + mismatches.length > 0;
}

export function toCheckJson(result: CheckResult): JsonObject {
  const { server, project, drift, conflicts, mismatches, notice, error } = result;
  return {
    server,
    project,
    status: hasDrift(result) ? "drift" : error ? "error" : "ok",
    changes: drift?.changes ?? [],
    packages: result.packages ?? [],
    newTools: drift?.newTools.map(({ name }) => name) ?? [],
    declined: drift?.declined ?? [],
    conflicts,
    mismatches,
    notice,
    error,
  };
}

export async function renderCheckReport(reports: readonly CheckResult[], format: "text" | "markdown"): Promise<string> {
  const sections = await Promise.all(reports.map((result) => buildSections(result, format === "markdown")));
  return sections
    .flat()
    .map((section) => renderSection(section, format))
    .join("\n\n");
}

async function buildSections(result: CheckResult, isStandalone: boolean): Promise<Section[]> {
  const section = await buildSection(result, isStandalone);
  const { server, packages = [], latest, drift } = result;
  if (packages.length === 0) return [section];
  const packageSection = buildPackageSection(section.server, packages);
  const command = `mcpin update ${quoteShellArgument(server)}${latest ? " --latest" : ""}`;
  packageSection.advice.push({ text: "To install and lock these packages:", command });
  return drift || section.entries.length > 0 ? [packageSection, section] : [packageSection];
}

// A terminal gets failures and notices on stderr. A pull request has only the report.
async function buildSection(result: CheckResult, isStandalone: boolean): Promise<Section> {
  const { server, project, drift, conflicts, mismatches, notice, error } = result;
  const summary = [
    error && "could not be checked",
    drift && summarizeDrift(drift),
    conflicts.length > 0 && formatCount(conflicts.length, "unresolved conflict"),
    mismatches.length > 0 && `${formatCount(mismatches.length, "file")} out of sync`,
  ].filter(Boolean);
  const entries: Entry[] = [
    ...(drift ? await listDriftEntries(drift) : []),
    ...conflicts.map(({ path, line }) => ({ group: "Files", label: "conflict", subject: `${path}:${line}` })),
    ...mismatches.map(({ path, problem }) => ({ group: "Files", label: "mismatch", subject: path, detail: problem })),
    ...(isStandalone && error ? [{ group: "Server", label: "error", subject: server, detail: error.message }] : []),
    ...(isStandalone && notice ? [{ group: "Server", label: "notice", subject: server, detail: notice }] : []),
  ];
  const advice: Section["advice"] = [];
  if (conflicts.length > 0) advice.push({ text: CONFLICT_ADVICE });
  if ((drift?.changes.length ?? 0) + mismatches.length > 0)
    advice.push({
      text: "To take the changes and keep your edits:",
      command: `mcpin update ${quoteShellArgument(server)}`,
    });
  if (drift?.newTools.length)
    advice.push({ text: "To pin a new tool:", command: `mcpin update ${quoteShellArgument(server)} --add NAME` });
  const title = project === undefined ? server : `${server} (${project})`;
  return {
    server: title,
    summary: summary.join("; ") || (result.latest ? "not started" : "config, lock, files and runtime agree"),
    entries,
    advice,
  };
}
