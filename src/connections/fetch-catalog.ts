import type { Client } from "@modelcontextprotocol/client";
import { type Catalog, readTools } from "../catalog/catalog.ts";
import { fetchAllPages, type Listing } from "../runtime/call/pagination.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { isMcpinError } from "../runtime/errors.ts";
import { type RequestOptions, sendRawRequest, sendRequest } from "../runtime/session/request.ts";

const READ_ONLY = { isReadOnly: true };

type GetSdkClient = () => Promise<Client>;

/** A catalog with its cache lifetime, which is not part of a lock. */
export interface FetchedCatalog extends Catalog, Pick<Listing, "ttlMs"> {}

/** Fetches a server's tools and instructions. A malformed tool is reported separately and does not affect the others. */
export async function fetchCatalog(getClient: GetSdkClient, options: RequestOptions = {}): Promise<FetchedCatalog> {
  return (await fetchToolList(getClient, options)).catalog;
}

/** A catalog, and the unvalidated `items` from which it was read. */
export interface ToolList {
  catalog: FetchedCatalog;
  items: unknown[];
}

export async function fetchToolList(getClient: GetSdkClient, options: RequestOptions = {}): Promise<ToolList> {
  let client: Client | undefined;
  const { items, ...expiry } = await sendRequest(
    getClient,
    "The request tools/list",
    options,
    (connected, sdkOptions) => {
      client = connected as Client;
      return fetchAllPages(client, "tools/list", "tools", sdkOptions);
    },
    READ_ONLY,
  ).catch((error: unknown): Listing => {
    // Some servers have tools without declaring the capability, so the list is requested anyway.
    const isRejection = isMcpinError(error) && error.code === "tool_error" && error.httpStatus !== 429;
    if (isRejection && client && client.getServerCapabilities()?.tools === undefined) return { items: [] };
    throw error;
  });
  return { items, catalog: { ...readTools(items), instructions: client?.getInstructions() || undefined, ...expiry } };
}

/** Sends a request without side effects, so that a lost response means `unreachable` and never an unknown outcome. */
export function sendIdempotentRequest(
  getClient: GetSdkClient,
  method: string,
  params: JsonObject,
  options: RequestOptions = {},
): Promise<JsonObject> {
  return sendRequest(
    getClient,
    `The request ${method}`,
    options,
    (client, sdkOptions) => sendRawRequest(client, method, params, sdkOptions),
    READ_ONLY,
  );
}

/** Fetches every page of a list method, and returns the items under `key`. */
export async function listAllPages(
  getClient: GetSdkClient,
  method: string,
  key: string,
  options: RequestOptions = {},
): Promise<unknown[]> {
  const { items } = await sendRequest(
    getClient,
    `The request ${method}`,
    options,
    (client, sdkOptions) => fetchAllPages(client, method, key, sdkOptions),
    READ_ONLY,
  );
  return items;
}
