import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { type Notification, type ProtocolError, RELATED_TASK_META_KEY } from "@modelcontextprotocol/server";
import type { JsonObject } from "../../runtime/core/json.ts";
import { createParamsError, toProtocolError } from "../errors.ts";
import type { RequestContext, RequestFromClient } from "../request-context.ts";

const POLL_INTERVAL_MS = 1000;

export type CallTool = (params: JsonObject, context: RequestContext) => Promise<JsonObject>;
type EndStatus = "completed" | "failed" | "cancelled";
type Outcome = { result: JsonObject } | { error: ProtocolError };

/** A tool call that a 2025 client runs as a task. It wraps the whole pipeline, so its result obeys the policy and is audited. */
export class ClientTask extends EventEmitter<{ change: []; end: [] }> {
  readonly taskId: string = randomUUID();
  /** Whether the client has received the result, or has cancelled the task. */
  isReleased = false;
  private readonly ttlMs: number;
  private readonly controller = new AbortController();
  private readonly createdAt = new Date().toISOString();
  private lastUpdatedAt = this.createdAt;
  private statusMessage: unknown;
  private pendingInputCount = 0;
  private ending: { status: EndStatus; outcome: Outcome } | undefined;
  /** The client's pending `tasks/result` requests. Over HTTP, only their streams can carry the task's messages. */
  private readonly resultRequests = new Set<RequestContext>();

  constructor(ttlMs: number) {
    super();
    this.setMaxListeners(0);
    this.ttlMs = ttlMs;
  }

  start(callTool: CallTool, params: JsonObject, context: RequestContext): void {
    const meta = params["_meta"] as JsonObject | undefined;
    const notify = (notification: Notification): void => {
      if (notification.method === "notifications/progress") {
        this.statusMessage = notification.params?.["message"];
        this.markUpdated();
        if (meta?.["progressToken"] === undefined) return;
      }
      const params = this.addTaskId(notification.params ?? {});
      (this.findResultRequest() ?? context).notify({ ...notification, params });
    };
    // The status message comes from progress, which a call reports only if it has a token.
    callTool(
      { ...params, _meta: { progressToken: this.taskId, ...meta } },
      { ...context, signal: this.controller.signal, notify, requestFromClient: this.requestInput },
    ).then(
      (result) => this.end(result["isError"] === true ? "failed" : "completed", { result }),
      (error) => this.end("failed", { error: toProtocolError(error) }),
    );
  }

  describe(): JsonObject {
    const { taskId, createdAt, lastUpdatedAt, statusMessage, ttlMs } = this;
    const status = this.ending?.status ?? (this.pendingInputCount > 0 ? "input_required" : "working");
    return { taskId, status, statusMessage, createdAt, lastUpdatedAt, ttl: ttlMs, pollInterval: POLL_INTERVAL_MS };
  }

  async waitForResult(context: RequestContext): Promise<JsonObject> {
    this.resultRequests.add(context);
    this.emit("change");
    try {
      while (!this.ending) await once(this, "end", { signal: context.signal });
    } finally {
      this.resultRequests.delete(context);
    }
    this.isReleased = true;
    const { outcome } = this.ending;
    if ("error" in outcome) throw outcome.error;
    return this.addTaskId(outcome.result);
  }

  /** Returns `false` if the task has already ended. */
  cancel(): boolean {
    if (this.ending) return false;
    this.isReleased = true;
    this.end("cancelled", { error: createParamsError("The task was cancelled. The tool may have run.") });
    this.controller.abort();
    return true;
  }

  // A client that sees `input_required` sends `tasks/result`, on which it then receives the request.
  private readonly requestInput: RequestFromClient = async (method, params, signal) => {
    this.pendingInputCount++;
    this.markUpdated();
    try {
      for (;;) {
        const requestFromClient = this.findResultRequest()?.requestFromClient;
        if (requestFromClient) return await requestFromClient(method, this.addTaskId(params), signal);
        await once(this, "change", { signal });
      }
    } finally {
      this.pendingInputCount--;
      this.markUpdated();
    }
  };

  private findResultRequest(): RequestContext | undefined {
    return [...this.resultRequests].at(-1);
  }

  private end(status: EndStatus, outcome: Outcome): void {
    if (this.ending) return;
    this.ending = { status, outcome };
    this.statusMessage = "error" in outcome ? outcome.error.message : undefined;
    this.markUpdated();
    this.emit("end");
  }

  private markUpdated(): void {
    this.lastUpdatedAt = new Date().toISOString();
  }

  private addTaskId(value: JsonObject): JsonObject {
    const meta = { ...(value["_meta"] as JsonObject | undefined), [RELATED_TASK_META_KEY]: { taskId: this.taskId } };
    return { ...value, _meta: meta };
  }
}
