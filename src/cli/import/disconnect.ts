import { readBackups } from "../../clients/backups.ts";
import { type ClientFile, listClientFiles } from "../../clients/client-files.ts";
import { restoreEntries } from "../../clients/restore-entries.ts";
import { listScopes, readClientFile } from "../../clients/scopes.ts";
import { writeClientFile } from "../../clients/write-client-file.ts";
import { type Context, type GlobalOptions, print } from "../context.ts";
import { lockUserAndProjects } from "./lock-files.ts";
import { createReport, type Report } from "./report.ts";

const MESSAGES = {
  restored: (entry: string) => `Restored ${entry}.`,
  rebuilt: (entry: string) => `Rebuilt ${entry} from mcpin.json, since it has no backup here.`,
  kept: (entry: string) => `Kept ${entry}, which \`mcpin import\` did not write.`,
};

/** Restores the entries that `import --connect` rewrote. The pins stay. */
export async function runDisconnectCommand(
  args: GlobalOptions & { files: string[] },
  context: Context,
): Promise<number> {
  const report = createReport(args, context);
  const files = listClientFiles([...args.files, ...(args.config ? [args.config] : [])], context);
  using _lock = await lockUserAndProjects([], context);
  let isEmpty = true;
  for (const file of files) {
    try {
      if (disconnectFile(file, report) > 0) isEmpty = false;
    } catch (error) {
      report.addFailure([{ file: file.path }], error);
      isEmpty = false;
    }
  }
  if (isEmpty) print(report.context, "No entry runs `mcpin serve`.");
  return report.finish();
}

/** Returns the number of entries that ran `mcpin serve`. */
function disconnectFile(file: ClientFile, report: Report): number {
  const { context } = report;
  const connected = readClientFile(file);
  const scopes = listScopes(file, connected, context);
  const { document, outcomes } = restoreEntries(connected, scopes, readBackups(file.path, context));
  if (document.text !== connected.text) writeClientFile(file.path, { before: connected.text, after: document.text });
  for (const { name, status, error } of outcomes) {
    const subject = { file: file.path, name };
    if (status === "failed") report.addFailure([subject], error);
    else {
      print(context, MESSAGES[status](`"${name}" in ${file.path}`));
      report.addOutcome(subject, status);
    }
  }
  return outcomes.length;
}
