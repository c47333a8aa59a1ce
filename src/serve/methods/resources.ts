import { ResourceNotFoundError, UriTemplate } from "@modelcontextprotocol/server";
import type { ResourceTemplate } from "../../catalog/catalog.ts";
import { listAllPages, sendIdempotentRequest } from "../../connections/fetch-catalog.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { isMcpinError, METHOD_NOT_FOUND } from "../../runtime/errors.ts";
import { readStringParam } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { relayRequest } from "../relay/relay-request.ts";
import type { RequestContext } from "../request-context.ts";
import { subscribeUpstream } from "../upstreams/resource-subscriptions.ts";
import { listServedTemplates } from "../upstreams/served-catalog.ts";
import type { Upstream } from "../upstreams/upstream.ts";
import { collectLists } from "./routing.ts";

export function listResourceTemplates(gateway: Gateway): Promise<ResourceTemplate[]> {
  return collectLists(gateway, async (upstream) => (await listServedTemplates(upstream)) ?? []);
}

/** Resources are data and are not pinned, so this starts the servers that have any. */
export function listResources(gateway: Gateway, abortSignal?: AbortSignal): Promise<JsonObject[]> {
  return collectLists(gateway, async (upstream) => {
    if (!(await listServedTemplates(upstream))) return [];
    const items = await upstream
      .run(({ toolSet }) =>
        listAllPages(toolSet.getConnection().getClient, "resources/list", "resources", { abortSignal }),
      )
      .catch((error: unknown) =>
        isMcpinError(error) && error.rpcCode === METHOD_NOT_FOUND ? [] : Promise.reject(error),
      );
    const resources = (items as unknown[]).filter(isJsonObject);
    gateway.resourceOwners.set(upstream, new Set(resources.map(({ uri }) => uri)));
    return resources;
  });
}

export async function readResource(gateway: Gateway, params: JsonObject, context: RequestContext): Promise<JsonObject> {
  const uri = readStringParam(params, "uri");
  const upstream = await findResourceOwner(gateway, uri);
  return relayRequest(gateway.requestStates, upstream, params, context, (toolSet, options) =>
    sendIdempotentRequest(toolSet.getConnection().getClient, "resources/read", { uri }, options),
  );
}

/** Resolves to the function that unsubscribes. */
export async function subscribeToResource(gateway: Gateway, uri: string): Promise<() => void> {
  const upstream = await findResourceOwner(gateway, uri);
  return upstream.run(({ toolSet }) => subscribeUpstream(toolSet.getConnection(), uri));
}

/** The only server with resources, or else the first that has `uri` as a resource, as a template, or in a template's range. */
export async function findResourceOwner(gateway: Gateway, uri: string): Promise<Upstream> {
  const candidates = await collectLists(gateway, async (upstream) => {
    const templates = await listServedTemplates(upstream);
    return templates ? [{ upstream, templates }] : [];
  });
  const findListed = () => candidates.find(({ upstream }) => gateway.resourceOwners.get(upstream)?.has(uri));
  const owner =
    candidates.length === 1
      ? candidates[0]
      : (findListed() ??
        candidates.find(({ templates }) => templates.some(({ uriTemplate }) => matchesTemplate(uri, uriTemplate))) ??
        (await listResources(gateway).then(findListed)));
  if (!owner) throw new ResourceNotFoundError(uri);
  return owner.upstream;
}

function matchesTemplate(uri: string, template: string): boolean {
  try {
    return uri === template || new UriTemplate(template).match(uri) !== null;
  } catch {
    return false; // An invalid template matches nothing.
  }
}
