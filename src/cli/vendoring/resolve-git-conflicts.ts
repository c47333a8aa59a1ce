import { dirname } from "node:path";
import { listVendoredServers, readProject } from "../../config/project.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { applyPlan } from "../../vendor/apply-plan.ts";
import { planProjectResolution, planServerResolution } from "../../vendor/git-conflicts/plan-resolution.ts";
import type { Plan } from "../../vendor/plan.ts";
import type { Context } from "../context.ts";
import { toPortablePath } from "../portable-path.ts";
import { printPlan, toPlanJson } from "./reports/plan-report.ts";
import { removeSecrets } from "./vendored-servers.ts";

export interface Resolution {
  /** One for each project that had conflicts. */
  reports: JsonObject[];
  /** Whether a file still has markers that keep mcpin from reading it. */
  isBlocked: boolean;
}

/** Resolves the conflicts that a git merge left in mcpin's files, keeping both sides' servers, tools and edits. */
export async function resolveGitConflicts(
  projectFiles: readonly string[],
  { dryRun = false, json }: { dryRun?: boolean | undefined; json?: boolean | undefined },
  context: Context,
): Promise<Resolution> {
  const resolution: Resolution = { reports: [], isBlocked: false };
  for (const file of projectFiles) {
    const steps: Plan = [];
    const runPlan = (plan: Plan): void => {
      if (!dryRun) applyPlan(plan, dirname(file));
      steps.push(...plan);
    };
    const isBlocked = (): boolean => (dryRun ? steps.length > 0 : steps.some((step) => step.isBlocked));
    runPlan(planProjectResolution(file));
    for (const server of isBlocked() ? [] : listVendoredServers(readProject(file)))
      runPlan(await planServerResolution(removeSecrets(server)));
    if (steps.length === 0) continue;
    if (!json) printPlan({ name: "Git conflicts" }, steps, dryRun, context);
    resolution.reports.push({ project: toPortablePath(context.cwd, file), files: toPlanJson(steps, context) });
    resolution.isBlocked ||= isBlocked();
  }
  return resolution;
}
