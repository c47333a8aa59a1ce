import { once } from "node:events";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import { toErrorJson } from "../../ipc/json-errors.ts";
import { raceWithAbort } from "../../runtime/core/abort.ts";
import { encodeBigIntArguments, stringifyExactly } from "../../runtime/core/big-numbers.ts";
import { isMcpinError, type McpinError } from "../../runtime/errors.ts";
import type { CallOptions } from "../../tools/options.ts";
import type { ToolSet } from "../../tools/tool-set.ts";
import { recordRejection } from "../audit/record-rejection.ts";
import { type Context, printNotice } from "../context.ts";
import { openToolSet } from "../open-tool-set.ts";
import { type BatchCall, type BatchLine, createLineParser, readLineGroups } from "./batch-input.ts";
import { type OutputFlags, truncateJson, writeOutput } from "./print-result.ts";
import { readChunks } from "./read-arguments.ts";
import { buildArguments, type CallFlags, createCallOptions, sendCall } from "./send-call.ts";

export interface BatchFlags extends CallFlags, OutputFlags {
  stopOnError?: boolean | undefined;
  concurrency: number;
}

interface LineResponse {
  output: { isError?: boolean; error?: object };
  exitCode: number;
}

/** Runs up to `concurrency` of the calls on stdin at a time, and prints their responses in input order. */
export async function runBatchCommand(flags: BatchFlags, context: Context): Promise<number> {
  const { concurrency, stopOnError, maxOutput } = flags;
  // Stdin carries the calls, so it cannot be used to prompt for an elicitation or an approval.
  const options = createCallOptions(flags, { ...context, terminal: { ...context.terminal, stdin: false } });
  const parseLine = createLineParser();
  const stopping = new AbortController();
  const pendingOutputs: Promise<void>[] = [];
  let lastOutput = Promise.resolve();
  let exitCode = 0;
  let failedLineNumber: number | undefined;
  let fatalError: unknown;

  function handleFatalError(error: unknown): void {
    fatalError ??= error;
    stopping.abort();
  }

  // The other calls in flight are never cancelled, because their outcome would be unknown.
  async function runLine(
    line: BatchLine,
    getToolSet: (call: BatchCall) => ToolSet,
    previousOutput: Promise<void>,
  ): Promise<void> {
    const { call, id, lineNumber, target } = line;
    try {
      if (isMcpinError(call) && target) recordRejection({ ...flags, ...target }, call, context);
      const response = isMcpinError(call)
        ? createErrorResponse(call)
        : await runCall(call, getToolSet, options, context);
      const formatted = formatResponse(response, id, maxOutput, context);
      if (formatted.exitCode !== 0 && stopOnError) {
        failedLineNumber ??= lineNumber;
        stopping.abort();
      }
      await previousOutput;
      exitCode ||= formatted.exitCode;
      writeOutput(`${formatted.json}\n`, context);
      if (context.stdout.writableNeedDrain) await raceWithAbort(once(context.stdout, "drain"), context.signal);
      // A rejected line awaits no I/O, so a series of slow validations would block the daemon's other clients.
      if (formatted.exitCode !== 0) await raceWithAbort(yieldToEventLoop(), context.signal);
    } catch (error) {
      handleFatalError(error);
      await previousOutput;
    }
  }

  try {
    const inputSignal = AbortSignal.any([context.signal, stopping.signal]);
    for await (const lines of readLineGroups(readChunks(context.stdin, inputSignal))) {
      // Lines that arrive together share one config lookup. A batch that is waiting for input holds no lease.
      const toolSets = new Map<string, ToolSet>();
      const getToolSet = (call: BatchCall): ToolSet =>
        toolSets.getOrInsertComputed(call.server, () => openToolSetForCall(call, flags, context));
      for (const rawLine of lines) {
        if (stopping.signal.aborted) break;
        const line = parseLine(rawLine);
        if (!line) continue;
        lastOutput = runLine(line, getToolSet, lastOutput);
        if (pendingOutputs.push(lastOutput) >= concurrency) await pendingOutputs.shift();
      }
      lastOutput = lastOutput.then(async () => void (await Promise.all(toolSets.values().map(({ close }) => close()))));
    }
  } catch (error) {
    if (!stopping.signal.aborted) handleFatalError(error);
  }
  await lastOutput;
  if (fatalError) throw fatalError;
  if (failedLineNumber) printNotice(context, `mcpin: Line ${failedLineNumber} failed, so no further call was started.`);
  return exitCode;
}

function openToolSetForCall({ server, tool }: BatchCall, flags: BatchFlags, context: Context): ToolSet {
  try {
    return openToolSet(server, flags, context);
  } catch (error) {
    recordRejection({ ...flags, server, tool }, error, context);
    throw error;
  }
}

async function runCall(
  call: BatchCall,
  getToolSet: (call: BatchCall) => ToolSet,
  options: CallOptions,
  context: Context,
): Promise<LineResponse> {
  try {
    const { tool, args } = call;
    const toolSet = getToolSet(call);
    const { result, outputError } = await sendCall(
      toolSet,
      tool,
      (definition) => buildArguments(args, definition),
      options,
      context,
    );
    if (outputError) return createErrorResponse(outputError, result);
    return { output: result, exitCode: result.isError ? EXIT_CODES.tool_error : 0 };
  } catch (error) {
    if (!isMcpinError(error) || error.code === "interrupted") throw error;
    return createErrorResponse(error);
  }
}

function createErrorResponse(error: McpinError, result?: object): LineResponse {
  return { output: { ...result, ...toErrorJson(error) }, exitCode: EXIT_CODES[error.code] };
}

function formatResponse(
  { output, exitCode }: LineResponse,
  id: unknown,
  maxOutput: number | undefined,
  context: Context,
): { json: string; exitCode: number } {
  const stringifyLine = (fields: object): string =>
    stringifyExactly(id === undefined ? fields : { ...fields, ...encodeBigIntArguments({ id }) });
  const json = stringifyLine(output);
  // An error without a result is short, and a preview would only repeat it.
  if (maxOutput === undefined || json.length <= maxOutput || (output.error && !("content" in output)))
    return { json, exitCode };
  const { summary, saveError } = truncateJson(json, maxOutput, context);
  const fields = { ...summary, isError: output.isError, error: output.error, ...(saveError && toErrorJson(saveError)) };
  return { json: stringifyLine(fields), exitCode: exitCode || (saveError ? EXIT_CODES[saveError.code] : 0) };
}
