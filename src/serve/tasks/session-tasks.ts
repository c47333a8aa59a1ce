import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { createParamsError, readStringParam } from "../errors.ts";
import type { RequestContext } from "../request-context.ts";
import { type CallTool, ClientTask } from "./client-task.ts";

const MAX_TASKS = 100;
const TTL_MS = 30 * 60_000;

export const TASKS_CAPABILITY = { list: {}, cancel: {}, requests: { tools: { call: {} } } };

/** The tasks of one 2025 client. No other client can read or cancel them. */
export class SessionTasks {
  private readonly tasks = new Map<string, ClientTask>();
  private readonly expiryTimers = new Map<string, NodeJS.Timeout>();

  readonly handlers: Record<string, (params: JsonObject, context: RequestContext) => Promise<JsonObject>> = {
    "tasks/list": async () => ({ tasks: [...this.tasks.values()].map((task) => task.describe()) }),
    "tasks/get": async (params) => this.getTask(params).describe(),
    "tasks/result": async (params, context) => this.getTask(params).waitForResult(context),
    "tasks/cancel": async (params) => {
      const task = this.getTask(params);
      if (!task.cancel()) throw createParamsError("The task has already ended, so it cannot be cancelled.");
      return task.describe();
    },
  };

  /** Starts a call whose params have `task`, and returns the result that names the new task. */
  async create(callTool: CallTool, params: JsonObject, context: RequestContext): Promise<JsonObject> {
    if (!isJsonObject(params["task"])) throw createParamsError('Expected "task" to be an object.');
    if (this.tasks.size >= MAX_TASKS) this.evictReleasedTask();
    const task = new ClientTask(TTL_MS);
    const { taskId } = task;
    this.tasks.set(taskId, task);
    task.once("end", () => this.expiryTimers.set(taskId, setTimeout(() => this.delete(taskId), TTL_MS).unref()));
    task.start(callTool, params, context);
    return { task: task.describe() };
  }

  /** Cancels and deletes every task. */
  clear(): void {
    for (const taskId of this.tasks.keys()) this.delete(taskId);
  }

  private getTask(params: JsonObject): ClientTask {
    const task = this.tasks.get(readStringParam(params, "taskId"));
    if (!task) throw createParamsError('This session has no task with that "taskId". It may have expired.');
    return task;
  }

  private evictReleasedTask(): void {
    const task = this.tasks.values().find(({ isReleased }) => isReleased);
    const message = `The limit of ${MAX_TASKS} tasks is reached, so the call was not executed. Read a task's result, or cancel one.`;
    if (!task) throw new ProtocolError(ProtocolErrorCode.InternalError, message);
    this.delete(task.taskId);
  }

  private delete(taskId: string): void {
    this.tasks.get(taskId)?.cancel();
    clearTimeout(this.expiryTimers.get(taskId));
    this.expiryTimers.delete(taskId);
    this.tasks.delete(taskId);
  }
}
