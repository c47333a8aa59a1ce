import { join } from "node:path";
import { LOCK_FILE } from "../../config/file-names.ts";
import {
  editProject,
  getVendorDirectory,
  listVendoredServers,
  readProject,
  type VendoredDeclaration,
} from "../../config/project.ts";
import type { RuntimeMode } from "../../config/vendor-settings.ts";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import { readLock } from "../../lock/lock.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { readConfigText } from "../../system/read-file.ts";
import { applyPlan } from "../../vendor/apply-plan.ts";
import { getInstallCommands } from "../../vendor/install-commands.ts";
import { hasUnresolvedSteps, planRecordFile } from "../../vendor/plan.ts";
import { planServer } from "../../vendor/plan-server.ts";
import { getRuntimeDirectory } from "../../vendor/runtime-copy.ts";
import { dependsOnMcpin } from "../../vendor/runtime-mode.ts";
import { type Context, printNotice } from "../context.ts";
import { toPortablePath } from "../portable-path.ts";
import { printPlan, toPlanJson } from "./reports/plan-report.ts";
import { removeSecrets } from "./vendored-servers.ts";

export interface SwitchOptions {
  runtime?: RuntimeMode | undefined;
  dryRun?: boolean | undefined;
  json?: boolean | undefined;
}

/** Regenerates the code of a project's servers for `options.runtime`, from their locks. It starts no server. */
export async function switchRuntime(
  projectFile: string,
  { runtime, dryRun = false, json }: SwitchOptions,
  context: Context,
): Promise<{ reports: JsonObject[]; exitCode: number }> {
  const reports: JsonObject[] = [];
  let exitCode = 0;
  if (!runtime) return { reports, exitCode };
  const project = readProject(projectFile);
  const servers = listVendoredServers(project)
    .filter(({ vendor }) => !vendor.lockOnly && (vendor.runtime ?? "copy") !== runtime)
    .map((server) => removeSecrets({ ...server, vendor: { ...server.vendor, runtime } }));
  for (const server of servers) {
    const lock = readLock(join(getVendorDirectory(server), LOCK_FILE));
    const files = await planServer(server, { previous: lock, next: lock });
    const config = editProject(projectFile, server.name, { vendor: server.vendor });
    const plan = files.some(({ isBlocked }) => isBlocked)
      ? files
      : [...planRecordFile(projectFile, readConfigText(projectFile), config), ...files];
    if (!dryRun) applyPlan(plan, server.root);
    if (!json) printPlan(server, plan, dryRun, context);
    if (hasUnresolvedSteps(plan)) exitCode = EXIT_CODES.drift;
    reports.push({ server: server.name, runtime, files: toPlanJson(plan, context) });
  }
  if (!dryRun) printNextSteps(servers, context);
  if (runtime === "package" && !dependsOnMcpin(project.root))
    printNotice(context, 'The generated code imports mcpin. List mcpin under "dependencies" in package.json.');
  return { reports, exitCode };
}

function printNextSteps(servers: readonly VendoredDeclaration[], context: Context): void {
  // A stdio server needs every package that an HTTP server does.
  const server = servers.find(({ entry }) => "command" in entry) ?? servers[0];
  if (!server) return;
  const copyPath = `${toPortablePath(context.cwd, getRuntimeDirectory(server))}/`;
  if (server.vendor.runtime === "package") {
    printNotice(context, `Where your own code imports from ${copyPath}, import from mcpin/runtime/ instead.`);
    return;
  }
  const commands = getInstallCommands(server, context.env).map((command) => `\n  ${command}`);
  printNotice(context, `Install what the runtime in ${copyPath} imports:${commands.join("")}`);
}
