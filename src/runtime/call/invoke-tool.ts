import type { Client } from "@modelcontextprotocol/client";
import { decodeBigNumbers, encodeBigIntArguments, isIntegerLiteral } from "../core/big-numbers.ts";
import { resultToText, type ToolResult } from "../core/content.ts";
import { isJsonObject, type JsonObject, mapLeaves } from "../core/json.ts";
import { McpinError } from "../errors.ts";
import type { ActiveCall } from "../instrumentation/instrument-call.ts";
import type { PendingRequest } from "../session/pending-request.ts";
import {
  type GetClient,
  type McpClient,
  type RequestOptions,
  type SdkRequestOptions,
  sendRawRequest,
  sendRequest,
} from "../session/request.ts";
import { sessionStates } from "../session/session.ts";
import { sendWithHeaders } from "./param-headers.ts";

const UNREDACTED_KEYS = ["type", "mimeType", "data", "blob"];

export type SendCall = (client: McpClient, params: JsonObject, sdkOptions: SdkRequestOptions) => Promise<JsonObject>;

/** The call settings that follow from a tool's definition. */
export interface ToolCallConfig {
  /** An input schema with the tool's `x-mcp-header` annotations, so that no listing is needed to find them. */
  headerSchema?: JsonObject | undefined;
  /** Replaces the plain `tools/call` request before protocol 2026-07-28, such as `sendAsTask`. */
  send?: SendCall | undefined;
  /** Returns the validation error of a structured result, if any. */
  checkOutput?: ((structuredContent: unknown) => string | undefined | Promise<string | undefined>) | undefined;
  /** Converts a number in a result that JavaScript would round. By default an integer becomes a string. */
  longNumber?: ((literal: string) => unknown) | undefined;
  /** From `instrumentCall`: the request's `_meta`. */
  activeCall?: ActiveCall | undefined;
}

/**
 * Calls a tool, at most once. A result with `isError` is returned too, with the connection's secrets redacted.
 * A result that fails `checkOutput` is thrown as an `invalid_output` error with `result` and `summary`.
 */
export async function invokeTool(
  getClient: GetClient,
  name: string,
  args: JsonObject,
  options: RequestOptions = {},
  config: ToolCallConfig = {},
): Promise<ToolResult> {
  const { activeCall } = config;
  const params: JsonObject = { name, arguments: encodeBigIntArguments(args) };
  if (activeCall?.meta) params["_meta"] = encodeBigIntArguments(activeCall.meta);
  let pendingRequest: PendingRequest | undefined;
  let redact = (text: string): string => text;
  const rawResult = await sendRequest(getClient, `The call to "${name}"`, options, async (client, sdkOptions) => {
    pendingRequest = sdkOptions.pendingRequest;
    if (activeCall) activeCall.client = client;
    redact = sessionStates.get(client)?.redact ?? redact;
    if (!isModern(client))
      return config.send?.(client, params, sdkOptions) ?? sendRawRequest(client, "tools/call", params, sdkOptions);
    const response = await sendWithHeaders(client, params, sdkOptions, config.headerSchema);
    return response["resultType"] === "task"
      ? (await import("./task-polling.ts")).awaitTask(client, response, sdkOptions)
      : response;
  });

  // A tool that rejects a credential often quotes it. Successful results are data and are not modified.
  const redacted = rawResult["isError"] ? redactResult(rawResult, redact) : rawResult;
  const encodedOutput = redacted["structuredContent"];
  const encodedResult = {
    ...redacted,
    content: [...toContentBlocks(redacted["content"]), ...toContentBlocks(pendingRequest?.notices)],
  };
  const result = decodeBigNumbers(encodedResult, config.longNumber) as ToolResult;
  if (result.isError || !config.checkOutput) return result;

  const validationError =
    encodedOutput === undefined
      ? "it has no structured content"
      : await config.checkOutput(decodeBigNumbers(encodedOutput, createSafeIntegerMapper()));
  if (validationError === undefined) return result;
  const resultText = resultToText(decodeBigNumbers(encodedResult) as ToolResult);
  const summary = redact(
    `The tool "${name}" did run, but its result does not match its output schema: ${validationError}`,
  );
  throw new McpinError("invalid_output", `${summary}\nIts result:\n${redact(resultText)}`, {
    tool: name,
    result,
    summary,
  });
}

/** Whether a client speaks protocol 2026-07-28 or later. */
function isModern(client: McpClient): boolean {
  return (client as Partial<Client>).getProtocolEra?.() === "modern";
}

function redactResult(result: JsonObject, redact: (text: string) => string): JsonObject {
  const redactValue = (value: unknown): unknown =>
    mapLeaves(value, (leaf) => (typeof leaf === "string" ? redact(leaf) : leaf));
  // A secret such as "resource" must not change a block's type, nor a short one a file's bytes.
  const redactBlock = (block: unknown): unknown => {
    if (!isJsonObject(block)) return redactValue(block);
    const fields = Object.entries(block).map(([key, value]) => {
      return [key, typeof value === "string" && UNREDACTED_KEYS.includes(key) ? value : redactBlock(value)];
    });
    return Object.fromEntries(fields);
  };
  const otherFields = redactValue({ ...result, content: undefined }) as JsonObject;
  return { ...otherFields, content: toContentBlocks(result["content"]).map(redactBlock) };
}

function toContentBlocks(content: unknown): unknown[] {
  const blocks: unknown[] = Array.isArray(content)
    ? content
    : content === undefined || content === null
      ? []
      : [content];
  return blocks.map((block) =>
    typeof block === "object" && block !== null ? block : { type: "text", text: String(block) },
  );
}

// Validation sees each big integer as a safe integer near the limit. Distinct integers stay distinct, so `uniqueItems` holds.
function createSafeIntegerMapper(): (literal: string) => number {
  const magnitudes = new Map<string, number>();
  return (literal) => {
    if (!isIntegerLiteral(literal)) return Number(literal);
    const magnitude = magnitudes.get(literal) ?? Number.MAX_SAFE_INTEGER - magnitudes.size;
    magnitudes.set(literal, magnitude);
    return literal.startsWith("-") ? -magnitude : magnitude;
  };
}
