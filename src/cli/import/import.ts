import { writeBackup } from "../../clients/backups.ts";
import { applyRewrites, type Rewrite } from "../../clients/connect-entries.ts";
import type { PlannedPin } from "../../clients/plan-pins.ts";
import { readClientFile, type Scope } from "../../clients/scopes.ts";
import { writeClientFile } from "../../clients/write-client-file.ts";
import { extractSecrets } from "../../config/extract-secrets.ts";
import { readProject } from "../../config/project.ts";
import { createInterruptedError } from "../../runtime/core/abort.ts";
import { McpinError } from "../../runtime/errors.ts";
import { type Context, canPrompt, formatCount, print } from "../context.ts";
import { readLine } from "../read-line.ts";
import { addServer } from "../vendoring/add/add.ts";
import { lockUserAndProjects } from "./lock-files.ts";
import { type ImportArguments, planAllPins, planScopeRewrites, readScopes, toSubject } from "./plan-import.ts";
import { renderPreview } from "./preview.ts";
import { createReport, type Report } from "./report.ts";

/** Pins the servers in clients' config files and, with `--connect`, rewrites their entries to run `mcpin serve`. */
export async function runImportCommand(args: ImportArguments, commandContext: Context): Promise<number> {
  if (args.combine && !args.connect) throw new McpinError("invalid_option", "--combine requires --connect.");
  const report = createReport(args, commandContext);
  const { context } = report;
  const scopes = readScopes({ ...args, files: [...args.files, ...(args.config ? [args.config] : [])] }, report);
  const projectFiles = scopes.map(({ scope }) => scope.projectFile);
  using _locks = args.dryRun ? undefined : await lockUserAndProjects(projectFiles, context);
  const planAllRewrites = (pins: readonly PlannedPin[]): Map<Scope, Rewrite[]> =>
    new Map(
      scopes
        .map((imported) => [imported.scope, planScopeRewrites(imported, pins, args)] as const)
        .filter(([, rewrites]) => rewrites.length > 0),
    );

  const plannedPins = planAllPins(scopes, report);
  const preview = renderPreview(plannedPins, planAllRewrites(plannedPins));
  print(context, preview ? `${preview}\n` : "There is nothing to change.");
  if (args.dryRun) {
    for (const pin of plannedPins) addOutcomes(pin, pin.isPinned && !args.connect ? "unchanged" : "planned", report);
    return report.finish();
  }
  if (preview && !args.yes) await confirmPlan(context);

  const pins: PlannedPin[] = [];
  for (const pin of plannedPins) {
    try {
      if (!pin.isPinned) await reviewServer(pin, args, context);
      pins.push(pin);
      if (!args.connect) addOutcomes(pin, pin.isPinned ? "unchanged" : "pinned", report);
    } catch (error) {
      report.addFailure(pin.servers.map(toSubject), error);
    }
  }
  if (context.signal.aborted) throw createInterruptedError(context.signal);
  for (const fileRewrites of Map.groupBy(planAllRewrites(pins), ([{ path }]) => path).values())
    connectFile(fileRewrites, report);
  return report.finish();
}

async function confirmPlan(context: Context): Promise<void> {
  if (!canPrompt(context))
    throw new McpinError("invalid_option", "There is no terminal to confirm this plan. Add -y to apply it.");
  context.stderr.write("Apply this plan? [y/N] ");
  const line = await readLine(context.stdin, context.signal);
  if (!/^y(?:es)?$/i.test(line?.trim() ?? "")) throw new McpinError("aborted", "Cancelled. Nothing was written.");
}

async function reviewServer(pin: PlannedPin, { yes }: ImportArguments, context: Context): Promise<void> {
  const { name, entry, declaration, projectFile, servers } = pin;
  const [server] = servers;
  const secrets = Object.fromEntries(extractSecrets(server.entry, name).values);
  const exitCode = await addServer(
    { entry, configured: declaration },
    readProject(projectFile),
    { name, lockOnly: true, yes },
    { ...context, env: { ...context.env, ...server.reviewEnv, ...secrets } },
  );
  if (exitCode !== 0)
    throw new McpinError("path_conflict", `The files of "${name}" have conflicts. Resolve them, and import it again.`);
}

// The file is read again, since its client may have written it during the review.
function connectFile(fileRewrites: readonly [Scope, Rewrite[]][], report: Report): void {
  const { context } = report;
  const [[file]] = fileRewrites as [[Scope, Rewrite[]]];
  const servers = fileRewrites.flatMap(([, rewrites]) => rewrites).flatMap((rewrite) => rewrite.servers);
  try {
    const original = readClientFile(file);
    let document = original;
    for (const [scope, rewrites] of fileRewrites) document = applyRewrites(document, scope, rewrites);
    const edit = { before: original.text, after: document.text };
    const backup = writeBackup(file.path, edit, context);
    writeClientFile(file.path, edit);
    print(context, `Connected ${formatCount(servers.length, "server")} in ${file.path}. Backup: ${backup}`);
    for (const server of servers) report.addOutcome(toSubject(server), "connected", { server: server.pinName, backup });
  } catch (error) {
    report.addFailure(servers.map(toSubject), error);
  }
}

function addOutcomes({ name, servers }: PlannedPin, status: string, report: Report): void {
  for (const server of servers) report.addOutcome(toSubject(server), status, { server: name });
}
