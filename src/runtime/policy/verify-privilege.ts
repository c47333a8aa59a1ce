import { fetchAllPages, type Listing } from "../call/pagination.ts";
import { type GetClient, type McpClient, sendRequest } from "../session/request.ts";
import { sessionStates } from "../session/session.ts";
import { assertPrivilege, PRIVILEGE_MAX_AGE_MS, type Privilege } from "./privilege.ts";
import { ToolListCache } from "./tool-list-cache.ts";

type ListTools = (client: McpClient, maxAgeMs: number) => Promise<Listing>;

const toolLists = new ToolListCache(fetchTools);

/**
 * Wraps `getClient` so that it rejects with `privilege_drift` if the tool has lost its pinned privilege. The check is
 * part of the getter because a call that finds its session expired gets a new one, whose tools may differ.
 * @param name The tool's name on the server.
 * @param listTools Returns the session's tools. Default: a listing that is cached for each session.
 */
export function withPrivilegeCheck(
  getClient: GetClient,
  name: string,
  pinned: Privilege,
  listTools: ListTools = (client, maxAgeMs) => toolLists.get(client, maxAgeMs),
): GetClient {
  return async () => {
    for (let attempt = 1; ; attempt++) {
      const client = await getClient();
      try {
        assertPrivilege(name, pinned, (await listTools(client, PRIVILEGE_MAX_AGE_MS)).items);
        return client;
      } catch (error) {
        // The session may have expired since the previous call, which only a request reveals.
        if (attempt > 1 || sessionStates.get(client)?.disconnectReason === undefined) throw error;
      }
    }
  };
}

function fetchTools(client: McpClient): Promise<Listing> {
  return sendRequest(
    () => client,
    "The request tools/list",
    {},
    (_, sdkOptions) => fetchAllPages(client, "tools/list", "tools", sdkOptions),
    { isReadOnly: true },
  );
}
