import { join } from "node:path";
import { LOCK_FILE } from "../../../config/file-names.ts";
import { getVendorDirectory, type VendoredDeclaration } from "../../../config/project.ts";
import { EXIT_CODES } from "../../../ipc/exit-codes.ts";
import { findDrift } from "../../../lock/find-drift.ts";
import { readLock } from "../../../lock/lock.ts";
import { createInterruptedError } from "../../../runtime/core/abort.ts";
import { McpinError } from "../../../runtime/errors.ts";
import { findConflicts } from "../../../vendor/conflict-markers.ts";
import { getRuntimeDirectory } from "../../../vendor/runtime-copy.ts";
import { listSourceFiles } from "../../../vendor/source-files.ts";
import { type Context, type GlobalOptions, print, printNotice } from "../../context.ts";
import { combineExitCodes, reportFailure } from "../../exit-codes.ts";
import { toPortablePath } from "../../portable-path.ts";
import { getFloatingVersionNotice } from "../floating-notice.ts";
import { type Listing, listServers, toErrorJson } from "../list-servers.ts";
import { type CheckResult, hasDrift, renderCheckReport, toCheckJson } from "../reports/check-report.ts";
import { selectProjectFiles, selectVendoredServers } from "../vendored-servers.ts";
import { listUnpinnedMismatches } from "./exports.ts";
import { findSourceMismatches } from "./source-config.ts";

export interface CheckArguments extends GlobalOptions {
  server?: string | undefined;
  offline?: boolean | undefined;
  latest?: boolean | undefined;
  markdown?: boolean | undefined;
}

/** Compares each lock with its server or, offline, with the config and the files. It writes nothing. */
export async function runCheckCommand(args: CheckArguments, context: Context): Promise<number> {
  if (args.json && args.markdown) throw new McpinError("invalid_option", "Choose one of --json and --markdown.");
  if (args.offline && args.latest) throw new McpinError("invalid_option", "Choose one of --offline and --latest.");
  const projectFiles = await selectProjectFiles(args, context);
  const servers = selectVendoredServers(projectFiles, args.server, context);
  const { latest } = args;
  // `--latest` runs no code that the user has not reviewed or requested.
  const listings = args.offline ? undefined : listServers(servers, { latest, shouldStart: () => !latest }, context);
  const codes: number[] = [];
  const reports: CheckResult[] = [];
  for (const [index, server] of servers.entries()) {
    const project = projectFiles.length > 1 ? toPortablePath(context.cwd, server.root) || "." : undefined;
    const result: CheckResult = { server: server.name, project, latest, conflicts: [], mismatches: [] };
    try {
      await inspectServer(
        server,
        listings?.then((all) => all[index] as PromiseSettledResult<Listing>),
        result,
        context,
      );
    } catch (error) {
      if (context.signal.aborted) throw createInterruptedError(context.signal);
      codes.push(reportFailure(error, context));
      result.error = toErrorJson(error);
    }
    codes.push(hasDrift(result) ? EXIT_CODES.drift : 0);
    reports.push(result);
  }
  // A server whose lock could not be read may still be starting.
  await listings;

  if (args.json) print(context, JSON.stringify(reports.map(toCheckJson), undefined, 2));
  else print(context, await renderCheckReport(reports, args.markdown ? "markdown" : "text"));
  if (!args.json && !args.markdown) for (const { notice } of reports) if (notice) printNotice(context, notice);
  return combineExitCodes(codes);
}

// What is found before a failure still counts: conflict markers are exit 6 even if the server is down.
async function inspectServer(
  server: VendoredDeclaration,
  listing: Promise<PromiseSettledResult<Listing>> | undefined,
  result: CheckResult,
  context: Context,
): Promise<void> {
  const directory = getVendorDirectory(server);
  const runtimeFiles = server.vendor.lockOnly ? [] : listSourceFiles(getRuntimeDirectory(server), { recursive: true });
  result.conflicts = findConflicts([...listSourceFiles(directory), ...runtimeFiles]).map(({ path, line }) => ({
    path: toPortablePath(context.cwd, path),
    line,
  }));
  const lock = readLock(join(directory, LOCK_FILE));
  // An override that matches nothing makes every call fail, so it is exit 2 here too.
  if (listing && server.entry.toolOverrides)
    (await import("../../../vendor/policy/lock-policy.ts")).resolveLockPolicy(server, lock);
  if (!lock.packageLock) result.notice = await getFloatingVersionNotice(server);
  result.mismatches = [...listUnpinnedMismatches(server, lock, context), ...findSourceMismatches(server, context)];
  if (!listing) {
    result.mismatches.push(...(await (await import("./offline.ts")).findMismatches(server, lock, context)));
    return;
  }
  const settled = await listing;
  if (settled.status === "rejected") throw settled.reason;
  const { packages, catalog } = settled.value;
  result.packages = packages.changes;
  if (catalog) result.drift = findDrift(lock, catalog);
}
