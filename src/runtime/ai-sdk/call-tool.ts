import { z } from "zod";
import type * as InvokeToolModule from "../call/invoke-tool.ts";
import { resultToText, type ToolResult } from "../core/content.ts";
import type { JsonObject } from "../core/json.ts";
import { copyError, isMcpinError, McpinError } from "../errors.ts";
import type * as InstrumentCallModule from "../instrumentation/instrument-call.ts";
import type * as VerifyPrivilegeModule from "../policy/verify-privilege.ts";
import type { GetClient, RequestOptions } from "../session/request.ts";
import { CALL_POLICY, type CallPolicy, type CallPolicyOptions } from "./define-tool.ts";
import { isStackOverflow, type ZodSchemaOf } from "./tool-schema.ts";

// Loaded on the first call, so that the first prompt does not wait for them.
let invokeToolModule: typeof InvokeToolModule | undefined;
let instrumentCallModule: typeof InstrumentCallModule | undefined;
let verifyPrivilegeModule: typeof VerifyPrivilegeModule | undefined;

type CallOptions = RequestOptions & InstrumentCallModule.MetaOption;
type CallConfig = Pick<InvokeToolModule.ToolCallConfig, "headerSchema" | "send">;

/**
 * Calls an MCP tool from an AI SDK tool's `execute`, and returns the result unmodified.
 * @param getClient Returns the server's client.
 * @param name The tool's name on the server.
 * @param input The validated arguments.
 * @param options The options of `execute`, such as `abortSignal`. `_meta` adds entries to the request's `_meta`.
 * @param config `output` validates the result's `structuredContent` and determines its type.
 * @throws {McpinError} If the call fails. A result with `isError` has the code `tool_error`.
 */
export function callTool<Structured>(
  getClient: GetClient,
  name: string,
  input: unknown,
  options: CallOptions | undefined,
  config: CallConfig & { output: ZodSchemaOf<Structured> },
): Promise<ToolResult<Structured> & { structuredContent: Structured }>;
export function callTool(
  getClient: GetClient,
  name: string,
  input: unknown,
  options?: CallOptions,
  config?: CallConfig,
): Promise<ToolResult>;
export async function callTool(
  getClient: GetClient,
  name: string,
  input: unknown,
  options: CallOptions & CallPolicyOptions = {},
  { output, ...config }: CallConfig & { output?: ZodSchemaOf<unknown> } = {},
): Promise<ToolResult> {
  const checkOutput =
    output &&
    (async (value: unknown): Promise<string | undefined> => {
      try {
        const parsed = await (output as z.ZodType).safeParseAsync(value);
        return parsed.success ? undefined : z.prettifyError(parsed.error);
      } catch (error) {
        // The tool has run, so a result that cannot be checked is kept.
        if (isStackOverflow(error)) return undefined;
        throw error;
      }
    });
  if (!invokeToolModule || !instrumentCallModule)
    [invokeToolModule, instrumentCallModule] = await Promise.all([
      import("../call/invoke-tool.ts"),
      import("../instrumentation/instrument-call.ts"),
    ]);
  const { invokeTool } = invokeToolModule;
  const { server, privilege, finalizeArguments } = getCallPolicy(name, options);

  async function runPipeline(activeCall: InstrumentCallModule.ActiveCall): Promise<ToolResult> {
    const args = finalizeArguments ? await finalizeArguments(input as JsonObject) : (input as JsonObject);
    let getVerifiedClient = getClient;
    if (privilege) {
      verifyPrivilegeModule ??= await import("../policy/verify-privilege.ts");
      getVerifiedClient = verifyPrivilegeModule.withPrivilegeCheck(getClient, name, privilege);
    }
    return invokeTool(getVerifiedClient, name, args, options, { ...config, checkOutput, activeCall });
  }

  try {
    const description = { entryPoint: "vendored", server, tool: name, _meta: options._meta } as const;
    const result = await instrumentCallModule.instrumentCall(description, runPipeline);
    if (!result.isError) return result;
    throw new McpinError("tool_failed", resultToText(result) || `The tool "${name}" failed.`, { tool: name, result });
  } catch (error) {
    // The model receives the message, which may quote the server. Providers reject a lone surrogate.
    throw isMcpinError(error) && !error.message.isWellFormed() ? copyError(error, error.message.toWellFormed()) : error;
  }
}

function getCallPolicy(name: string, { [CALL_POLICY]: policy }: CallPolicyOptions): Partial<CallPolicy> {
  return policy && (policy.toolName ?? name) === name ? policy : {};
}
