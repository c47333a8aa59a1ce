import type { PromptDefinition } from "../../catalog/catalog.ts";
import { sendIdempotentRequest } from "../../connections/fetch-catalog.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { createParamsError, readStringParam } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { relayRequest } from "../relay/relay-request.ts";
import type { RequestContext } from "../request-context.ts";
import { listServedPrompts } from "../upstreams/served-catalog.ts";
import type { Upstream } from "../upstreams/upstream.ts";
import { collectLists, findUpstream } from "./routing.ts";

export function listPrompts(gateway: Gateway): Promise<PromptDefinition[]> {
  return collectLists(
    gateway,
    async (upstream, isQualified) => (await listServedPrompts(upstream, isQualified)).definitions,
  );
}

export async function getPrompt(gateway: Gateway, params: JsonObject, context: RequestContext): Promise<JsonObject> {
  const { upstream, name } = await findPrompt(gateway, readStringParam(params, "name"));
  return relayRequest(gateway.requestStates, upstream, params, context, (toolSet, options) =>
    sendIdempotentRequest(
      toolSet.getConnection().getClient,
      "prompts/get",
      { name, arguments: params["arguments"] },
      options,
    ),
  );
}

/** The server and the upstream name of a listed prompt. Rejects with an invalid params error for any other. */
export async function findPrompt(gateway: Gateway, servedName: string): Promise<{ upstream: Upstream; name: string }> {
  const upstreams = gateway.getUpstreams();
  const upstream = findUpstream(upstreams, servedName);
  const name = (await listServedPrompts(upstream, upstreams.length > 1)).originalNames.get(servedName);
  if (name !== undefined) return { upstream, name };
  throw createParamsError(`Unknown prompt ${JSON.stringify(servedName)}. If it is new, pin it with \`mcpin update\`.`);
}
