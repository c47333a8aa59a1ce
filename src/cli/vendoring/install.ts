import { existsSync } from "node:fs";
import type { Declaration } from "../../config/declaration.ts";
import { findDeclaration } from "../../config/find-server.ts";
import { selectLock } from "../../lock/select-lock.ts";
import { createPackageContext } from "../../packages/package-context.ts";
import { createInterruptedError } from "../../runtime/core/abort.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import {
  getInstallationPath,
  installLockfile,
  pruneInstallations,
  touchInstallation,
} from "../../runtime/stdio/installation.ts";
import { matchLockfile } from "../../runtime/stdio/lockfile.ts";
import { readEffectiveLockfile } from "../../tools/effective-lockfile.ts";
import { type Context, createSearch, formatCount, type GlobalOptions, print } from "../context.ts";
import { combineExitCodes, reportFailure } from "../exit-codes.ts";
import { withSpinner } from "../spinner.ts";
import { toErrorJson } from "./list-servers.ts";
import { selectProjectFiles, selectVendoredServers } from "./vendored-servers.ts";

export interface InstallArguments extends GlobalOptions {
  server?: string | undefined;
}

interface Installation {
  status: "installed" | "present";
  path: string;
  packageCount: number;
}

/** Installs the locked packages of one server, or of every pinned server. It starts none, and needs none of their variables. */
export async function runInstallCommand(args: InstallArguments, context: Context): Promise<number> {
  const named = args.server === undefined ? undefined : findDeclaration(args.server, createSearch(args, context));
  const servers = named
    ? [named]
    : selectVendoredServers(await selectProjectFiles(args, context), args.server, context);
  const codes: number[] = [];
  const reports: JsonObject[] = [];
  const installedPaths: string[] = [];
  for (const server of servers) {
    try {
      const installation = await installServer(server, args, context);
      if (installation) installedPaths.push(installation.path);
      reports.push({ server: server.name, status: "unlocked", ...installation });
      if (!args.json) print(context, `${server.name}: ${describeInstallation(installation)}`);
    } catch (error) {
      if (context.signal.aborted) throw createInterruptedError(context.signal);
      codes.push(reportFailure(error, context));
      reports.push({ server: server.name, status: "error", error: toErrorJson(error) });
    }
  }
  for (const path of installedPaths) await pruneInstallations(path);
  if (args.json) print(context, JSON.stringify(reports, undefined, 2));
  return combineExitCodes(codes);
}

async function installServer(
  server: Declaration,
  args: GlobalOptions,
  context: Context,
): Promise<Installation | undefined> {
  const search = createSearch(args, context);
  const lockfile = readEffectiveLockfile(selectLock(server, search), { search });
  if (!lockfile || "url" in server.entry) return undefined;
  const packageCount = matchLockfile(lockfile, server.entry, server.name).contents.packages.length;
  const packageContext = createPackageContext(server, context.env, context.signal);
  const path = getInstallationPath(lockfile, packageContext.options);
  const isPresent = existsSync(path);
  if (!isPresent)
    await withSpinner(
      `Installing the packages of "${server.name}"`,
      installLockfile(lockfile, path, packageContext),
      context,
    );
  touchInstallation(path);
  return { status: isPresent ? "present" : "installed", path, packageCount };
}

function describeInstallation(installation: Installation | undefined): string {
  if (!installation) return "no package lock";
  const { status, path, packageCount } = installation;
  return `${formatCount(packageCount, "package")} ${status === "present" ? "already installed" : "installed"} in ${path}`;
}
