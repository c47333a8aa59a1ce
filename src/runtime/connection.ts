import type { Client } from "@modelcontextprotocol/client";
import { captureRequestScope } from "./core/request-scope.ts";
import type { Secrets } from "./core/secrets.ts";
import { McpinError } from "./errors.ts";
import type { GetClient, McpClient } from "./session/request.ts";
import type { ConnectionOptions, DescribeEndpoint, Session } from "./session/session.ts";

export type { ConnectionOptions };

// workerd does not report that a request has ended, so the oldest attempts are evicted.
const MAX_ATTEMPTS = 64;

export interface Connection {
  /** Returns the shared client. Connects on first use, and again after a failure, a crash or `close`. */
  getClient: () => Promise<Client>;
  /** Ends the session and its processes. A finished script exits without it. */
  close: () => Promise<void>;
}

/** A session that is being opened or is established. */
interface Attempt {
  session: Promise<Session>;
  client: Promise<Client>;
  controller: AbortController;
  isInCurrentScope(): boolean;
}

/**
 * Creates a lazy, shared connection. Nothing is read, loaded or started before the first `getClient`.
 *
 * @param name The server's name, for error messages.
 * @param describeEndpoint Returns the server's endpoint. It is called for each new session.
 * @param options Timeouts, the source of variables, and handlers.
 */
export function createConnection(
  name: string,
  describeEndpoint: DescribeEndpoint,
  options: ConnectionOptions = {},
): Connection {
  const secrets: Secrets = options.secrets ?? new Map<string, string>();
  // On workerd, a handshake or an SSE stream stops with the request that started it, so each request has its own
  // attempt until one is shareable. Elsewhere there is at most one.
  let attempts: Attempt[] = [];
  let sharedAttempt: Attempt | undefined;

  function findAttempt(): Attempt | undefined {
    return attempts.find((attempt) => attempt.isInCurrentScope()) ?? sharedAttempt;
  }

  function removeAttempt(attempt: Attempt): boolean {
    const wasRegistered = attempt === sharedAttempt || attempts.includes(attempt);
    attempts = attempts.filter((candidate) => candidate !== attempt);
    if (attempt === sharedAttempt) sharedAttempt = undefined;
    return wasRegistered;
  }

  function startAttempt(): Attempt {
    const controller = new AbortController();
    const onDisconnect = (reason: string): void => {
      if (removeAttempt(attempt)) options.onDisconnect?.(reason);
    };
    // Imported lazily, so that the first prompt does not wait for it.
    const session = import("./session/open-session.ts").then(({ openSession }) =>
      openSession(name, describeEndpoint, { ...options, secrets, onDisconnect }, controller),
    );
    const client = session.then(
      (established) => {
        if (established.isShareable && attempts.includes(attempt)) sharedAttempt ??= attempt;
        return established.client;
      },
      (error: unknown) => {
        removeAttempt(attempt);
        throw error;
      },
    );
    const attempt: Attempt = { session, client, controller, isInCurrentScope: captureRequestScope() };
    attempts = [attempt, ...attempts.slice(0, MAX_ATTEMPTS - 1)];
    return attempt;
  }

  async function closeAttempt(attempt: Attempt): Promise<void> {
    removeAttempt(attempt);
    attempt.controller.abort(new McpinError("connect_failed", "the connection was closed while it was opening"));
    const session = await attempt.session.catch(() => undefined);
    await session?.close();
  }

  return {
    getClient: () => (findAttempt() ?? startAttempt()).client,
    async close() {
      const reachable = [...new Set([findAttempt(), sharedAttempt])];
      await Promise.all(reachable.filter((attempt) => attempt !== undefined).map(closeAttempt));
    },
  };
}

/** A client that the application supplies: connected, a promise of one, or a function that returns one for each call. */
export type InjectedClient = McpClient | PromiseLike<McpClient> | GetClient;

/**
 * Converts an injected client to the function that generated tools take.
 *
 * @param client The application's client.
 */
export function asGetter(client: InjectedClient): GetClient {
  return typeof client === "function" ? client : () => client;
}
