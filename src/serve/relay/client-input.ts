import { MissingRequiredClientCapabilityError } from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import type { InputAnswer, InputHandler, SamplingHandler } from "../../runtime/session/pending-request.ts";
import type { RequestFromClient } from "../request-context.ts";

export const ELICIT = "elicitation/create";
const SAMPLE = "sampling/createMessage";
const CAPABILITIES_BY_METHOD = new Map([
  [ELICIT, "elicitation"],
  [SAMPLE, "sampling"],
  ["roots/list", "roots"],
]);

export interface InputHandlers {
  onInput: InputHandler | undefined;
  onSampling: SamplingHandler | undefined;
}

/** The handlers that pass a server's requests to a client, as far as its capabilities allow. */
export function createInputHandlers(request: RequestFromClient, capabilities: JsonObject): InputHandlers {
  const onInput: InputHandler = async ({ server: _server, ...params }, { signal }) =>
    supportsElicitation(capabilities, params.mode)
      ? ((await request(ELICIT, params, signal)) as InputAnswer)
      : { action: "decline" };
  return {
    onInput: capabilities["elicitation"] ? onInput : undefined,
    onSampling: capabilities["sampling"] ? (params, signal) => request(SAMPLE, params, signal) : undefined,
  };
}

export function supportsElicitation({ elicitation }: JsonObject, mode: unknown = "form"): boolean {
  // A capability that names no mode means form mode.
  return (
    isJsonObject(elicitation) &&
    (mode === "url" ? "url" in elicitation : "form" in elicitation || !("url" in elicitation))
  );
}

/** Throws unless the server's entry allows each of its `inputRequests`, and the client supports it. */
export function assertRelayableInput(inputRequests: unknown, capabilities: JsonObject, allowsSampling: boolean): void {
  for (const request of Object.values(isJsonObject(inputRequests) ? inputRequests : {})) {
    const capability = CAPABILITIES_BY_METHOD.get((request as JsonObject | null)?.["method"] as string);
    if (!capability) throw new McpinError("elicitation_failed", "The server requested input of an unknown type.");
    if (capability === "sampling" && !allowsSampling)
      throw new McpinError(
        "elicitation_failed",
        'The server requested sampling. To allow that, set "sampling": true in its entry.',
      );
    if (!capabilities[capability])
      throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { [capability]: {} } });
  }
}
