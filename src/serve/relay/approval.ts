import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { stringifyVisibleJson } from "../../text/visible-text.ts";
import type { ApprovalRequest } from "../../tools/approval.ts";

/** The key of the approval among a result's `inputRequests`. */
export const APPROVAL_KEY = "mcpin-approval";

/** The params of the elicitation that asks for approval. It has a field, because some clients accept an empty form unseen. */
export function createApprovalForm({ server, tool, displayArguments }: ApprovalRequest): JsonObject {
  const [serverName, toolName, args] = [server, tool, displayArguments].map((value) => stringifyVisibleJson(value));
  return {
    mode: "form",
    message: `Allow the call to ${toolName} of the server ${serverName} with these arguments?\n${args}`,
    requestedSchema: {
      type: "object",
      properties: { approve: { type: "boolean", title: "Approve this call" } },
      required: ["approve"],
    },
  };
}

export function isApproval(response: unknown): boolean {
  if (!isJsonObject(response) || response["action"] !== "accept") return false;
  return isJsonObject(response["content"]) && response["content"]["approve"] === true;
}
