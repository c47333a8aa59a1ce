import { randomUUID } from "node:crypto";
import {
  auth,
  computeScopeUnion,
  type FetchLike,
  fetchToken,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
} from "@modelcontextprotocol/client";
import { addSecret } from "../runtime/core/secrets.ts";
import { describeError, McpinError } from "../runtime/errors.ts";
import { assertSafeOAuthUrl } from "../runtime/http/secure-url.ts";
import { isSameIssuer } from "../runtime/sign-in.ts";
import type { Account } from "./account.ts";
import { completeAuthorizationUrl, readAuthorizationCode } from "./authorization-request.ts";
import { type CallbackListener, listenForCallback } from "./callback-listener.ts";
import { readCredential } from "./credential.ts";
import type { Discovery } from "./discover.ts";
import { type Grant, toTokens } from "./grant.ts";
import { assertLoginSupported } from "./login-requirements.ts";

/** Sends the user to `authorizationUrl`, and resolves with the query parameters of the authorization response. */
export type OpenAuthorizationPage = (
  authorizationUrl: URL,
  callback: Pick<CallbackListener, "authorizationResponse" | "submitRedirectUrl">,
) => Promise<URLSearchParams>;

/** Runs the authorization code flow with PKCE. It stores nothing, so a failure leaves the previous grant intact. */
export async function authorizeUser(
  account: Account,
  discovery: Discovery,
  fetchFn: FetchLike,
  openAuthorizationPage: OpenAuthorizationPage,
): Promise<Omit<Grant, "id">> {
  const { settings } = account;
  const { issuer, metadata, resource } = discovery;
  const storedGrant = readCredential(account).grant;
  const previousGrant =
    storedGrant && !storedGrant.isMachine && isSameIssuer(storedGrant.issuer, issuer) ? storedGrant : undefined;
  assertLoginSupported(account, discovery);
  // A step-up authorization also requests the scopes that were already granted.
  const scope = computeScopeUnion(settings.scope, previousGrant?.scope, discovery.scope);
  const state = randomUUID();
  const registeredClient = previousGrant?.tokens && previousGrant.scope === scope ? previousGrant.client : undefined;
  const listener = await startCallbackListener(state, account, getRedirectUri(registeredClient));
  const { redirectUrl } = listener;

  let client =
    getConfiguredClient(account) ?? (getRedirectUri(registeredClient) === redirectUrl ? registeredClient : undefined);
  const flowState: { verifier?: string; authorizationUrl?: URL } = {};
  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: "mcpin",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: selectTokenAuthMethod(discovery),
    },
    ...(settings.clientMetadataUrl && { clientMetadataUrl: settings.clientMetadataUrl }),
    sdkLogger: {},
    skipOfflineAccessConsentPrompt: true,
    state: () => state,
    discoveryState: () => discovery.state,
    clientInformation: () => client && { ...client, issuer },
    saveClientInformation(information) {
      client = information;
      addSecret(account.secrets, information.client_secret ?? "", "***");
    },
    codeVerifier: () => flowState.verifier as string,
    saveCodeVerifier: (verifier) => void Object.assign(flowState, { verifier }),
    tokens: () => undefined,
    saveTokens() {},
    redirectToAuthorization: (authorizationUrl) => void Object.assign(flowState, { authorizationUrl }),
  };

  try {
    await auth(provider, { serverUrl: account.resource, fetchFn, ...(scope && { scope }) });
    const authorizationUrl = flowState.authorizationUrl as URL;
    assertSafeOAuthUrl(authorizationUrl, account);
    completeAuthorizationUrl(authorizationUrl, discovery, settings);
    const query = await openAuthorizationPage(authorizationUrl, listener);
    const authorizationCode = readAuthorizationCode(query, discovery);
    addSecret(account.secrets, authorizationCode, "***");
    // `auth` would send a rejected code a second time.
    const tokens = await fetchToken(provider, issuer, {
      fetchFn,
      authorizationCode,
      ...(resource && { resource }),
      ...(metadata && { metadata }),
      // The response's `iss` was validated above.
      iss: issuer,
    });
    const requestedScope = authorizationUrl.searchParams.get("scope") ?? undefined;
    return {
      issuer,
      metadata,
      resource,
      client: client as OAuthClientInformationMixed,
      scope: tokens.scope ?? requestedScope,
      tokens: toTokens(tokens),
    };
  } finally {
    listener.close();
  }
}

function getConfiguredClient({
  settings: { clientId, clientSecret },
}: Account): OAuthClientInformationMixed | undefined {
  return clientId ? { client_id: clientId, ...(clientSecret && { client_secret: clientSecret }) } : undefined;
}

// A native client cannot keep a secret confidential, so one is requested only if the server requires it.
function selectTokenAuthMethod({ metadata }: Discovery): string {
  const supported = metadata?.token_endpoint_auth_methods_supported ?? [];
  return ["none", "client_secret_basic", "client_secret_post"].find((method) => supported.includes(method)) ?? "none";
}

function getRedirectUri(client: OAuthClientInformationMixed | undefined): string | undefined {
  return client && "redirect_uris" in client ? client.redirect_uris[0] : undefined;
}

async function startCallbackListener(
  state: string,
  { name, settings }: Account,
  registeredUri: string | undefined,
): Promise<CallbackListener> {
  const { callbackPort } = settings;
  if (callbackPort) {
    // Other clients with this setting use `localhost`, so one registration serves them all.
    return listenForCallback(state, "localhost", callbackPort).catch((error: unknown) => {
      throw new McpinError(
        "oauth_misconfigured",
        `The callback port of "${name}" cannot be used: ${describeError(error)}. Free it, or change "oauth.callbackPort".`,
      );
    });
  }
  const listenOnPort = (port: number): Promise<CallbackListener> => listenForCallback(state, "127.0.0.1", port);
  return registeredUri
    ? listenOnPort(Number(new URL(registeredUri).port)).catch(() => listenOnPort(0))
    : listenOnPort(0);
}
