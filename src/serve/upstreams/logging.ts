import type { Client, Notification } from "@modelcontextprotocol/client";
import { sendIdempotentRequest } from "../../connections/fetch-catalog.ts";
import type { ServerConnection } from "../../connections/server-connection.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import type { Relay } from "../../runtime/session/pending-request.ts";
import { sessionStates } from "../../runtime/session/session.ts";
import type { RequestContext } from "../request-context.ts";

export const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** A relay that knows its client's request. */
export interface ClientRelay extends Relay {
  readonly context: RequestContext;
}

const requestedLevels = new WeakMap<Client, number>();

/** Sends a log message to a client, unless it is below that client's level. */
export function sendLog(context: Pick<RequestContext, "logLevel" | "notify">, params: JsonObject): void {
  const { logLevel } = context;
  if (logLevel !== undefined && LOG_LEVELS.indexOf(params["level"] as string) >= LOG_LEVELS.indexOf(logLevel))
    context.notify({ method: "notifications/message", params } as Notification);
}

/** The request that a session's notification belongs to. It is unknown unless all pending requests have one client. */
export function findNotifiedRequest(client: Client): RequestContext | undefined {
  const requests = (sessionStates.get(client)?.pendingRequests.listValues() ?? []).filter(({ canElicit }) => canElicit);
  const contexts = requests.map(({ relay }) => (relay as ClientRelay | undefined)?.context);
  const context = contexts[requests.findIndex(({ hasEnded }) => !hasEnded)];
  return contexts.every((other) => other?.client === context?.client) ? context : undefined;
}

/** Lowers the log level of a connected 2025 server. It is never raised, because other clients may share the server. */
export async function requestLogLevel(connection: ServerConnection, level: string): Promise<void> {
  const client = await connection.getClient();
  const severity = LOG_LEVELS.indexOf(level);
  if (client.getProtocolEra() === "modern" || !client.getServerCapabilities()?.logging) return;
  if (severity >= (requestedLevels.get(client) ?? Infinity)) return;
  requestedLevels.set(client, severity);
  await sendIdempotentRequest(connection.getClient, "logging/setLevel", { level });
}
