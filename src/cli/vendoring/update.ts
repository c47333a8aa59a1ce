import { isVisibleToModel, type ToolDefinition } from "../../catalog/catalog.ts";
import { createToolFilter, matchToolNames } from "../../catalog/select-tools.ts";
import type { VendoredDeclaration } from "../../config/project.ts";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import type { Lock } from "../../lock/lock.ts";
import type { PackageChange } from "../../packages/compare-lockfiles.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { type Context, canPrompt, type GlobalOptions, print } from "../context.ts";
import { combineExitCodes, reportFailure } from "../exit-codes.ts";
import { type Listing, listServers, toErrorJson } from "./list-servers.ts";
import { lockProjects } from "./project-lock.ts";
import { resolveGitConflicts } from "./resolve-git-conflicts.ts";
import type { SwitchOptions } from "./switch-runtime.ts";
import { removeSecrets, selectProjectFiles, selectVendoredServers } from "./vendored-servers.ts";

export interface UpdateArguments extends GlobalOptions, SwitchOptions {
  server?: string | undefined;
  add?: string[] | undefined;
  latest?: boolean | undefined;
  yes?: boolean | undefined;
}

/** Writes upstream's changes to the locks and merges them into the vendored files. */
export async function runUpdateCommand(args: UpdateArguments, context: Context): Promise<number> {
  const projectFiles = await selectProjectFiles(args, context);
  using _lock = await lockProjects(projectFiles, args.dryRun);
  const { reports, isBlocked } = await resolveGitConflicts(projectFiles, args, context);
  const codes = isBlocked ? [EXIT_CODES.drift] : [];
  if (!isBlocked) {
    const selectServers = (): VendoredDeclaration[] => selectVendoredServers(projectFiles, args.server, context);
    for (const file of args.runtime ? new Set(selectServers().map(({ file }) => file as string)) : []) {
      const switched = await (await import("./switch-runtime.ts")).switchRuntime(file, args, context);
      codes.push(switched.exitCode);
      reports.push(...switched.reports);
    }
    const updated = await updateServers(selectServers(), args, context);
    codes.push(updated.exitCode);
    reports.push(...updated.reports);
  }
  if (args.json) print(context, JSON.stringify(reports, undefined, 2));
  return combineExitCodes(codes);
}

// One server's failure does not affect the others.
async function updateServers(
  servers: readonly VendoredDeclaration[],
  args: UpdateArguments,
  context: Context,
): Promise<{ reports: JsonObject[]; exitCode: number }> {
  const codes: number[] = [];
  const reports: JsonObject[] = [];
  const [listings, { pinServer, toOutcomeJson }, { partitionInvalidTools }] = await Promise.all([
    listServers(
      servers,
      { latest: args.latest, shouldStart: (name, changes) => reviewPackages(name, changes, args, context) },
      context,
    ),
    import("./pin-server.ts"),
    import("../../catalog/input-schema.ts"),
  ]);
  const { add } = args;
  const catalogs = listings.map((listing) => (listing.status === "fulfilled" ? listing.value.catalog : undefined));
  if (add && catalogs.every((catalog) => catalog !== undefined)) {
    const isRequested = createToolFilter({ includeTools: add });
    const usable = catalogs.flatMap((catalog, index) =>
      filterOfferedTools(
        servers[index] as VendoredDeclaration,
        partitionInvalidTools(catalog, ({ name }) => isRequested(name)).tools,
      ),
    );
    const owner = servers.length === 1 ? `The server "${servers[0]?.name}"` : "This project";
    matchToolNames(
      usable.map(({ name }) => name),
      add,
      owner,
    );
  }

  for (const [index, server] of servers.entries()) {
    try {
      const listing = listings[index] as PromiseSettledResult<Listing>;
      if (listing.status === "rejected") throw listing.reason;
      const { lock: previous, packages, catalog } = listing.value;
      if (!catalog) {
        if (!args.json) print(context, `${server.name}: (dry run, the new packages are not installed or started)`);
        reports.push({ server: server.name, dryRun: true, packages: packages.changes });
        continue;
      }
      const choose = (tools: ToolDefinition[]): Promise<Set<string>> =>
        chooseNewTools(filterOfferedTools(server, tools), previous, args, context);
      const outcome = await pinServer(
        {
          server: removeSecrets(server),
          previous,
          catalog,
          packages,
          choose,
          dryRun: args.dryRun,
          isQuiet: args.json,
        },
        context,
      );
      codes.push(outcome.exitCode);
      reports.push(toOutcomeJson(outcome, context));
    } catch (error) {
      codes.push(reportFailure(error, context));
      reports.push({ server: server.name, error: toErrorJson(error) });
    }
  }
  return { reports, exitCode: combineExitCodes(codes) };
}

// Without `--latest`, the packages differ because the user edited the command, which needs no second approval.
async function reviewPackages(
  server: string,
  changes: PackageChange[],
  args: UpdateArguments,
  context: Context,
): Promise<boolean> {
  const { approvePackages, printPackageChanges } = await import("./approve-packages.ts");
  printPackageChanges(server, changes, args.json, context);
  if (!args.latest) return true;
  if (!args.dryRun && !args.yes) await approvePackages(server, context);
  return !args.dryRun;
}

async function chooseNewTools(
  tools: ToolDefinition[],
  previous: Lock,
  { add, yes }: UpdateArguments,
  context: Context,
): Promise<Set<string>> {
  if (add) return new Set(tools.map(({ name }) => name).filter(createToolFilter({ includeTools: add })));
  if (yes || !canPrompt(context)) return new Set();
  const declined = new Set(previous.declined);
  return (await import("./pick-tools.ts")).pickTools(
    tools.filter(({ name }) => !declined.has(name)),
    previous,
    context,
  );
}

function filterOfferedTools({ entry }: VendoredDeclaration, tools: readonly ToolDefinition[]): ToolDefinition[] {
  const passesFilters = createToolFilter(entry);
  return tools.filter((tool) => isVisibleToModel(tool) && passesFilters(tool.name));
}
