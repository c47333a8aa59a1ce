import type { Client } from "@modelcontextprotocol/client";
import type { ServerConnection } from "../../connections/server-connection.ts";

// Several `serve` commands may share one session, which needs one subscription.
const subscribedClients = new WeakSet<Client>();

/** Subscribes to the list changes of a connected 2026 server, which reports none otherwise. It ends with the session. */
export async function subscribeToListChanges(connection: ServerConnection): Promise<void> {
  const client = await connection.getClient();
  if (client.getProtocolEra() !== "modern" || subscribedClients.has(client)) return;
  subscribedClients.add(client);
  const { tools, prompts, resources } = client.getServerCapabilities() ?? {};
  const filter = {
    ...(tools?.listChanged && { toolsListChanged: true }),
    ...(prompts?.listChanged && { promptsListChanged: true }),
    ...(resources?.listChanged && { resourcesListChanged: true }),
  };
  if (Object.keys(filter).length > 0) await client.listen(filter);
}
