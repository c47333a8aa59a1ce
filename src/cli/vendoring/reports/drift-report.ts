import { getToolHint } from "../../../catalog/catalog.ts";
import type { Change, ChangeClass } from "../../../catalog/drift/change.ts";
import type { Drift } from "../../../lock/find-drift.ts";
import { formatCount } from "../../context.ts";
import { type Entry, renderSection } from "./report-format.ts";
import { diffWords } from "./word-diff.ts";

const CLASSES: readonly ChangeClass[] = ["breaking", "privilege", "prompt", "additive"];
const MAX_LISTED_DECLINED = 10;

/** The diff that `update` and `add` show before they merge. */
export async function renderDrift(server: string, drift: Drift): Promise<string> {
  const entries = await listDriftEntries({ ...drift, declined: [] });
  return renderSection({ server, summary: summarizeDrift(drift), entries, advice: [] }, "text");
}

export function summarizeDrift({ changes, newTools }: Drift): string {
  const counts = CLASSES.map((name) => [changes.filter((change) => change.class === name).length, name] as const);
  const classes = counts.filter(([count]) => count > 0).map((pair) => pair.join(" "));
  const summary =
    changes.length === 0 ? "no drift" : `${formatCount(changes.length, "change")} (${classes.join(", ")})`;
  return newTools.length === 0 ? summary : `${summary}; ${formatCount(newTools.length, "new tool")}`;
}

export async function listDriftEntries({ changes, newTools, newDefinitions = [], declined }: Drift): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const change of changes) {
    const subject = change.path.map(formatPathSegment).join(".") || "the tool";
    entries.push({
      tool: change.tool,
      group: "Server",
      label: change.class,
      subject,
      detail: await describeChange(change),
    });
  }
  for (const tool of newTools)
    entries.push({ group: "Not pinned", label: "new", subject: tool.name, detail: getToolHint(tool) });
  for (const change of newDefinitions) {
    const subject = change.path.map(formatPathSegment).join(".");
    entries.push({ group: "Server", label: "new", subject, detail: JSON.stringify(change.after) });
  }
  const omittedCount = declined.length - MAX_LISTED_DECLINED;
  const subject =
    declined.slice(0, MAX_LISTED_DECLINED).join(", ") + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
  return declined.length > 0 ? [...entries, { group: "Not pinned", label: "declined", subject }] : entries;
}

async function describeChange({ kind, path, before, after, class: changeClass }: Change): Promise<string> {
  if (kind === "malformed") return `cannot be used: ${after}`;
  if (kind === "added") return `added ${JSON.stringify(after)}`;
  if (kind === "removed") return path.length === 0 ? "removed" : `removed ${JSON.stringify(before)}`;
  if (changeClass === "prompt" && typeof before === "string" && typeof after === "string")
    return diffWords(before, after);
  return `${JSON.stringify(before)} -> ${JSON.stringify(after)}`;
}

function formatPathSegment(key: string): string {
  return /^[\w$-]+$/.test(key) ? key : JSON.stringify(key);
}
