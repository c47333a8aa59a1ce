import { join } from "node:path";
import { matchToolNames } from "../../catalog/select-tools.ts";
import { LOCK_FILE } from "../../config/file-names.ts";
import { editProject, getVendorDirectory, type VendoredDeclaration } from "../../config/project.ts";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import { findLock, type Lock, readLock } from "../../lock/lock.ts";
import { McpinError } from "../../runtime/errors.ts";
import { readConfigText } from "../../system/read-file.ts";
import { applyPlan } from "../../vendor/apply-plan.ts";
import { hasUnresolvedSteps, type Plan, planRecordFile } from "../../vendor/plan.ts";
import { addPackageLockSteps } from "../../vendor/plan-package-lock.ts";
import { planServer } from "../../vendor/plan-server.ts";
import { planToolRemoval } from "../../vendor/plan-update.ts";
import { type Context, type GlobalOptions, print } from "../context.ts";
import { lockProjects } from "./project-lock.ts";
import { printPlan, toPlanJson } from "./reports/plan-report.ts";
import { removeSecrets, selectProjectFiles, selectVendoredServers } from "./vendored-servers.ts";

export interface RemoveArguments extends GlobalOptions {
  server: string;
  tools: string[];
  dryRun?: boolean | undefined;
}

/** Unpins some tools, or a whole server. It starts no server, and an edited file stays. */
export async function runRemoveCommand(args: RemoveArguments, context: Context): Promise<number> {
  const projectFiles = await selectProjectFiles(args, context);
  using _lock = await lockProjects(projectFiles, args.dryRun);
  const matches = selectVendoredServers(projectFiles, args.server, context);
  if (matches.length > 1) {
    const files = matches.map(({ file }) => file).join(" and ");
    throw new McpinError("duplicate_name", `"${args.server}" is pinned in ${files}. Choose one with -c.`);
  }
  const server = removeSecrets(matches[0] as VendoredDeclaration);
  const plan = await (args.tools.length > 0 ? planWithoutTools(server, args.tools) : planWithoutServer(server));
  if (!args.dryRun) applyPlan(plan, server.root);
  if (args.json)
    print(context, JSON.stringify({ server: server.name, files: toPlanJson(plan, context) }, undefined, 2));
  else printPlan(server, plan, args.dryRun ?? false, context);
  return hasUnresolvedSteps(plan) ? EXIT_CODES.drift : 0;
}

function planWithoutTools(server: VendoredDeclaration, patterns: readonly string[]): Promise<Plan> {
  const previous = readLock(join(getVendorDirectory(server), LOCK_FILE));
  const removed = matchToolNames(
    previous.tools.map(({ definition }) => definition.name),
    patterns,
    `The lock of "${server.name}"`,
  );
  const next: Lock = {
    ...previous,
    tools: previous.tools.filter(({ definition }) => !removed.has(definition.name)),
    declined: [...previous.declined, ...removed].sort(),
  };
  return planToolRemoval(server, previous, next);
}

async function planWithoutServer(server: VendoredDeclaration): Promise<Plan> {
  const file = server.file as string;
  const files = await planServer(server, {
    previous: findLock(join(getVendorDirectory(server), LOCK_FILE)),
    next: undefined,
  });
  if (files.some(({ isBlocked }) => isBlocked)) return files;
  return [
    ...addPackageLockSteps(files, server, undefined),
    ...planRecordFile(file, readConfigText(file), editProject(file, server.name, undefined)),
  ];
}
