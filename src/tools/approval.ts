import type { ToolPolicy } from "../policy/effective-policy.ts";
import { raceWithAbort } from "../runtime/core/abort.ts";
import { decodeBigNumbers, encodeBigIntArguments } from "../runtime/core/big-numbers.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import { createArgumentsError } from "../runtime/policy/argument-rules.ts";

/** A call that has passed every other check, and is sent only if it is approved. */
export interface ApprovalRequest {
  server: string;
  /** The name by which the tool is called. */
  tool: string;
  /** A copy of the arguments that will be sent, bound values included. They may contain secrets. */
  arguments: JsonObject;
  /** The arguments to show with `JSON.stringify`: a bound value has `${VARIABLE}` in place of the variable's value. */
  displayArguments: JsonObject;
  abortSignal: AbortSignal | undefined;
}

/** Only `true` approves a call. An error that it throws rejects the call. */
export type ApprovalHandler = (request: ApprovalRequest) => boolean | PromiseLike<boolean>;

/** Copies a call's input, so that its caller cannot change it between the approval and the request. */
export function copyInput(input: JsonObject, tool: string): JsonObject {
  try {
    return structuredClone(input);
  } catch {
    throw createArgumentsError(tool, "they are not JSON, or are nested too deeply");
  }
}

/** Rejects with `denied` unless `onApproval` approves the call. */
export async function requestApproval(
  onApproval: ApprovalHandler | undefined,
  server: string,
  { name: tool, bind }: ToolPolicy,
  args: JsonObject,
  abortSignal: AbortSignal | undefined,
): Promise<void> {
  if (!onApproval) {
    const message = `The tool "${tool}" of "${server}" requires approval and there is nobody to ask, so nothing was sent. A person can approve it by running \`mcpin call\` in a terminal, and an application with \`onApproval\`.`;
    throw new McpinError("approval_unavailable", message, { server, tool });
  }
  const templates = Object.entries(bind).flatMap(([argument, { value, declaration }]) =>
    declaration ? [[argument, value]] : [],
  );
  const encodedDisplay = encodeBigIntArguments(structuredClone({ ...args, ...Object.fromEntries(templates) }));
  const request = {
    server,
    tool,
    arguments: decodeBigNumbers(structuredClone(args)) as JsonObject,
    displayArguments: decodeBigNumbers(encodedDisplay, JSON.rawJSON) as JsonObject,
    abortSignal,
  };
  if ((await raceWithAbort(onApproval(request), abortSignal)) === true) return;
  const message = `The call to "${tool}" of "${server}" was not approved, so nothing was sent.`;
  throw new McpinError("approval_declined", message, { server, tool });
}
