import type { Declaration } from "../../config/declaration.ts";
import { requireDeclaration } from "../../config/find-server.ts";
import { hasSameSource, type RunningServer } from "../../connections/pooled-server.ts";
import { raceWithAbort } from "../../runtime/core/abort.ts";
import { isMcpinError, McpinError } from "../../runtime/errors.ts";
import { listAncestorDirectories } from "../../runtime/stdio/project-root.ts";
import { getMcpinHome } from "../../system/home.ts";
import { getLogFilePath } from "../../system/log-file.ts";
import { readText } from "../../system/read-file.ts";
import {
  type Context,
  createSearch,
  type Daemon,
  formatCount,
  type GlobalOptions,
  getSession,
  print,
  printNotice,
  type SessionOptions,
} from "../context.ts";
import { openToolSet } from "../open-tool-set.ts";
import { withSpinner } from "../spinner.ts";
import { printJson, writeOutput } from "./print-result.ts";

interface DaemonRequest extends SessionOptions {
  server: string | undefined;
}

export async function runStartCommand(request: DaemonRequest, context: Context): Promise<number> {
  const { server } = request;
  const { launched } = requireDaemon(context);
  if (server === undefined)
    return printReport(
      launched ? "Started the daemon." : "The daemon is already running.",
      { running: true, pid: process.pid },
      request,
      context,
    );
  await using toolSet = openToolSet(server, request, context);
  const pendingClient = raceWithAbort(toolSet.getConnection().getClient(), context.signal);
  await withSpinner("Starting the server", Promise.resolve(pendingClient), context);
  return printReport("The server is running.", { running: true, pid: process.pid }, request, context);
}

export async function runStopCommand(request: DaemonRequest, context: Context): Promise<number> {
  const { daemon, pool } = context;
  if (!daemon) return printReport("The daemon is not running.", { stopped: 0 }, request, context);
  const { server } = request;
  const session = getSession(request, context);
  if (server !== undefined || session !== undefined) {
    const matchesDeclaration = server === undefined ? undefined : createProjectFilter(server, request, context);
    const stopped = await pool.stop({ session, matchesDeclaration });
    const scope = session === undefined ? "the default session" : `the session "${session}"`;
    const subject =
      server === undefined ? "No server is running in" : "No server of that name is running for this project in";
    return printReport(
      stopped > 0 ? `Stopped ${formatCount(stopped, "server")}.` : `${subject} ${scope}.`,
      { stopped },
      request,
      context,
    );
  }
  const stopped = pool.list().length;
  await daemon.stop();
  return printReport(`Stopped the daemon and ${formatCount(stopped, "server")}.`, { stopped }, request, context);
}

export async function runStatusCommand(request: DaemonRequest, context: Context): Promise<number> {
  const { daemon, pool } = context;
  if (!daemon) return printReport("The daemon is not running.", { running: false, servers: [] }, request, context);
  const servers = pool
    .list()
    .filter(({ name, session }) => name === (request.server ?? name) && session === (request.session ?? session));
  const memoryBytes = process.memoryUsage.rss();
  const summary = `The daemon is running: process ${process.pid}, up ${formatElapsedTime(daemon.startedAt)}, ${Math.round(memoryBytes / 2 ** 20)} MB.`;
  const lines =
    servers.length > 0
      ? servers.map(formatServerStatus)
      : [`No server${request.server ? " of that name" : ""} is running.`];
  const fields = { running: true, pid: process.pid, startedAt: daemon.startedAt, memoryBytes, servers };
  return printReport([summary, ...lines].join("\n"), fields, request, context);
}

export async function runLogsCommand(request: DaemonRequest, context: Context): Promise<number> {
  const path = getLogFilePath(getMcpinHome(context.env, context.cwd), request.server);
  const text = (readText(`${path}.1`) ?? "") + (readText(path) ?? "");
  if (request.json) printJson({ path, text }, request, context);
  else if (text) writeOutput(text, context);
  else printNotice(context, `Nothing has been logged${request.server ? " for a server of that name" : ""}.`);
  return 0;
}

export function requireDaemon({ daemon }: Context): Daemon {
  if (daemon) return daemon;
  throw new McpinError(
    "daemon_unavailable",
    "This command requires the daemon, which is disabled or could not start. Other commands start their servers themselves.",
  );
}

function createProjectFilter(
  server: string,
  options: GlobalOptions,
  context: Context,
): (other: Declaration) => boolean {
  try {
    const declaration = requireDeclaration(server, createSearch(options, context));
    return (other) => hasSameSource(other, declaration);
  } catch (error) {
    if (!isMcpinError(error)) throw error;
    // A server can still be stopped after its entry was removed, or its config file became invalid.
    const directories = new Set(listAncestorDirectories(context.cwd));
    return ({ name, root }) => name === server && directories.has(root);
  }
}

function printReport(text: string, fields: object, flags: GlobalOptions, context: Context): number {
  if (flags.json) printJson(fields, flags, context);
  else print(context, text);
  return 0;
}

function formatServerStatus({ name, session, place, pid, users, lastUsedAt }: RunningServer): string {
  const activity =
    users > 0 ? `in use by ${formatCount(users, "command")}` : `idle for ${formatElapsedTime(lastUsedAt)}`;
  return [name, session && `session ${JSON.stringify(session)}`, pid && `process ${pid}`, activity, place]
    .filter(Boolean)
    .join("  ");
}

function formatElapsedTime(timestampMs: number): string {
  const seconds = Math.round((Date.now() - timestampMs) / 1000);
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
