import { settlesWithin } from "../core/abort.ts";
import { delay } from "../core/delay.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { McpinError, toPostSendError } from "../errors.ts";
import { resolveInputRequests } from "../session/elicitation.ts";
import { type McpClient, type SdkRequestOptions, sendRawRequest } from "../session/request.ts";

const CANCEL_TIMEOUT_MS = 1000;
const DEFAULT_POLL_MS = 1000;
const MIN_POLL_MS = 20;
const MAX_POLL_MS = 30_000;

/** Waits for the result of a task of protocol 2026-07-28, in which a server may turn any call into one. */
export function awaitTask(client: McpClient, created: JsonObject, sdkOptions: SdkRequestOptions): Promise<JsonObject> {
  const taskId = created["taskId"];
  const resolvedKeys = new Set<string>();
  return cancelOnFailure(client, taskId, sdkOptions, async () => {
    for await (const task of pollTask(client, created, sdkOptions)) {
      const { status, result, error, inputRequests } = task;
      if (status === "completed" && isJsonObject(result)) return result;
      if (status === "failed" || status === "cancelled") {
        const reason = (isJsonObject(error) ? error["message"] : task["statusMessage"]) ?? "no reason was given";
        throw new McpinError(
          "task_failed",
          `The call's task ${status === "failed" ? status : "was cancelled"}: ${reason}`,
        );
      }
      // A task keeps listing an input request until the server has processed the response.
      const unresolved = Object.entries(isJsonObject(inputRequests) ? inputRequests : {}).filter(
        ([key]) => !resolvedKeys.has(key),
      );
      if (unresolved.length === 0 || !sdkOptions.pendingRequest) continue;
      const inputResponses = await resolveInputRequests(Object.fromEntries(unresolved), sdkOptions.pendingRequest);
      await sendRawRequest(client, "tasks/update", { taskId, inputResponses }, sdkOptions);
      for (const [key] of unresolved) resolvedKeys.add(key);
    }
    throw new Error("The task ended without a result.");
  });
}

/** Yields a task's states until it ends. Each successful poll restarts the timeout; each change is reported as progress. */
export async function* pollTask(
  client: McpClient,
  created: JsonObject,
  sdkOptions: SdkRequestOptions,
): AsyncGenerator<JsonObject> {
  let previousState: string | undefined;
  for (let progress = 0; ;) {
    const task = await sendRawRequest(client, "tasks/get", { taskId: created["taskId"] }, sdkOptions);
    const { status, statusMessage, lastUpdatedAt } = task;
    const state = JSON.stringify([status, statusMessage, lastUpdatedAt]);
    if (state !== previousState)
      sdkOptions.onprogress({ progress: ++progress, message: String(statusMessage ?? status) });
    else sdkOptions.pendingRequest?.restartTimer();
    previousState = state;
    yield task;
    if (status !== "working" && status !== "input_required") return;
    const requestedMs = Number(task["pollIntervalMs"] ?? task["pollInterval"]) || DEFAULT_POLL_MS;
    // The next poll must come before the timeout, whatever interval the server suggests.
    const maxIntervalMs = Math.min(MAX_POLL_MS, sdkOptions.timeout / 2);
    await delay(Math.max(Math.min(requestedMs, maxIntervalMs), MIN_POLL_MS), sdkOptions.signal);
  }
}

/** Cancels a task if `waitForResult` fails. The task has started, so no such failure means "not sent". */
export async function cancelOnFailure<Result>(
  client: McpClient,
  taskId: unknown,
  sdkOptions: SdkRequestOptions,
  waitForResult: () => Promise<Result>,
): Promise<Result> {
  try {
    return await waitForResult();
  } catch (error) {
    // An injected client enforces `timeout`. Version 1 would cancel even a completed request when a signal aborts.
    const signal = sdkOptions.pendingRequest && AbortSignal.timeout(CANCEL_TIMEOUT_MS);
    const cancellation = sendRawRequest(
      client,
      "tasks/cancel",
      { taskId },
      { ...sdkOptions, signal, timeout: CANCEL_TIMEOUT_MS },
    );
    await settlesWithin(cancellation, CANCEL_TIMEOUT_MS);
    throw toPostSendError(error, "Polling its task failed");
  }
}
