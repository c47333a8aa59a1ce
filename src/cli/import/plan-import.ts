import { type ClientFile, listClientFiles } from "../../clients/client-files.ts";
import { type PinnedServer, planCombinedRewrites, planRewrites, type Rewrite } from "../../clients/connect-entries.ts";
import { type Document, readMembers } from "../../clients/edit/document.ts";
import { createLauncher, type Launcher } from "../../clients/launcher.ts";
import { type PlannedPin, planPins } from "../../clients/plan-pins.ts";
import { type ClientServer, readClientServer } from "../../clients/read-server.ts";
import { listScopes, readClientFile, type Scope } from "../../clients/scopes.ts";
import { readProject } from "../../config/project.ts";
import { isServeEntry } from "../../config/serve-entry.ts";
import { McpinError } from "../../runtime/errors.ts";
import type { GlobalOptions } from "../context.ts";
import type { Report, Subject } from "./report.ts";

export interface ImportArguments extends GlobalOptions {
  files: string[];
  connect?: boolean | undefined;
  combine?: boolean | undefined;
  dryRun?: boolean | undefined;
  yes?: boolean | undefined;
}

/** A scope that has servers to import. `launcher` is present with `--connect`. */
interface ImportedScope {
  scope: Scope;
  document: Document;
  servers: ClientServer[];
  launcher: Launcher | undefined;
}

/** Reads the clients' files. Throws `unknown_server` if they have no entry at all. */
export function readScopes(args: ImportArguments, report: Report): ImportedScope[] {
  const files = listClientFiles(args.files, report.context);
  const results = files.map((file) => readFileScopes(file, args, report));
  if (results.some(({ isEmpty }) => !isEmpty)) return results.flatMap(({ scopes }) => scopes);
  const message =
    args.files.length > 0
      ? `No server is declared in ${files.map(({ path }) => path).join(", ")}.`
      : "No client's config file declares a server. Name a file, as in: mcpin import path/to/mcp.json";
  throw new McpinError("unknown_server", message);
}

/** Plans the pins of each `mcpin.json`. */
export function planAllPins(scopes: readonly ImportedScope[], report: Report): PlannedPin[] {
  const servers = scopes.flatMap((scope) => scope.servers);
  return [...Map.groupBy(servers, ({ scope }) => scope.projectFile)].flatMap(([projectFile, projectServers]) => {
    try {
      return planPins(projectServers, readProject(projectFile));
    } catch (error) {
      report.addFailure(projectServers.map(toSubject), error);
      return [];
    }
  });
}

/** Plans the rewrites of a scope's servers that have one of `pins`. */
export function planScopeRewrites(
  { scope, document, servers, launcher }: ImportedScope,
  pins: readonly PlannedPin[],
  { combine }: ImportArguments,
): Rewrite[] {
  if (!launcher) return [];
  const pinnedServers = servers.flatMap((server): PinnedServer[] => {
    const pin = pins.find((candidate) => candidate.servers.includes(server));
    return pin ? [{ ...server, pinName: pin.name }] : [];
  });
  return combine
    ? planCombinedRewrites(pinnedServers, launcher, scope, document)
    : planRewrites(pinnedServers, launcher);
}

export function toSubject({ scope, name }: ClientServer): Subject {
  return { file: scope.path, name };
}

function readFileScopes(
  file: ClientFile,
  args: ImportArguments,
  report: Report,
): { scopes: ImportedScope[]; isEmpty: boolean } {
  try {
    const document = readClientFile(file);
    const scopes = listScopes(file, document, report.context).filter(
      ({ keyPath }) => readMembers(document, keyPath).size > 0,
    );
    const importedScopes = scopes.flatMap((scope) => {
      const servers = readServers(scope, document, report);
      if (servers.length === 0) return [];
      return [{ scope, document, servers, launcher: args.connect ? createLauncher(scope, report.context) : undefined }];
    });
    return { scopes: importedScopes, isEmpty: scopes.length === 0 };
  } catch (error) {
    report.addFailure([{ file: file.path }], error);
    return { scopes: [], isEmpty: false };
  }
}

function readServers(scope: Scope, document: Document, report: Report): ClientServer[] {
  const servers: ClientServer[] = [];
  for (const [name, raw] of readMembers(document, scope.keyPath)) {
    try {
      if (isServeEntry(raw)) report.addOutcome({ file: scope.path, name }, "unchanged");
      else servers.push(readClientServer(scope, name, document, report.context));
    } catch (error) {
      report.addFailure([{ file: scope.path, name }], error);
    }
  }
  return servers;
}
