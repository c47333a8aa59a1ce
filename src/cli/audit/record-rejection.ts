import type { Search } from "../../config/config-sources.ts";
import { requireDeclaration } from "../../config/find-server.ts";
import { readTraceEnvironment } from "../../observability/trace-environment.ts";
import { isMcpinError } from "../../runtime/errors.ts";
import { createCallRecorder, type RecorderOptions } from "../../tools/call-recorder.ts";
import { type Context, createSearch, type GlobalOptions, printNotice } from "../context.ts";

/** A call as a command line or a batch line names it. */
export interface CallTarget extends GlobalOptions {
  server: string;
  tool: string;
}

export function createRecorderOptions(search: Search, context: Context): RecorderOptions {
  return { search, entryPoint: "cli", onWarning: (message) => printNotice(context, `mcpin: ${message}`) };
}

/** Runs a step that precedes the pipeline, such as reading the arguments or the policy, and records its failure. */
export async function recordIfRejected<Result>(
  target: CallTarget,
  context: Context,
  runStep: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await runStep();
  } catch (error) {
    recordRejection(target, error, context);
    throw error;
  }
}

/** Records a call that did not reach the pipeline, unless no server has the name. */
export function recordRejection(target: CallTarget, error: unknown, context: Context): void {
  const search = createSearch(target, context);
  const server = findServerName(target.server, search);
  if (server === undefined || (isMcpinError(error) && error.variable === "MCPIN_AUDIT")) return;
  const call = { tool: target.tool, _meta: readTraceEnvironment(context.env) };
  createCallRecorder(server, createRecorderOptions(search, context)).recordRejection(call, error);
}

function findServerName(nameOrUrl: string, search: Search): string | undefined {
  try {
    return requireDeclaration(nameOrUrl, search).name;
  } catch (error) {
    // Any other error, such as a malformed policy, concerns an entry or a file that may declare the name.
    return isMcpinError(error) && error.reason !== "unknown_server" ? nameOrUrl : undefined;
  }
}
