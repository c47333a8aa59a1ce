import { listAllPages } from "../../connections/fetch-catalog.ts";
import type { ServerConnection } from "../../connections/server-connection.ts";
import { raceWithAbort } from "../../runtime/core/abort.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import type { RequestOptions } from "../../runtime/session/request.ts";

const LIST_METHODS = {
  resources: { method: "resources/list", capability: "resources" },
  resourceTemplates: { method: "resources/templates/list", capability: "resources" },
  prompts: { method: "prompts/list", capability: "prompts" },
} as const;

/** Fetches every page of a list method. The result is empty if the server does not declare the method's capability. */
export async function listItems(
  connection: ServerConnection,
  kind: keyof typeof LIST_METHODS,
  options: RequestOptions,
): Promise<JsonObject[]> {
  const { method, capability } = LIST_METHODS[kind];
  const client = await raceWithAbort(connection.getClient(), options.abortSignal);
  if (!client.getServerCapabilities()?.[capability]) return [];
  return (await listAllPages(connection.getClient, method, kind, options)).filter(isJsonObject);
}

/** The objects in an array field of a response. */
export function filterObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}
