import type { Client } from "@modelcontextprotocol/client";
import type { ToolResult } from "../core/content.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { isMcpinError, McpinError } from "../errors.ts";
import type { McpClient } from "../session/request.ts";
import { sessionStates } from "../session/session.ts";
import {
  type CallEvent,
  type CallOutcome,
  type EntryPoint,
  hasCallListeners,
  notifyCallListeners,
} from "./call-listeners.ts";
import { findOpenTelemetry, runInClientSpan, type Span } from "./opentelemetry.ts";

const SPAN_STATUS_ERROR = 2;
// The name of an unknown tool is arbitrary text from the caller.
const MAX_TOOL_NAME_LENGTH = 256;

export interface MetaOption {
  /** Further entries for the request's `_meta`. Its `traceparent` becomes the parent of the call's span. */
  _meta?: JsonObject | undefined;
}

export interface CallDescription extends MetaOption {
  entryPoint: EntryPoint;
  /** The name of the connection that the call is sent on takes precedence. */
  server: string | undefined;
  tool: string;
  /** Receives the event before the listeners do, with the result if the tool returned one. It must not throw. */
  onEnd?: ((event: CallEvent, result: unknown) => void) | undefined;
}

/** The state that the pipeline passes on to `invokeTool`. */
export interface ActiveCall {
  /** The `_meta` to send, with the trace context. */
  readonly meta: JsonObject | undefined;
  /** Set when the request is sent. */
  client?: McpClient;
}

/** Runs a call's whole pipeline in a span, and reports its end, so that a call that any step rejects is recorded too. */
export function instrumentCall<Result extends ToolResult>(
  description: CallDescription,
  runPipeline: (call: ActiveCall) => Promise<Result>,
): Promise<Result> {
  const { _meta: meta } = description;
  if (meta !== undefined && !isJsonObject(meta)) {
    const error = new McpinError("invalid_option", 'Expected the option "_meta" to be an object, so nothing was sent.');
    return instrumentCall({ ...description, _meta: undefined }, () => Promise.reject(error));
  }
  const openTelemetry = findOpenTelemetry();
  if (!openTelemetry)
    return isObserved(description) ? observeCall(description, runPipeline, { meta }) : runPipeline({ meta });

  const tool = truncateToolName(description.tool);
  const attributes = {
    "mcp.method.name": "tools/call",
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool,
    "mcpin.entry_point": description.entryPoint,
  };
  return runInClientSpan(openTelemetry, `tools/call ${tool}`, attributes, meta, (span, tracedMeta) =>
    observeCall(description, runPipeline, { meta: tracedMeta }, span),
  );
}

/** Records a call that was rejected before it reached the pipeline. The record is complete when this returns. */
export function recordRejectedCall(description: CallDescription, error: unknown): void {
  if (!isObserved(description) && !findOpenTelemetry()) return;
  instrumentCall(description, () => {
    throw error;
  }).catch(() => undefined);
}

function isObserved({ onEnd }: CallDescription): boolean {
  return onEnd !== undefined || hasCallListeners();
}

async function observeCall<Result extends ToolResult>(
  description: CallDescription,
  runPipeline: (call: ActiveCall) => Promise<Result>,
  call: ActiveCall,
  span?: Span,
): Promise<Result> {
  const startTime = Date.now();
  const startMs = performance.now();

  function reportEnd(outcome: CallOutcome, result: unknown, error?: McpinError): void {
    const event: CallEvent = {
      time: formatTime(startTime),
      entryPoint: description.entryPoint,
      server: (call.client && sessionStates.get(call.client)?.name) ?? description.server ?? error?.server,
      tool: truncateToolName(description.tool),
      outcome,
      durationMs: Math.round((performance.now() - startMs) * 100) / 100,
    };
    description.onEnd?.(event, result);
    notifyCallListeners(event);
    if (span) endSpan(span, event, call, error);
  }

  let result: Result;
  try {
    result = await runPipeline(call);
  } catch (error) {
    if (isMcpinError(error)) reportEnd(error.code, error.result, error);
    else reportEnd("exception", undefined);
    throw error;
  }
  reportEnd(result.isError ? "tool_error" : "ok", result);
  return result;
}

// An error's message and stack are omitted: they may quote an argument or a result.
function endSpan(span: Span, { server, outcome }: CallEvent, { client }: ActiveCall, error?: McpinError): void {
  const rpcCode = error?.rpcCode?.toString();
  const attributes = {
    "mcpin.server": server,
    "mcp.protocol.version": (client as Partial<Client> | undefined)?.getNegotiatedProtocolVersion?.(),
    "error.type": outcome === "ok" ? undefined : (rpcCode ?? outcome),
    "rpc.response.status_code": rpcCode,
    "mcpin.error.reason": error?.reason,
  };
  for (const [key, value] of Object.entries(attributes)) if (value !== undefined) span.setAttribute(key, value);
  if (outcome !== "ok") span.setStatus({ code: SPAN_STATUS_ERROR });
  span.end();
}

let formattedSecond = { seconds: Number.NaN, prefix: "" };

// `toISOString` takes as long as the rest of an audit record.
function formatTime(epochMs: number): string {
  const seconds = Math.floor(epochMs / 1000);
  if (seconds !== formattedSecond.seconds)
    formattedSecond = { seconds, prefix: new Date(epochMs).toISOString().slice(0, -"000Z".length) };
  return `${formattedSecond.prefix}${String(epochMs - seconds * 1000).padStart(3, "0")}Z`;
}

function truncateToolName(name: string): string {
  return name.length > MAX_TOOL_NAME_LENGTH ? `${name.slice(0, MAX_TOOL_NAME_LENGTH).toWellFormed()}...` : name;
}
