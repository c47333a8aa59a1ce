import type { ToolDefinition } from "../../catalog/catalog.ts";
import { renderSignature } from "../../catalog/signature.ts";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { copyError, isMcpinError, McpinError } from "../../runtime/errors.ts";
import type { Progress } from "../../runtime/session/request.ts";
import { recordIfRejected } from "../audit/record-rejection.ts";
import { runDescribeCommand } from "../browsing/describe.ts";
import type { Context } from "../context.ts";
import { openToolSet } from "../open-tool-set.ts";
import { withSpinner } from "../spinner.ts";
import { type OutputFlags, printFailedResult, printJson, printResult } from "./print-result.ts";
import { readArguments } from "./read-arguments.ts";
import { buildArguments, type CallFlags, type CallOutcome, createCallOptions, sendCall } from "./send-call.ts";

export interface CallRequest extends CallFlags, OutputFlags {
  server: string;
  tool: string;
  argv: string[];
  structured?: boolean | undefined;
  help?: boolean | undefined;
}

export async function runCallCommand(request: CallRequest, context: Context): Promise<number> {
  if (request.help) return runDescribeCommand({ ...request, tools: [request.tool] }, context);
  const input = await recordIfRejected(request, context, () => readArguments(request.argv, context));
  await using toolSet = await recordIfRejected(request, context, () => openToolSet(request.server, request, context));
  let spinnerLabel = "Waiting for the server";
  let definition: ToolDefinition | undefined;

  function getArguments(tool: ToolDefinition): JsonObject {
    definition = tool;
    spinnerLabel = `Calling ${tool.name}`;
    return buildArguments(input, tool);
  }
  function onProgress(progress: Progress): void {
    spinnerLabel = `${request.tool}: ${formatProgress(progress)}`;
  }

  const options = { ...createCallOptions(request, context), onProgress };
  const pendingCall = sendCall(toolSet, request.tool, getArguments, options, context).catch((error: unknown) => {
    throw definition ? appendSignature(error, definition) : error;
  });
  const outcome = await withSpinner(() => spinnerLabel, pendingCall, context);
  try {
    return printOutcome(outcome, request, toolSet.maxResultCharacters, context);
  } catch (error) {
    if (!isMcpinError(error) || error.reason !== "write_failed") throw error;
    throw copyError(error, `The tool "${request.tool}" did run. ${error.message}`);
  }
}

function printOutcome(
  { result, outputError }: CallOutcome,
  request: CallRequest,
  maxResultCharacters: number | undefined,
  context: Context,
): number {
  const { structured, json, server, tool } = request;
  let error = outputError;
  if (structured && !result.isError && (result.structuredContent ?? undefined) === undefined) {
    const limitNote = maxResultCharacters
      ? ` A result above "maxResultCharacters" (${maxResultCharacters}) has none.`
      : "";
    const message = `The tool "${tool}" did run, but its result has no structured content for --structured.${limitNote}`;
    error ??= new McpinError("invalid_output", message, { server, tool });
  }
  if (structured ? result.isError || error : result.isError && !json) printFailedResult(result, request, context);
  else if (structured) printJson(result.structuredContent, request, context);
  else printResult(result, request, context);
  if (error) throw error;
  return result.isError ? EXIT_CODES.tool_error : 0;
}

function appendSignature(error: unknown, tool: ToolDefinition): unknown {
  if (!isMcpinError(error) || error.reason !== "invalid_arguments") return error;
  const message = `${error.message}\n\n${renderSignature(tool).trimEnd()}\n\nIf this schema is wrong, add --no-check.`;
  return new McpinError(error.reason, message, { server: error.server, tool: tool.name });
}

function formatProgress({ progress, total, message }: Progress): string {
  const amount = total ? `${Math.round((100 * progress) / total)}%` : String(progress);
  return message ? `${amount} ${message}` : amount;
}
