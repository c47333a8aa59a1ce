import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { isMcpinError, McpinError } from "../../runtime/errors.ts";
import type { CallOptions } from "../../tools/options.ts";
import type { ToolSet } from "../../tools/tool-set.ts";
import type { RequestContext } from "../request-context.ts";
import { sendLog } from "../upstreams/logging.ts";
import type { Upstream } from "../upstreams/upstream.ts";
import { redactJson } from "./redact-json.ts";
import { RelayedRequest } from "./relayed-request.ts";
import type { RequestState, RequestStates } from "./request-state.ts";

const NO_STATE: RequestState = {};

type Send = (toolSet: ToolSet, options: CallOptions) => Promise<JsonObject>;

/**
 * Runs `send` for a client, and relays progress, cancellation, log messages and requests for input. For a 2026 client
 * the result may be `input_required`, and `params` may continue an earlier round.
 */
export async function relayRequest(
  states: RequestStates,
  upstream: Upstream,
  params: JsonObject,
  context: RequestContext,
  send: Send,
): Promise<JsonObject> {
  const identity = [upstream.name, params["name"] ?? null, params["uri"] ?? null, params["arguments"] ?? {}];
  const signedState = context.isModern ? params["requestState"] : undefined;
  const state = signedState === undefined ? NO_STATE : await states.verify(signedState, identity);
  const request = state.suspension
    ? resumeRequest(states, state.suspension, params, context)
    : new RelayedRequest(context, params, state);
  const { suspendable } = request;
  try {
    if (!suspendable) return await sendUpstream(upstream, request, send);
    if (!state.suspension) suspendable.start(sendUpstream(upstream, request, send));
    const result = await suspendable.waitForResult(context.signal);
    if (result) return result;
    request.nextRound = { inputRequests: suspendable.inputRequests, state: { suspension: states.suspend(request) } };
  } catch (error) {
    if (!isMcpinError(error) || error.reason !== "input_required") throw restoreRpcError(error, request, upstream);
  }
  const { inputRequests, state: nextState } = request.nextRound as NonNullable<RelayedRequest["nextRound"]>;
  return { resultType: "input_required", inputRequests, requestState: await states.sign(nextState, identity) };
}

function sendUpstream(upstream: Upstream, request: RelayedRequest, send: Send): Promise<JsonObject> {
  return upstream.run(async ({ declaration, toolSet }) => {
    const result = await send(toolSet, request.createOptions(declaration.entry.sampling === true));
    const reason = toolSet.takeRestartReason();
    if (reason) {
      const data = `Server "${upstream.name}" restarted; its session state was lost: ${reason}`;
      sendLog(request.context, { level: "warning", logger: "mcpin", data });
    }
    return result;
  });
}

function resumeRequest(
  states: RequestStates,
  key: string,
  params: JsonObject,
  context: RequestContext,
): RelayedRequest {
  const request = states.take(key) as RelayedRequest | undefined;
  if (!request)
    throw new McpinError(
      "connection_lost",
      "The request was waiting for input in another replica, or is no longer waiting. It may have run, and was not sent again.",
    );
  request.context = context;
  request.params = params;
  request.suspendable?.supplyResponses(isJsonObject(params["inputResponses"]) ? params["inputResponses"] : {});
  return request;
}

// A server's JSON-RPC error keeps its code and data, on which clients act.
function restoreRpcError(error: unknown, { upstreamError, context }: RelayedRequest, upstream: Upstream): unknown {
  if (!upstreamError || !isMcpinError(error) || error.reason !== "rpc_error") return error;
  const isRemovedCode = context.isModern && upstreamError.code === ProtocolErrorCode.ResourceNotFound;
  const code = isRemovedCode ? ProtocolErrorCode.InvalidParams : upstreamError.code;
  // The data of a tool's error could exceed `maxResultCharacters`. The message has as much of it as that allows.
  const maxLength = upstream.current?.toolSet.maxResultCharacters ?? Infinity;
  const data = redactJson(upstreamError.data, upstream.connection);
  return new ProtocolError(code, error.message, JSON.stringify(data ?? null).length > maxLength ? undefined : data);
}
