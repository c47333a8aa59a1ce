import type { JsonObject } from "../../../runtime/core/json.ts";
import type { FileStep, Plan } from "../../../vendor/plan.ts";
import { type Context, print } from "../../context.ts";
import { toPortablePath } from "../../portable-path.ts";

export const CONFLICT_ADVICE =
  "Keep the code that you need between the <<<<<<< and >>>>>>> markers, and delete the markers.";

const INACTIVE_EDIT_REMARK = "edited, but the tools no longer use this file, so your edit has no effect";

const REMARKS: Partial<Record<FileStep["action"], string>> = {
  merge: "your edits are kept",
  keep: "edited, so it stays; it is no longer generated",
  skip: "its code was moved and cannot be merged; apply the change by hand",
};

/** Prints one line for each file that a plan touches, and what to do about conflicts. */
export function printPlan({ name }: { name: string }, plan: Plan, dryRun: boolean, context: Context): void {
  if (plan.length === 0) {
    print(context, `${name}: up to date`);
    return;
  }
  const lines = plan.map((step) => {
    const path = toPortablePath(context.cwd, step.path);
    const location = step.conflictLines?.map((line) => `${path}:${line}`).join(", ") ?? path;
    const remark = step.detail ?? (step.isEditInactive ? INACTIVE_EDIT_REMARK : REMARKS[step.action]);
    return `  ${step.action.padEnd(8)} ${location}${remark ? ` (${remark})` : ""}`;
  });
  print(context, [`${name}:${dryRun ? " (dry run, nothing is written)" : ""}`, ...lines].join("\n"));
  if (plan.some(({ isBlocked, detail }) => isBlocked && detail))
    print(context, "Nothing was written. Change the override, then run this again.");
  else if (plan.some(({ isBlocked }) => isBlocked))
    print(
      context,
      `Nothing was written, since an earlier conflict is unresolved. ${CONFLICT_ADVICE} Then run this again.`,
    );
  else if (!dryRun && plan.some(({ conflictLines }) => conflictLines)) print(context, CONFLICT_ADVICE);
}

export function toPlanJson(plan: Plan, context: Context): JsonObject[] {
  return plan.map(({ path, action, conflictLines, detail }) => ({
    path: toPortablePath(context.cwd, path),
    action,
    conflictLines,
    detail,
  }));
}
