import type { ToolDefinition } from "../../catalog/catalog.ts";
import { readInputSchema } from "../../catalog/input-schema.ts";
import { readTraceEnvironment } from "../../observability/trace-environment.ts";
import type { ToolResult } from "../../runtime/core/content.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { copyError, isMcpinError, type McpinError } from "../../runtime/errors.ts";
import type { InputHandler } from "../../runtime/session/pending-request.ts";
import type { CallOptions } from "../../tools/options.ts";
import type { CallArguments, ToolSet } from "../../tools/tool-set.ts";
import { createApprovalHandler } from "../approval-handler.ts";
import { type Context, printNotice, type SessionOptions } from "../context.ts";
import { getInputHandler } from "../input-handler.ts";
import { withoutSpinner } from "../spinner.ts";
import { preserveNumberLiteral } from "./exact-json.ts";
import { coercePairs, type Pair } from "./key-values.ts";
import { addRequiredDefaults } from "./required-defaults.ts";

/** The options of `call` and `batch`. */
export interface CallFlags extends SessionOptions {
  timeout?: number | undefined;
  check?: boolean | undefined;
}

/** The result of a tool that ran. `outputError` is present if it does not match the tool's output schema. */
export interface CallOutcome {
  result: ToolResult;
  outputError?: McpinError;
}

/** The options for every call of one command. */
export function createCallOptions({ timeout, check = true }: CallFlags, context: Context): CallOptions {
  const inputHandler = getInputHandler(context);
  const onInput: InputHandler = (...request) => withoutSpinner(context, () => inputHandler(...request));
  onInput.onNotice = (notice) => void withoutSpinner(context, () => inputHandler.onNotice?.(notice));
  return {
    abortSignal: context.signal,
    timeoutMs: timeout && timeout * 1000,
    skipValidation: !check,
    longNumber: preserveNumberLiteral,
    beforeSend: context.daemon?.announceCall,
    onInput,
    _meta: readTraceEnvironment(context.env),
    onApproval: createApprovalHandler(context),
  };
}

/** The arguments of a call: pairs get the schema's types, and an omitted required argument gets its default. */
export function buildArguments(input: JsonObject | Pair[], tool: ToolDefinition): JsonObject {
  let schema: JsonObject = {};
  try {
    schema = readInputSchema(tool);
  } catch {
    // The validation step reports an unreadable schema, unless --no-check skips it.
  }
  return addRequiredDefaults(Array.isArray(input) ? coercePairs(input, schema) : input, schema);
}

/** Calls a tool, and prints a notice if the server restarted and lost its session state. */
export async function sendCall(
  toolSet: ToolSet,
  toolName: string,
  args: CallArguments,
  options: CallOptions,
  context: Context,
): Promise<CallOutcome> {
  try {
    return { result: await toolSet.call(toolName, args, options) };
  } catch (error) {
    if (!isMcpinError(error) || error.result === undefined) throw error;
    // The command prints the result separately, so the message omits it.
    return { result: error.result as ToolResult, outputError: copyError(error, error.summary ?? error.message) };
  } finally {
    await reportLostState(toolSet, context);
  }
}

/** Prints a notice if the server has restarted since a command last reported that. */
export function reportLostState(toolSet: ToolSet, context: Context): Promise<void> | undefined {
  const restartReason = context.signal.aborted ? undefined : toolSet.takeRestartReason();
  if (!restartReason) return undefined;
  const notice = `mcpin: Server "${toolSet.name}" restarted; its session state was lost, because ${restartReason}`;
  return withoutSpinner(context, () => printNotice(context, notice));
}
