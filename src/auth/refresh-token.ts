import {
  type FetchLike,
  fetchToken,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { addSecret } from "../runtime/core/secrets.ts";
import { McpinError } from "../runtime/errors.ts";
import { createClientCredentialsProvider } from "../runtime/sign-in.ts";
import type { Account } from "./account.ts";
import { isNamed } from "./credential.ts";
import { type Grant, type Tokens, toTokens } from "./grant.ts";
import { createOAuthFetch, toOAuthError } from "./oauth-fetch.ts";
import { updateCredential } from "./update-credential.ts";

const TRANSIENT_ERROR_CODES = ["server_error", "temporarily_unavailable", "too_many_requests", "slow_down"];
const INVALID_GRANT_CODES = ["invalid_grant", "invalid_client", "unauthorized_client", "access_denied"];

// Concurrent calls in one process share one refresh instead of queueing for the lock.
const pendingRefreshes = new Map<string, Promise<string | undefined>>();

/**
 * Returns the access token that replaces `staleToken`. One process refreshes it, and the others read the result.
 * `undefined` means that a new login is required. Throws `authorization_server_unavailable` during an outage.
 */
export async function refreshAccessToken(
  account: Account,
  grantId: string,
  staleToken: string,
): Promise<string | undefined> {
  const key = JSON.stringify([account.file, grantId, staleToken]);
  const accessToken = await pendingRefreshes.getOrInsertComputed(key, () =>
    refreshUnderLock(account, grantId, staleToken).finally(() => pendingRefreshes.delete(key)),
  );
  if (accessToken) addSecret(account.secrets, accessToken, "***");
  return accessToken;
}

async function refreshUnderLock(account: Account, grantId: string, staleToken: string): Promise<string | undefined> {
  const { grant } = await updateCredential(account, async (current) => {
    const { grant } = current;
    if (grant?.id !== grantId || grant.tokens?.accessToken !== staleToken) return current;
    if (!grant.isMachine && !grant.tokens.refreshToken) return current;
    return { ...current, grant: { ...grant, tokens: await requestTokens(account, grant) } };
  });
  const canRefresh = grant?.id === grantId && (grant.isMachine || grant.tokens?.refreshToken);
  return canRefresh ? grant.tokens?.accessToken : undefined;
}

/** Returns `undefined` if the authorization server rejects the grant, and throws if it is unavailable. */
async function requestTokens(account: Account, grant: Grant): Promise<Tokens | undefined> {
  const settings = isNamed(account) ? account.settings : { tokenParams: grant.tokenParams, ...account.settings };
  // The request takes no abort signal: a rotated refresh token that is not stored is lost.
  const oauthFetch = createOAuthFetch({ ...account, settings });
  let httpStatus = 0;
  const fetchFn: FetchLike = async (url, init) => {
    const response = await oauthFetch(url, init);
    httpStatus = response.status;
    return response;
  };
  try {
    return toTokens(await sendTokenRequest(grant, fetchFn));
  } catch (error) {
    if (isGrantRejected(error, httpStatus)) return undefined;
    const { code, reason, message } = toOAuthError(error, account);
    throw new McpinError(
      code === "usage" ? reason : "authorization_server_unavailable",
      `The access token could not be refreshed. ${message}`,
      { server: account.name },
    );
  }
}

async function sendTokenRequest(grant: Grant, fetchFn: FetchLike): Promise<OAuthTokens> {
  const { issuer, metadata, resource, client, scope, tokens } = grant;
  const options = { fetchFn, ...(metadata && { metadata }), ...(resource && { resource }) };
  if (grant.isMachine) {
    const credentials = { clientId: client.client_id, clientSecret: client.client_secret, issuer, scope };
    return fetchToken(await createClientCredentialsProvider(credentials), issuer, options);
  }
  const request = { ...options, clientInformation: client, refreshToken: tokens?.refreshToken as string };
  try {
    return await refreshAuthorization(issuer, { ...request, ...(scope && { scope }) });
  } catch (error) {
    // RFC 6749 makes `scope` optional in a refresh. Some providers require it, and others reject it.
    if (!scope || !(error instanceof OAuthError) || !["invalid_request", "invalid_scope"].includes(error.code))
      throw error;
    return refreshAuthorization(issuer, request);
  }
}

// Providers define their own codes, such as GitHub's `bad_refresh_token`, which it sends with HTTP 200.
function isGrantRejected(error: unknown, httpStatus: number): boolean {
  if (!(error instanceof OAuthError) || httpStatus >= 500 || httpStatus === 429) return false;
  // Another status may come from a gateway in front of the provider, so it needs a standard code.
  return [200, 400, 401].includes(httpStatus)
    ? !TRANSIENT_ERROR_CODES.includes(error.code)
    : INVALID_GRANT_CODES.includes(error.code);
}
