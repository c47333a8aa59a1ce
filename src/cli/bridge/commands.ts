import type { Declaration } from "../../config/declaration.ts";
import { findAllDeclarations } from "../../config/find-server.ts";
import { findSkill, type Skill } from "../../config/find-skill.ts";
import { resolveServer } from "../../config/resolve-server.ts";
import type { RunningServer } from "../../connections/pooled-server.ts";
import { selectLock } from "../../lock/select-lock.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { describeError, isMcpinError, McpinError } from "../../runtime/errors.ts";
import { readEffectiveLockfile } from "../../tools/effective-lockfile.ts";
import { recordIfRejected } from "../audit/record-rejection.ts";
import {
  type Context,
  createSearch,
  type GlobalOptions,
  getSession,
  print,
  printNotice,
  toPoolServer,
} from "../context.ts";
import { getExitCode } from "../exit-codes.ts";
import { openToolSet } from "../open-tool-set.ts";
import { requireDaemon } from "../shell/daemon-commands.ts";
import { parseJsonObject } from "../shell/exact-json.ts";
import { printJson } from "../shell/print-result.ts";
import { createCallOptions, sendCall } from "../shell/send-call.ts";

interface BridgeRequest extends GlobalOptions {
  argv: string[];
}

/** Wraps a command so that it reports an error as the original does: one line of JSON on stderr. */
export function withJsonErrors(
  command: (request: BridgeRequest, context: Context) => void | Promise<void>,
): (request: BridgeRequest, context: Context) => Promise<number> {
  return async (request, context) => {
    try {
      await command(request, context);
      return 0;
    } catch (error) {
      printNotice(context, JSON.stringify({ success: false, error: describeError(error) }));
      return getExitCode(error);
    }
  };
}

export async function runCallCommand(request: BridgeRequest, context: Context): Promise<void> {
  const [server = "", name = "", json] = request.argv;
  const target = { ...request, server, tool: name };
  const args = await recordIfRejected(target, context, () => (json ? parseArguments(json) : {}));
  await using toolSet = await recordIfRejected(target, context, () =>
    openToolSet(server, { ...request, reportsCrashesOnly: true }, context),
  );
  // The original leaves all validation to the server, but a lock applies on every entry point.
  const options = createCallOptions({ check: toolSet.lock !== undefined }, context);
  const { result, outputError } = await sendCall(toolSet, name, args, options, context);
  printJson(result, {}, context);
  if (outputError) printNotice(context, `mcpin: ${outputError.message}`);
}

export async function runListToolsCommand(request: BridgeRequest, context: Context): Promise<void> {
  await using toolSet = openToolSet(request.argv[0] as string, { ...request, reportsCrashesOnly: true }, context);
  const { tools, malformed = [] } = await toolSet.list(context.signal);
  for (const { name, problem } of malformed) printNotice(context, `mcpin: "${name}" is omitted: ${problem}.`);
  printJson(
    tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    {},
    context,
  );
}

export function runListServersCommand(request: BridgeRequest, context: Context): void {
  const { declarations, problems } = findAllDeclarations(createSearch(request, context));
  if (declarations.length === 0) {
    if (problems[0]) throw problems[0].error;
    requireSkill(request, context);
  }
  for (const { error } of problems) printNotice(context, `mcpin: ${error.message}`);
  const servers = declarations.map((declaration) => {
    const runningServer = findRunningServer(declaration, request, context);
    return {
      name: declaration.name,
      running: runningServer !== undefined,
      lastUsed: runningServer?.lastUsedAt ?? null,
    };
  });
  printJson(servers, {}, context);
}

export function runStartCommand(_request: BridgeRequest, context: Context): void {
  printSuccess(requireDaemon(context).launched ? "Daemon started" : "Daemon already running", context);
}

export async function runStopCommand(_request: BridgeRequest, context: Context): Promise<void> {
  await context.daemon?.stop();
  printSuccess(context.daemon ? "Daemon stopped" : "Daemon not running", context);
}

export function runStatusCommand(request: BridgeRequest, context: Context): void {
  if (!context.daemon) {
    print(context, JSON.stringify({ running: false, message: "Daemon not running" }));
    return;
  }
  const search = createSearch(request, context);
  const skill = ignoreUsageError(() => findSkill(search));
  const declarations = ignoreUsageError(() => findAllDeclarations(search).declarations) ?? [];
  const fields = {
    running: true,
    configPath: skill?.path ?? null,
    skillName: skill?.name ?? null,
    serverCount: declarations.length,
    runningCount: declarations.filter((declaration) => findRunningServer(declaration, request, context)).length,
  };
  printJson(fields, {}, context);
}

export function runValidateCommand(request: BridgeRequest, context: Context): void {
  const { path, name, description, declarations, problems } = requireSkill(request, context);
  if (problems[0]) throw problems[0].error;
  if (!description)
    throw new McpinError("invalid_config", `${path} requires a "description" in its frontmatter.`, { path });
  printJson(
    { success: true, path, name, description, servers: declarations.map((server) => server.name) },
    {},
    context,
  );
}

function parseArguments(json: string): JsonObject {
  try {
    return parseJsonObject(json, "The arguments");
  } catch {
    throw new McpinError("invalid_input", "Invalid JSON arguments");
  }
}

function requireSkill(request: BridgeRequest, context: Context): Skill {
  const skill = findSkill(createSearch(request, context));
  if (skill) return skill;
  throw new McpinError("missing_file", "No SKILL.md found");
}

function findRunningServer(
  declaration: Declaration,
  request: BridgeRequest,
  context: Context,
): RunningServer | undefined {
  return ignoreUsageError(() => {
    const search = createSearch(request, context);
    const lockfile = readEffectiveLockfile(selectLock(declaration, search), { search });
    const server = toPoolServer({ ...resolveServer(declaration, context.env), lockfile }, context);
    return context.pool.find(server, getSession({}, context));
  });
}

// The daemon's status is printed even if a config file is invalid or a variable is unset.
function ignoreUsageError<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isMcpinError(error) && error.code === "usage") return undefined;
    throw error;
  }
}

function printSuccess(message: string, context: Context): void {
  print(context, JSON.stringify({ success: true, message }));
}
