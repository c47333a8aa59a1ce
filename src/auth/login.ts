import { randomUUID } from "node:crypto";
import { auth, computeScopeUnion, type FetchLike, type OAuthTokens } from "@modelcontextprotocol/client";
import { hasStaticAuthorization } from "../config/oauth-settings.ts";
import { createInterruptedError } from "../runtime/core/abort.ts";
import { McpinError } from "../runtime/errors.ts";
import { type ClientCredentials, createClientCredentialsProvider, isSameIssuer } from "../runtime/sign-in.ts";
import type { Account } from "./account.ts";
import { authorizeUser, type OpenAuthorizationPage } from "./authorize-user.ts";
import { readCredential } from "./credential.ts";
import { discoverAuthorizationServer } from "./discover.ts";
import { type Grant, toTokens } from "./grant.ts";
import { createOAuthFetch, toOAuthError } from "./oauth-fetch.ts";
import { storeGrant } from "./update-credential.ts";

/** Logs a user in and replaces the stored credential. Open connections use it from their next call. */
export async function loginUser(
  account: Account,
  openAuthorizationPage: OpenAuthorizationPage,
  signal: AbortSignal,
): Promise<Grant> {
  const grant = await obtainGrant(account, signal, async (fetchFn) =>
    authorizeUser(account, await discoverAuthorizationServer(account, fetchFn, signal), fetchFn, openAuthorizationPage),
  );
  return storeGrant(account, grant);
}

/** Obtains a token with the `client_credentials` grant. It stores nothing. */
export function authorizeClient(account: Account, client: ClientCredentials, signal: AbortSignal): Promise<Grant> {
  return obtainGrant(account, signal, async (fetchFn) => {
    const provider = await createClientCredentialsProvider(client);
    const clientAccount: Account = {
      ...account,
      settings: { issuer: client.issuer, resource: account.settings.resource, grant: "client_credentials" },
    };
    const {
      state,
      issuer,
      metadata,
      resource,
      scope: challengeScope,
    } = await discoverAuthorizationServer(clientAccount, fetchFn, signal);
    const { grant } = readCredential(account);
    const isSameClient = grant && grant.client.client_id === client.clientId && isSameIssuer(grant.issuer, issuer);
    // A step-up authorization also requests the scopes that were already granted.
    const defaultScope = challengeScope
      ? computeScopeUnion(isSameClient ? grant.scope : undefined, challengeScope)
      : state.resourceMetadata?.scopes_supported?.join(" ");
    const scope = client.scope ?? defaultScope;
    provider.discoveryState = () => state;
    await auth(provider, { serverUrl: account.resource, fetchFn, ...(scope && { scope }) });
    const tokens = (await provider.tokens()) as OAuthTokens;
    return {
      issuer,
      metadata,
      resource,
      client: { client_id: client.clientId as string, client_secret: client.clientSecret as string },
      isMachine: true,
      scope: tokens.scope ?? scope,
      tokens: toTokens(tokens),
    };
  });
}

async function obtainGrant(
  account: Account,
  signal: AbortSignal,
  authorize: (fetchFn: FetchLike) => Promise<Omit<Grant, "id">>,
): Promise<Grant> {
  if (hasStaticAuthorization(account.entry)) {
    throw new McpinError(
      "oauth_misconfigured",
      `The entry of "${account.name}" sets an Authorization header, so an OAuth token would not be used. Remove the header to log in.`,
    );
  }
  try {
    const grant = await authorize(createOAuthFetch(account, signal));
    return { id: randomUUID(), ...grant, tokenParams: account.settings.tokenParams };
  } catch (error) {
    throw signal.aborted ? createInterruptedError(signal) : toOAuthError(error, account);
  }
}
