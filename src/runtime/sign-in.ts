import type { AuthProvider, FetchLike, OAuthClientProvider, OAuthDiscoveryState } from "@modelcontextprotocol/client";
import type { ReadVariable } from "./core/environment.ts";
import { McpinError } from "./errors.ts";
import { adaptOAuthRequests, isSameOrigin, type TokenRequestSettings } from "./http/oauth-requests.ts";
import type { HttpOptions } from "./http/options.ts";
import type { AccessOptions } from "./http.ts";

/** An OAuth client that uses the `client_credentials` grant. */
export interface ClientCredentials {
  clientId?: string | undefined;
  clientSecret?: string | undefined;
  /** The URL of the only authorization server that may receive `clientSecret`. */
  issuer?: string | undefined;
  scope?: string | undefined;
}

/** The names of the environment variables that may hold a server's credentials. */
export type OAuthVariables = Record<"token" | keyof ClientCredentials, string>;

/**
 * Resolves a server's credentials: `options.authProvider`, else an access token or client credentials from the
 * environment, else the configured client credentials.
 *
 * @param options The connection's options.
 * @param env Reads an environment variable.
 * @param variables The names of the variables that may hold credentials.
 * @param getConfiguredClient Returns the client credentials of the server's `oauth` settings.
 * @param getTokenSettings Returns the `resource` and `tokenParams` of those settings, for either kind of client.
 * @throws {McpinError} `usage` if the client credentials are incomplete.
 */
export async function signIn(
  options: AccessOptions,
  env: ReadVariable,
  variables: OAuthVariables,
  getConfiguredClient?: () => ClientCredentials,
  getTokenSettings?: () => TokenRequestSettings,
): Promise<Pick<HttpOptions, "authProvider" | "signInHint">> {
  // A user whose provider is undefined must not act with the application's own credentials.
  if ("authProvider" in options)
    return { authProvider: options.authProvider, signInHint: "Check the authProvider of this connection." };
  const { token, clientId, clientSecret, issuer } = variables;
  const signInHint = `Set ${token} to a valid access token (after \`mcpin login\`, \`mcpin token\` prints one), or set ${clientId}, ${clientSecret} and ${issuer}, or pass an authProvider to createMcpConnection.`;
  const accessToken = env(token, "").trim();
  if (accessToken) return { signInHint, authProvider: { token: async () => accessToken } satisfies AuthProvider };
  const client = readClientCredentials(env, variables) ?? getConfiguredClient?.();
  return {
    signInHint,
    authProvider: client && (await createClientCredentialsProvider({ ...client, ...getTokenSettings?.() })),
  };
}

/** Reads client credentials if the client ID variable is set. Throws `missing_variable` if the secret or issuer is not. */
export function readClientCredentials(env: ReadVariable, variables: OAuthVariables): ClientCredentials | undefined {
  const clientId = env(variables.clientId, "");
  if (!clientId) return undefined;
  const scope = env(variables.scope, "") || undefined;
  return { clientId, clientSecret: env(variables.clientSecret), issuer: env(variables.issuer), scope };
}

/** Creates a provider that requests a token after an HTTP 401 and caches it in memory. */
export async function createClientCredentialsProvider(
  client: ClientCredentials & TokenRequestSettings,
): Promise<OAuthClientProvider> {
  const { clientId, clientSecret, issuer, scope } = client;
  if (!clientId || !clientSecret || !issuer) {
    const missing = clientId ? (clientSecret ? "issuer" : "client secret") : "client ID";
    throw new McpinError(
      "oauth_misconfigured",
      `The client credentials have no ${missing}. They need an ID, a secret, and the issuer: the URL of the only authorization server that may receive the secret.`,
    );
  }
  const { AuthorizationServerMismatchError, ClientCredentialsProvider } = await import("@modelcontextprotocol/client");
  const provider = new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer: issuer, logger: {} });
  // The SDK's provider prefers the server's `scopes_supported` to the configured scope.
  const prepareTokenRequest = provider.prepareTokenRequest.bind(provider);
  provider.prepareTokenRequest = (requestedScope) => prepareTokenRequest(scope ?? requestedScope);
  // It would also try only the first listed authorization server. A trailing slash matches both forms of the issuer.
  return Object.assign(provider, {
    // The server's own resource identifier is not sent, so it need not match the server's URL.
    ...(client.resource !== undefined && { validateResourceURL: async () => undefined }),
    adaptFetch: (baseFetch: FetchLike) => adaptOAuthRequests(baseFetch, client),
    discoveryState: () => ({ authorizationServerUrl: issuer.replace(/\/?$/, "/") }),
    saveDiscoveryState({ resourceMetadata, authorizationServerMetadata }: OAuthDiscoveryState): void {
      const listed = resourceMetadata?.authorization_servers ?? [];
      // A multi-tenant provider may be listed by a shared URL. The secret still goes only to `issuer`'s own endpoint.
      const matchesIssuer = authorizationServerMetadata ? isSameOrigin : isSameIssuer;
      if (listed.length > 0 && !listed.some((candidate) => matchesIssuer(candidate, issuer)))
        throw new AuthorizationServerMismatchError(issuer, listed.join(" or "));
    },
  });
}

export function isSameIssuer(first: string, second: string): boolean {
  return first.replace(/\/$/, "") === second.replace(/\/$/, "");
}
