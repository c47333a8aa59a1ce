import { type Catalog, isVisibleToModel, type MalformedTool, type ToolDefinition } from "../../catalog/catalog.ts";
import { isSameJson } from "../../catalog/drift/compare-json.ts";
import { partitionInvalidTools } from "../../catalog/input-schema.ts";
import { getVendorDirectory, type VendoredDeclaration } from "../../config/project.ts";
import { toLockedServer } from "../../config/server-identity.ts";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import { type Drift, findDrift } from "../../lock/find-drift.ts";
import type { Lock } from "../../lock/lock.ts";
import type { PackageSelection } from "../../packages/select-package-lock.ts";
import { createInterruptedError } from "../../runtime/core/abort.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { applyPlan } from "../../vendor/apply-plan.ts";
import { createNextLock } from "../../vendor/next-lock.ts";
import { hasUnresolvedSteps, type Plan } from "../../vendor/plan.ts";
import { addPackageLockSteps } from "../../vendor/plan-package-lock.ts";
import { planUpdate } from "../../vendor/plan-update.ts";
import { listVisibleTools } from "../../vendor/policy/lock-policy.ts";
import { type Context, print, printNotice } from "../context.ts";
import { toPortablePath } from "../portable-path.ts";
import { listUnpinnedMismatches } from "./check/exports.ts";
import { getFloatingVersionNotice } from "./floating-notice.ts";
import { listLockNotices } from "./reports/lock-notices.ts";
import { printPlan, toPlanJson } from "./reports/plan-report.ts";

export interface PinRequest {
  server: VendoredDeclaration;
  previous: Lock | undefined;
  catalog: Catalog;
  /** The package lock that `catalog` was read from. */
  packages: PackageSelection;
  /** Given by `add`, for a first lock. A later one keeps what the first was given. */
  header?: Pick<Lock, "export" | "naming">;
  /** Picks the tools to pin besides those that are pinned already. */
  choose(tools: ToolDefinition[]): Promise<Set<string>>;
  /** The steps that write the server into `mcpin.json`.  */
  declare?(): Plan;
  dryRun?: boolean | undefined;
  /** Prints no result, since the caller prints JSON. */
  isQuiet?: boolean | undefined;
}

export interface PinResult {
  server: VendoredDeclaration;
  lock: Lock;
  /** The tools of `lock` as a model receives them. */
  visibleTools: ToolDefinition[];
  /** How the server differed from its earlier lock, if it had one. */
  drift: Drift | undefined;
  packages: PackageSelection;
  plan: Plan;
  malformed: MalformedTool[];
  isNew: boolean;
  dryRun: boolean;
  exitCode: number;
}

/** The path that `add` and `update` share: choose tools, make the next lock, plan the files, and write them. */
export async function pinServer(request: PinRequest, context: Context): Promise<PinResult> {
  const { server, previous, packages, dryRun = false } = request;
  const pinned = new Map(previous?.tools.map(({ definition }) => [definition.name, definition]));
  const drift = previous && findDrift(previous, request.catalog);
  const changed = new Set(drift?.changes.map(({ tool }) => tool));
  // An unchanged tool is replaced by its pinned definition, so that it is not validated again.
  const tools = request.catalog.tools.map((tool) => (!changed.has(tool.name) && pinned.get(tool.name)) || tool);
  const catalog = partitionInvalidTools({ ...request.catalog, tools }, (tool) => tool !== pinned.get(tool.name));
  const malformed = catalog.malformed ?? [];
  for (const { name, problem } of malformed) {
    printNotice(
      context,
      `The tool "${name}" ${pinned.has(name) ? "stays as it was pinned" : "is left out"}: ${problem}.`,
    );
  }
  const notice = request.header && !packages.lockfile && (await getFloatingVersionNotice(server));
  if (notice) printNotice(context, notice);
  if (drift && !request.isQuiet && (drift.changes.length + drift.newTools.length > 0 || drift.newDefinitions)) {
    const { renderDrift } = await import("./reports/drift-report.ts");
    print(context, `${await renderDrift(server.name, drift)}\n`);
  }

  for (const { name } of catalog.tools.filter((tool) => !isVisibleToModel(tool) && pinned.has(tool.name)))
    printNotice(context, `The tool "${name}" is unpinned: its server does not offer it to models.`);
  const added = await request.choose(catalog.tools.filter(isVisibleToModel));
  const { export: stem, naming } = (previous ?? request.header) as Lock;
  const header = { server: toLockedServer(server.entry), export: stem, naming };
  const { lockVersion, server: lockedServer, ...definitions } = createNextLock(header, previous, catalog, added);
  const next: Lock = { lockVersion, server: lockedServer, packageLock: packages.lockfile?.manager, ...definitions };
  const change = { previous, next: previous && isSameJson(previous, next) ? previous : next, added };
  const code = await planUpdate(server, change, request.declare);
  const plan = addPackageLockSteps(code, server, packages.lockfile);
  if (context.signal.aborted) throw createInterruptedError(context.signal);
  const isBlocked = plan.some((step) => step.isBlocked);
  if (!dryRun) applyPlan(plan, server.root);
  if (!request.isQuiet && (previous || dryRun || hasUnresolvedSteps(plan))) printPlan(server, plan, dryRun, context);

  const hasInvalidTool = drift?.changes.some(({ kind }) => kind === "malformed");
  const lock = isBlocked ? (previous ?? { ...next, tools: [] }) : next;
  const visibleTools = listVisibleTools(server, lock);
  if (added.size > 0) for (const notice of listLockNotices(server, visibleTools)) printNotice(context, notice);
  const unpinned = previous && !dryRun ? listUnpinnedMismatches(server, lock, context) : [];
  for (const { path, problem } of unpinned) printNotice(context, `${path} ${problem}`);
  const exitCode = hasUnresolvedSteps(plan) || hasInvalidTool || unpinned.length > 0 ? EXIT_CODES.drift : 0;
  return {
    server,
    lock,
    visibleTools,
    drift,
    packages,
    plan,
    malformed,
    isNew: !previous && !isBlocked,
    dryRun,
    exitCode,
  };
}

export function toOutcomeJson(
  { server, lock, drift, packages, plan, malformed, dryRun }: PinResult,
  context: Context,
): JsonObject {
  return {
    server: server.name,
    folder: toPortablePath(context.cwd, getVendorDirectory(server)),
    dryRun,
    changes: drift?.changes ?? [],
    packages: packages.changes,
    newTools: drift?.newTools.map(({ name }) => name) ?? [],
    tools: lock.tools.map(({ definition, ...names }) => ({ name: definition.name, ...names })),
    declined: lock.declined,
    malformed,
    files: toPlanJson(plan, context),
  };
}
