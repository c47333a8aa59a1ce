import type { PackageChange } from "../../../packages/compare-lockfiles.ts";
import { formatCount } from "../../context.ts";
import type { Entry, Section } from "./report-format.ts";

const SCRIPT_REMARKS = { new: " (new install script)", existing: " (has an install script)" };

/** The report on the packages of a server that were added, removed and changed. */
export function buildPackageSection(server: string, changes: readonly PackageChange[]): Section {
  const scriptCount = changes.filter(({ installScript }) => installScript === "new").length;
  const scripts = scriptCount > 0 ? `; ${formatCount(scriptCount, "new install script")}` : "";
  const summary = formatCount(changes.length, "package change") + scripts;
  return { server, summary, entries: changes.map(toEntry), advice: [] };
}

function toEntry({ name, kind, from, to, installScript }: PackageChange): Entry {
  const versions = [from, to].filter((list) => list.length > 0).map((list) => list.join(", "));
  const remark = kind === "replaced" ? " (the same version has another integrity hash)" : "";
  const detail = versions.join(" -> ") + remark + (installScript ? SCRIPT_REMARKS[installScript] : "");
  return { group: "Packages", label: kind, subject: name, detail };
}
