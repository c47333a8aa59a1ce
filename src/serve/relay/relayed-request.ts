import { CLIENT_CAPABILITIES_META_KEY, LOG_LEVEL_META_KEY, ProtocolError } from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject, omitKeys } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import type { SamplingHandler } from "../../runtime/session/pending-request.ts";
import type { Progress } from "../../runtime/session/request.ts";
import type { ApprovalRequest } from "../../tools/approval.ts";
import type { CallOptions } from "../../tools/options.ts";
import type { RequestContext, RequestFromClient } from "../request-context.ts";
import type { ClientRelay } from "../upstreams/logging.ts";
import { APPROVAL_KEY, createApprovalForm, isApproval } from "./approval.ts";
import {
  assertRelayableInput,
  createInputHandlers,
  ELICIT,
  type InputHandlers,
  supportsElicitation,
} from "./client-input.ts";
import { getDigest, type RequestState } from "./request-state.ts";
import { SuspendableRequest } from "./suspendable-request.ts";

const TASKS_EXTENSION = { "io.modelcontextprotocol/tasks": {} };

// The runtime passes on an elicitation only if all calls that may have caused it have the same handler.
const sharedHandlers = new WeakMap<RequestFromClient, InputHandlers>();

/** The link between a client's request and the upstream request that fulfills it. */
export class RelayedRequest implements ClientRelay {
  /** The client's latest request. A 2026 client sends a new one with each input. */
  context: RequestContext;
  params: JsonObject;
  /** Set when a 2026 client must supply input before the request is sent again. */
  nextRound: { inputRequests: unknown; state: RequestState } | undefined;
  /** The JSON-RPC error of the server, if any. */
  upstreamError: ProtocolError | undefined;
  onSampling: SamplingHandler | undefined;
  readonly suspendable: SuspendableRequest | undefined;
  private readonly forwardedMeta: JsonObject | undefined;
  private state: RequestState;
  private allowsSampling = false;

  constructor(context: RequestContext, params: JsonObject, state: RequestState) {
    const { isModern, capabilities } = context;
    this.context = context;
    this.params = params;
    this.state = state;
    this.forwardedMeta = selectForwardedMeta(params["_meta"] as JsonObject | undefined);
    if (isModern && (capabilities["elicitation"] || capabilities["sampling"]))
      this.suspendable = new SuspendableRequest();
  }

  createOptions(allowsSampling: boolean): CallOptions {
    const { onInput, onSampling } = this.getInputHandlers() ?? {};
    this.allowsSampling = allowsSampling;
    if (allowsSampling) this.onSampling = onSampling;
    return {
      relay: this,
      _meta: this.forwardedMeta,
      abortSignal: this.suspendable?.controller.signal ?? this.context.signal,
      onProgress: (progress) => this.sendProgress(progress),
      onInput,
      onApproval: supportsElicitation(this.context.capabilities)
        ? (request) => this.requestApproval(request)
        : undefined,
      longNumber: JSON.rawJSON,
    };
  }

  abort(): void {
    this.suspendable?.controller.abort();
  }

  extendParams(params: JsonObject, isModern: boolean): JsonObject {
    if (!isModern && !this.forwardedMeta) return params;
    // The trace context of mcpin's own span, if any, replaces the client's.
    const meta = { ...this.forwardedMeta, ...(params["_meta"] as JsonObject | undefined) };
    if (!isModern) return { ...params, _meta: meta };

    const { inputResponses } = this.params;
    const { capabilities, logLevel } = this.context;
    // Only a 2026 client can receive a request for roots.
    meta[CLIENT_CAPABILITIES_META_KEY] = {
      elicitation: capabilities["elicitation"],
      sampling: this.allowsSampling ? capabilities["sampling"] : undefined,
      roots: this.context.isModern ? capabilities["roots"] : undefined,
      extensions: TASKS_EXTENSION,
    };
    meta[LOG_LEVEL_META_KEY] = logLevel;
    const responses =
      this.context.isModern && isJsonObject(inputResponses) ? omitKeys(inputResponses, [APPROVAL_KEY]) : {};
    return {
      ...params,
      ...(Object.keys(responses).length > 0 && { inputResponses: responses }),
      requestState: this.state.upstream,
      _meta: meta,
    };
  }

  onInputRequired({ inputRequests, requestState }: JsonObject): void {
    if (!this.context.isModern) return;
    assertRelayableInput(inputRequests, this.context.capabilities, this.allowsSampling);
    this.endRound(inputRequests, { approval: this.state.approval, upstream: requestState });
  }

  onError(error: unknown): void {
    this.upstreamError = error instanceof ProtocolError ? error : undefined;
  }

  private getInputHandlers(): InputHandlers | undefined {
    const { suspendable } = this;
    const { requestFromClient, capabilities } = this.context;
    if (!capabilities["elicitation"] && !capabilities["sampling"]) return undefined;
    if (suspendable) return createInputHandlers((...args) => suspendable.requestInput(...args), capabilities);
    return (
      requestFromClient &&
      sharedHandlers.getOrInsertComputed(requestFromClient, () => createInputHandlers(requestFromClient, capabilities))
    );
  }

  private async requestApproval(request: ApprovalRequest): Promise<boolean> {
    const { requestFromClient, signal } = this.context;
    const form = createApprovalForm(request);
    // A client that fails to show the form has approved nothing.
    if (requestFromClient) return requestFromClient(ELICIT, form, signal).then(isApproval, () => false);
    // The bound values may have changed since the client was asked.
    const digest = getDigest([request.server, request.tool, request.displayArguments]);
    if (this.state.approval === digest) return true;
    const response = (this.params["inputResponses"] as JsonObject | null | undefined)?.[APPROVAL_KEY];
    if (this.state.pendingApproval !== digest || response === undefined)
      this.endRound({ [APPROVAL_KEY]: { method: ELICIT, params: form } }, { pendingApproval: digest });
    if (isApproval(response)) this.state = { approval: digest };
    return isApproval(response);
  }

  private endRound(inputRequests: unknown, state: RequestState): never {
    this.nextRound = { inputRequests, state };
    throw new McpinError("input_required", "The client was asked for input.");
  }

  private sendProgress(progress: Progress): void {
    const progressToken = (this.params["_meta"] as JsonObject | undefined)?.["progressToken"];
    if (progressToken !== undefined)
      this.context.notify({ method: "notifications/progress", params: { ...progress, progressToken } });
  }
}

// The protocol's own keys describe the client's exchange with `serve`, not that of `serve` with the server.
function selectForwardedMeta(meta: JsonObject | undefined): JsonObject | undefined {
  let forwarded: JsonObject | undefined;
  for (const key in meta)
    if (key !== "progressToken" && !key.startsWith("io.modelcontextprotocol/")) {
      forwarded ??= Object.create(null) as JsonObject;
      forwarded[key] = meta[key];
    }
  return forwarded;
}
