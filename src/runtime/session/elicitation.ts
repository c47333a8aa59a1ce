import type { ElicitRequestParams } from "@modelcontextprotocol/client";
import { raceWithAbort } from "../core/abort.ts";
import { delay } from "../core/delay.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { normalizeElicitation } from "../core/normalize-message.ts";
import { describeError, McpinError } from "../errors.ts";
import type { InputAnswer, InputHandler, InputRequest, PendingRequest } from "./pending-request.ts";
import { handleSampling } from "./sampling.ts";
import type { SessionState } from "./session.ts";

const MAX_ROUNDS = 20;
const RETRY_DELAY_MS = 250;
const MAX_QUOTED_LENGTH = 500;
const RELATED_TASK_KEY = "io.modelcontextprotocol/related-task";

/**
 * Handles an elicitation that arrives as a server request, as it does before protocol 2026-07-28. It does not identify
 * its call, so a handler runs only if every candidate call has that same handler.
 */
export async function handleElicitation(
  params: ElicitRequestParams,
  session: SessionState,
  cancelSignal: AbortSignal,
): Promise<InputAnswer> {
  const taskId = params._meta?.[RELATED_TASK_KEY]?.taskId;
  const eligible = session.pendingRequests.listValues().filter((pending) => pending.canElicit);
  const candidates = taskId === undefined ? eligible : eligible.filter((pending) => pending.taskId === taskId);
  // On workerd, the timers of another incoming request cannot be suspended.
  const active = candidates.filter((pending) => !pending.hasEnded && pending.isInCurrentScope());
  if (candidates.length > 0 && active.length === 0) return { action: "cancel" };
  const handler = candidates.length > 0 ? candidates[0]?.onInput : session.onInput;
  if (candidates.length <= 1 || (handler && candidates.every((pending) => pending.onInput === handler)))
    return runInputHandler({ ...params, server: session.name }, handler, active, cancelSignal);
  const reason = candidates.some((pending) => pending.onInput)
    ? "other calls may be running, and the server does not say which call it is for"
    : "the application has no onInput handler";
  for (const pending of active)
    pending.notify(`The server "${session.name}" asked for input, perhaps for this call. It was declined: ${reason}.`);
  return { action: "decline" };
}

/** Resolves an `input_required` result and sends the request again with the responses, until the result is final. */
export async function continueWithInput(
  firstResult: JsonObject,
  resend: (extraParams: JsonObject) => Promise<JsonObject>,
  pending: PendingRequest,
): Promise<JsonObject> {
  let result = firstResult;
  let declinedRequests: string | undefined;
  for (let roundCount = 0; result["resultType"] === "input_required";) {
    const { inputRequests, requestState } = result;
    const serializedRequests = JSON.stringify(inputRequests);
    if (serializedRequests === declinedRequests || roundCount === MAX_ROUNDS) {
      const failure =
        serializedRequests === declinedRequests
          ? "cannot continue without the input that was declined"
          : `requested input more than ${MAX_ROUNDS} times`;
      throw new McpinError("elicitation_failed", `The server "${pending.server}" ${failure}.`);
    }
    const inputResponses = await resolveInputRequests(inputRequests, pending);
    const responses = Object.values(inputResponses);
    declinedRequests = responses.some(({ action }) => action === "decline" || action === "cancel")
      ? serializedRequests
      : undefined;
    // Without an elicitation, the server only requests a retry. The timeout bounds the retries.
    if (responses.length === 0) await delay(RETRY_DELAY_MS, pending.signal);
    else roundCount++;
    result = await resend({
      ...(responses.length > 0 && { inputResponses }),
      ...(requestState !== undefined && { requestState }),
    });
  }
  return result;
}

/** Passes each of the `inputRequests` of a result or task to the request's handler, in sequence. */
export async function resolveInputRequests(
  requests: unknown,
  pending: PendingRequest,
): Promise<Record<string, JsonObject>> {
  const { specTypeSchemas } = await import("@modelcontextprotocol/client");
  const responses: [string, JsonObject][] = [];
  for (const [key, request] of Object.entries(isJsonObject(requests) ? requests : {})) {
    if (pending.relay && isJsonObject(request) && request["method"] === "sampling/createMessage") {
      responses.push([key, await handleSampling(request["params"] as JsonObject, [pending], pending.signal)]);
      continue;
    }
    const validation = await specTypeSchemas.ElicitRequest["~standard"].validate(
      addElicitationId(normalizeElicitation(request), key),
    );
    if (validation.issues) {
      const method = JSON.stringify(isJsonObject(request) && request["method"]);
      throw new McpinError(
        "elicitation_failed",
        `The server "${pending.server}" asked for input (${method}) that is neither a valid form nor a URL to visit.`,
      );
    }
    const inputRequest = { ...validation.value.params, server: pending.server };
    responses.push([key, await runInputHandler(inputRequest, pending.onInput, [pending], pending.signal)]);
  }
  return Object.fromEntries(responses);
}

// Protocol 2026-07-28 removed `elicitationId` from URL mode, but the SDK's schema and types still require it.
function addElicitationId(request: unknown, elicitationId: string): unknown {
  if (!isJsonObject(request) || !isJsonObject(request["params"]) || request["params"]["mode"] !== "url") return request;
  return { ...request, params: { elicitationId, ...request["params"] } };
}

async function runInputHandler(
  request: InputRequest,
  handler: InputHandler | undefined,
  pendingRequests: readonly PendingRequest[],
  cancelSignal: AbortSignal,
): Promise<InputAnswer> {
  const notify = (outcome: string): void => {
    const quoted = JSON.stringify(request.message.slice(0, MAX_QUOTED_LENGTH));
    for (const pending of pendingRequests)
      pending.notify(`The server "${request.server}" asked for input: ${quoted}. ${outcome}`);
  };
  if (!handler) {
    notify("It was declined: the application has no onInput handler.");
    return { action: "decline" };
  }
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  cancelSignal.addEventListener("abort", cancel);
  // With several candidate calls, the elicitation stays open until the server cancels it.
  const resumeTimers = pendingRequests.map((pending) =>
    pending.suspendTimerFor(pendingRequests.length === 1 ? controller : new AbortController()),
  );
  try {
    if (cancelSignal.aborted) return { action: "cancel" };
    return applyDefaults(
      await raceWithAbort(handler(request, { signal: controller.signal }), controller.signal),
      request,
    );
  } catch (error) {
    if (!controller.signal.aborted) notify(`It was cancelled: the onInput handler failed: ${describeError(error)}`);
    return { action: "cancel" };
  } finally {
    cancelSignal.removeEventListener("abort", cancel);
    for (const resumeTimer of resumeTimers) resumeTimer();
  }
}

function applyDefaults(response: InputAnswer, request: InputRequest): InputAnswer {
  if (response.action !== "accept" || request.mode === "url") return response;
  const defaults = Object.entries(request.requestedSchema.properties).flatMap(([name, field]) =>
    field.default === undefined ? [] : [[name, field.default] as const],
  );
  return { ...response, content: { ...Object.fromEntries(defaults), ...response.content } };
}
