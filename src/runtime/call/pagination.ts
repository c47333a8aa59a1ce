import type { JsonObject } from "../core/json.ts";
import { isAbsentValue } from "../core/normalize-message.ts";
import { McpinError } from "../errors.ts";
import { type McpClient, type SdkRequestOptions, sendRawRequest } from "../session/request.ts";

const MAX_ITEMS = 20_000;
const MAX_PAGES = 1000;

/** All the pages of a list method. */
export interface Listing {
  items: unknown[];
  /** How long the server allows the list to be cached: the smallest `ttlMs` of its pages. */
  ttlMs?: number;
}

/**
 * Follows the cursors of `method`, and collects the items under `key`. The timeout applies to each page.
 * The SDK's own pagination validates every item, and so rejects a whole list for one malformed tool.
 */
export async function fetchAllPages(
  client: McpClient,
  method: string,
  key: string,
  sdkOptions: SdkRequestOptions,
): Promise<Listing> {
  const items: unknown[] = [];
  const listing: Listing = { items };
  const cursors = new Set<unknown>();
  const createError = (violation: string): McpinError =>
    new McpinError("invalid_response", `The server's response to ${method} ${violation}.`);
  for (let params: JsonObject = {}; ;) {
    const page = await sendRawRequest(client, method, params, sdkOptions);
    sdkOptions.pendingRequest?.restartTimer();
    const { [key]: pageItems, nextCursor: cursor, ttlMs } = page;
    if (!Array.isArray(pageItems)) throw createError(`has no list of ${key}`);
    if (typeof ttlMs === "number") listing.ttlMs = Math.max(0, Math.min(ttlMs, listing.ttlMs ?? ttlMs));
    // An empty cursor is valid, but many servers use it to mean "no more", and respond to it with their first page.
    const wasEmptyCursor = params["cursor"] === "";
    if (wasEmptyCursor && JSON.stringify(pageItems[0]) === JSON.stringify(items[0])) return listing;
    if (items.length + pageItems.length > MAX_ITEMS) throw createError(`is longer than the limit of 20,000 ${key}`);
    items.push(...(pageItems as unknown[]));
    if (cursor === undefined || isAbsentValue(cursor)) return listing;
    if (cursor === "" && (wasEmptyCursor || pageItems.length === 0)) return listing;
    if (cursors.has(cursor)) throw createError("repeats a cursor, so the list would never end");
    if (cursors.add(cursor).size >= MAX_PAGES) throw createError("is longer than the limit of 1,000 pages");
    params = { cursor };
  }
}
