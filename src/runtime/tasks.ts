import type { SendCall } from "./call/invoke-tool.ts";
import { isJsonObject } from "./core/json.ts";
import { sendRawRequest } from "./session/request.ts";

/**
 * Sends a call to a tool whose `execution.taskSupport` is `required` (protocol 2025-11-25), and waits for the task's result.
 *
 * @param client The connected client.
 * @param params The parameters of `tools/call`.
 * @param sdkOptions The options of the call's requests.
 * @throws The error of any of the requests, after cancelling the task.
 */
export const sendAsTask: SendCall = async (client, params, sdkOptions) => {
  const { cancelOnFailure, pollTask } = await import("./call/task-polling.ts");
  const response = await sendRawRequest(client, "tools/call", { ...params, task: {} }, sdkOptions);
  const { task } = response;
  if (!isJsonObject(task)) return response;
  const { taskId } = task;
  const { pendingRequest } = sdkOptions;
  const pollWhile = async (signal: AbortSignal | undefined, statuses: readonly unknown[]): Promise<void> => {
    for await (const { status } of pollTask(client, task, { ...sdkOptions, signal })) {
      if (!statuses.includes(status)) return;
    }
  };
  const polling = new AbortController();
  try {
    return await cancelOnFailure(client, taskId, sdkOptions, async () => {
      // `tasks/result` sends nothing until the end, so only the polls show that the task is alive.
      if (pendingRequest) {
        pendingRequest.taskId = taskId;
        pollWhile(polling.signal, ["working", "input_required"]).catch(() => undefined);
      } else {
        // A poll cannot restart an injected client's timer, so its `tasks/result` request starts later.
        await pollWhile(sdkOptions.signal, ["working"]).catch(() => undefined);
      }
      return sendRawRequest(client, "tasks/result", { taskId }, sdkOptions);
    });
  } finally {
    polling.abort();
  }
};
