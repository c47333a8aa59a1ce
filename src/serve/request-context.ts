import type { Notification } from "@modelcontextprotocol/server";
import type { JsonObject } from "../runtime/core/json.ts";

/** Sends a request to a client, and resolves to its result. */
export type RequestFromClient = (method: string, params: JsonObject, signal: AbortSignal) => Promise<JsonObject>;

/** One client request, independent of its transport and protocol era. */
export interface RequestContext {
  /** Whether the client speaks protocol 2026-07-28, in which a server sends no requests. */
  readonly isModern: boolean;
  /** Equal for the requests that are known to come from the same client. */
  readonly client: object;
  readonly capabilities: JsonObject;
  /** The lowest level of log message that the client accepts, if any. */
  readonly logLevel: string | undefined;
  /** Aborted when the client cancels the request. */
  readonly signal: AbortSignal;
  /** Sends a notification that relates to this request. */
  notify(notification: Notification): void;
  /** Present before protocol 2026-07-28. Requests that share this function can share an elicitation handler. */
  readonly requestFromClient?: RequestFromClient | undefined;
  /** Adapts a tool result to the client's protocol era. */
  projectResult?(result: JsonObject, outputSchema: JsonObject | undefined): JsonObject;
  /** The HTTP headers, if they must repeat the arguments that have an `x-mcp-header` annotation. */
  readonly headers?: Readonly<Record<string, unknown>> | undefined;
}
