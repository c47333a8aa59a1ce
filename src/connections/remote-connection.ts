import { type Account, createAccount } from "../auth/account.ts";
import { createAuthenticatedFetch } from "../auth/authenticated-fetch.ts";
import { readCredential } from "../auth/credential.ts";
import { formatLoginHint } from "../auth/login-hint.ts";
import { hasStaticAuthorization } from "../config/oauth-settings.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import { type Connection, type ConnectionOptions, createConnection } from "../runtime/connection.ts";
import type { HttpOptions } from "../runtime/http/options.ts";
import { httpEndpoint } from "../runtime/http.ts";
import { sessionStates } from "../runtime/session/session.ts";
import { createClientCredentialsProvider } from "../runtime/sign-in.ts";

interface GrantSession {
  grantId: string | undefined;
  connection: Connection;
  client?: object;
}

/** A connection to a remote server. After a login or logout in any process, the next request starts a new session. */
export function openRemoteConnection(server: ResolvedServer, options: ConnectionOptions): Connection {
  const account = createAccount(server);
  const usesCredentialStore = !hasStaticAuthorization(account.entry) && !account.settings.grant;
  const staleSessions = new Set<GrantSession>();
  let currentSession: GrantSession | undefined;

  function createSession(grantId: string | undefined): GrantSession {
    const { url, headers, type } = account.entry;
    const describeEndpoint = async () =>
      httpEndpoint({
        url,
        headers,
        transport: type,
        acceptsPlainHeaders: true,
        ...(await getAuthOptions(account, grantId)),
      });
    const onDisconnect = (reason: string): void => {
      if (currentSession === session) options.onDisconnect?.(reason);
    };
    const session: GrantSession = {
      grantId,
      connection: createConnection(account.name, describeEndpoint, { ...options, onDisconnect }),
    };
    return session;
  }

  // Pending requests complete in the session in which they started.
  function closeIdleSessions(): void {
    for (const session of staleSessions) {
      const requests = session.client && sessionStates.get(session.client)?.pendingRequests;
      if (!requests || requests.listValues().some((request) => !request.hasEnded)) continue;
      staleSessions.delete(session);
      void session.connection.close();
    }
  }

  return {
    async getClient() {
      const grantId = usesCredentialStore ? readCredential(account).grant?.id : undefined;
      if (currentSession && currentSession.grantId !== grantId) {
        staleSessions.add(currentSession);
        currentSession = undefined;
      }
      closeIdleSessions();
      currentSession ??= createSession(grantId);
      const session = currentSession;
      const client = await session.connection.getClient();
      session.client = client;
      return client;
    },
    async close() {
      const sessions = [...staleSessions, ...(currentSession ? [currentSession] : [])];
      staleSessions.clear();
      currentSession = undefined;
      await Promise.all(sessions.map(({ connection }) => connection.close()));
    },
  };
}

async function getAuthOptions(account: Account, grantId: string | undefined): Promise<Partial<HttpOptions>> {
  const { fetch, settings } = account;
  if (settings.grant)
    return {
      fetch,
      authProvider: await createClientCredentialsProvider(settings),
      signInHint: 'Check its "oauth" settings.',
    };
  if (hasStaticAuthorization(account.entry)) return { fetch };
  return { fetch: createAuthenticatedFetch(account, grantId), signInHint: formatLoginHint(account) };
}
