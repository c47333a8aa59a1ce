import type { FetchLike } from "@modelcontextprotocol/client";
import { isMcpinError, StaleSessionError } from "../runtime/errors.ts";
import { isSecureUrl } from "../runtime/http/secure-url.ts";
import type { Account } from "./account.ts";
import { isNamed, resolveCredential } from "./credential.ts";
import type { Grant } from "./grant.ts";

/**
 * Creates a `fetch` that adds the access token of the grant `grantId`, and refreshes it when it expires or is rejected.
 * A 401 or 403 that a refresh does not resolve is returned unchanged. It never opens a browser.
 */
export function createAuthenticatedFetch(account: Account, grantId: string | undefined): FetchLike {
  const { resource } = account;
  const { origin } = resource;
  const isSecure = isSecureUrl(resource);
  let hasSentToken = false;
  return async (url, init = {}) => {
    if (!isSecure || (url instanceof URL ? url : new URL(url)).origin !== origin) return account.fetch(url, init);
    const sendRequest = (token: string | undefined): Promise<Response> => {
      if (!token) return account.fetch(url, init);
      hasSentToken = true;
      const headers = new Headers(init.headers);
      headers.set("authorization", `Bearer ${token}`);
      return account.fetch(url, { ...init, headers });
    };

    const grant = grantId === undefined ? undefined : await acquireGrant(account);
    // A session opened by one user must never carry another user's token. One whose grant went to another name
    // before its first request continues without a token.
    if (grant?.id !== grantId && (grant || hasSentToken))
      throw new StaleSessionError(`The request was not sent: the login to "${account.name}" has changed.`);
    const token = grant && (await getAccessToken(account, grant));
    let response = await sendRequest(token);
    if (response.status === 401 && grant && token) {
      const refreshedToken = await (await import("./refresh-token.ts")).refreshAccessToken(account, grant.id, token);
      if (refreshedToken) {
        await response.body?.cancel();
        response = await sendRequest(refreshedToken);
      }
    }
    if (response.status === 401 || response.status === 403)
      await (await import("./challenge.ts")).recordChallenge(account, response);
    return response;
  };
}

/** Reads the account's grant for use. An unnamed grant is first moved to the account's name, so that no other gets it. */
export async function acquireGrant(account: Account): Promise<Grant | undefined> {
  const { file, credential } = resolveCredential(account);
  if (file === account.file || !isNamed(account)) return credential.grant;
  const { updateCredential } = await import("./update-credential.ts");
  try {
    return (await updateCredential(account, (current) => current)).grant;
  } catch (error) {
    // A read-only store, as in a sandbox, is still usable until the token expires.
    if (isMcpinError(error) && error.reason === "write_failed") return resolveCredential(account).credential.grant;
    throw error;
  }
}

/** Returns the grant's access token, refreshed if `renewAt` has passed. `undefined` means that a new login is required. */
export async function getAccessToken(account: Account, { id, tokens }: Grant): Promise<string | undefined> {
  if (!tokens || Date.now() < (tokens.renewAt ?? Infinity)) return tokens?.accessToken;
  const getUnexpiredToken = (): string | undefined =>
    Date.now() < (tokens.expiresAt ?? 0) ? tokens.accessToken : undefined;
  try {
    return (
      (await (await import("./refresh-token.ts")).refreshAccessToken(account, id, tokens.accessToken)) ??
      getUnexpiredToken()
    );
  } catch (error) {
    if (getUnexpiredToken()) return tokens.accessToken;
    throw error;
  }
}
