import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { isInitializeRequest, type JSONRPCRequest, SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/server";
import type { Gateway } from "../gateway.ts";
import { createLimitError, HttpError } from "./http-error.ts";
import { Session } from "./session.ts";

const MAX_SESSIONS = 1000;

/** The sessions of the 2025 clients of one replica. */
export class SessionStore {
  private readonly gateway: Gateway;
  private readonly sessions = new Map<unknown, Session>();

  constructor(gateway: Gateway) {
    this.gateway = gateway;
  }

  /** Opens a session, and responds to its `initialize` request. */
  async open(request: JSONRPCRequest, response: ServerResponse): Promise<void> {
    if (!isInitializeRequest(request))
      throw new HttpError(
        400,
        "Expected the params of initialize to have protocolVersion, capabilities and clientInfo.",
      );
    if (this.sessions.size >= MAX_SESSIONS) throw createLimitError("1,000 sessions");
    const session = new Session(this.gateway);
    this.sessions.set(session.sessionId, session);
    await session.server.connect(session);
    response.setHeader("mcp-session-id", session.sessionId);
    await session.handleRequest(request, response);
  }

  /** The session that a request names. Throws an `HttpError` if there is none. */
  get({ "mcp-session-id": id, "mcp-protocol-version": version }: IncomingHttpHeaders): Session {
    if (id === undefined) throw new HttpError(400, "Expected an Mcp-Session-Id header. Send initialize first.");
    const session = this.sessions.get(id);
    if (!session)
      throw new HttpError(404, "The session has expired or belongs to another replica. Send initialize again.");
    if (version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(version as string))
      throw new HttpError(400, `Expected MCP-Protocol-Version to be one of ${SUPPORTED_PROTOCOL_VERSIONS.join(", ")}.`);
    return session;
  }

  list(): Iterable<Session> {
    return this.sessions.values();
  }

  /** Ends a session, and cancels its requests. */
  close(session: Session): Promise<void> {
    this.sessions.delete(session.sessionId);
    return session.close();
  }
}
