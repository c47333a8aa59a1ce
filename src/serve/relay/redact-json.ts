import type { ServerConnection } from "../../connections/server-connection.ts";
import { mapLeaves } from "../../runtime/core/json.ts";
import { redact } from "../../runtime/core/secrets.ts";

/** Redacts a connection's secrets from the strings of a log message or of an error's data. */
export function redactJson(value: unknown, connection: ServerConnection | undefined): unknown {
  const secrets = connection?.server.secrets ?? new Map<string, string>();
  return mapLeaves(value, (leaf) => (typeof leaf === "string" ? redact(leaf, secrets) : leaf));
}
