import { sendIdempotentRequest } from "../../connections/fetch-catalog.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { createParamsError, readStringParam } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { relayRequest } from "../relay/relay-request.ts";
import type { RequestContext } from "../request-context.ts";
import { findPrompt } from "./prompts.ts";
import { findResourceOwner } from "./resources.ts";

/** Completes an argument of a prompt or a resource template. */
export async function completeArgument(
  gateway: Gateway,
  params: JsonObject,
  context: RequestContext,
): Promise<JsonObject> {
  const { ref, argument } = params;
  if (!isJsonObject(ref) || !isJsonObject(argument))
    throw createParamsError('Expected "ref" and "argument" to be objects.');
  const { upstream, ...upstreamRef } =
    ref["type"] === "ref/prompt"
      ? await findPrompt(gateway, readStringParam(ref, "name"))
      : { upstream: await findResourceOwner(gateway, readStringParam(ref, "uri")) };
  return relayRequest(gateway.requestStates, upstream, params, context, async (toolSet, options) => {
    const { getClient } = toolSet.getConnection();
    if (!(await getClient()).getServerCapabilities()?.completions) return { completion: { values: [] } };
    const upstreamParams = { ref: { ...ref, ...upstreamRef }, argument, context: params["context"] };
    return sendIdempotentRequest(getClient, "completion/complete", upstreamParams, options);
  });
}
