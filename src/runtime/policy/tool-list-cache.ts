import type { Client } from "@modelcontextprotocol/client";
import type { McpClient } from "../session/request.ts";
import { sessionStates } from "../session/session.ts";

/** One tool list for each session. Concurrent requests share a listing, and a failed one is not cached. */
export class ToolListCache<List> {
  private readonly entries = new WeakMap<McpClient, { list: Promise<List>; requestTime: number }>();
  private readonly fetchList: (client: McpClient) => Promise<List>;

  /** `fetchList` takes no abort signal, because its result is shared. */
  constructor(fetchList: (client: McpClient) => Promise<List>) {
    this.fetchList = fetchList;
  }

  /** The list of `client`, fetched again after a change notification or when it is `maxAgeMs` old. */
  get(client: McpClient, maxAgeMs = Infinity): Promise<List> {
    const cached = this.entries.get(client);
    // The wall clock includes the time for which the machine was suspended, but it can be set back.
    if (cached && Math.abs(Date.now() - cached.requestTime) < maxAgeMs) return cached.list;
    // The notification handlers of an injected client belong to the application.
    if (sessionStates.has(client))
      (client as Client).setNotificationHandler("notifications/tools/list_changed", () => this.evict(client));
    const entry = { requestTime: Date.now(), list: this.fetchList(client) };
    this.entries.set(client, entry);
    entry.list.catch(() => this.entries.get(client) === entry && this.evict(client));
    return entry.list;
  }

  evict(client: McpClient): void {
    this.entries.delete(client);
  }
}
