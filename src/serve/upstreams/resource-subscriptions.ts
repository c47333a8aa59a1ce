import { sendIdempotentRequest } from "../../connections/fetch-catalog.ts";
import type { ServerConnection } from "../../connections/server-connection.ts";

type Unsubscribe = () => Promise<unknown>;

interface Subscription {
  subscriberCount: number;
  pending: Promise<Unsubscribe>;
  renew(): void;
}

// Kept for each connection, because the clients of several `serve` commands may share one.
const subscriptions = new WeakMap<ServerConnection, Map<string, Subscription>>();

/** Subscribes to a resource until the returned function is called. The subscription is renewed after a restart. */
export async function subscribeUpstream(connection: ServerConnection, uri: string): Promise<() => void> {
  await connection.getClient();
  const byUri = subscriptions.getOrInsertComputed(connection, () => new Map());
  const subscription: Subscription = byUri.getOrInsertComputed(uri, () => {
    const renew = (): void => {
      subscription.pending = sendSubscription(connection, uri);
      subscription.pending.catch(() => undefined);
    };
    connection.on("connect", renew);
    return { subscriberCount: 0, pending: sendSubscription(connection, uri), renew };
  });
  subscription.subscriberCount++;
  const release = (): void => {
    if (--subscription.subscriberCount > 0) return;
    byUri.delete(uri);
    connection.off("connect", subscription.renew);
    // Unsubscribing must not start a server that has exited.
    subscription.pending.then((unsubscribe) => connection.isConnected && unsubscribe()).catch(() => undefined);
  };
  try {
    await subscription.pending;
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

async function sendSubscription({ getClient }: ServerConnection, uri: string): Promise<Unsubscribe> {
  const client = await getClient();
  if (client.getProtocolEra() === "modern") {
    const listening = await client.listen({ resourceSubscriptions: [uri] });
    return () => listening.close();
  }
  // `serve` declares the capability for all of its servers, and one without it reports no updates.
  if (!client.getServerCapabilities()?.resources?.subscribe) return async () => undefined;
  await sendIdempotentRequest(getClient, "resources/subscribe", { uri });
  return () => sendIdempotentRequest(getClient, "resources/unsubscribe", { uri });
}
