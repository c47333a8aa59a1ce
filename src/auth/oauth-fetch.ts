import { type FetchLike, OAuthError } from "@modelcontextprotocol/client";
import { redact } from "../runtime/core/secrets.ts";
import { describeError, isMcpinError, McpinError, redactError } from "../runtime/errors.ts";
import { adaptOAuthRequests } from "../runtime/http/oauth-requests.ts";
import { assertSafeOAuthUrl } from "../runtime/http/secure-url.ts";
import type { Account } from "./account.ts";

const TIMEOUT_MS = 30_000;
const MAX_DETAIL_LENGTH = 600;

/** Creates the `fetch` for metadata and authorization server requests. It sends none of the entry's `headers`. */
export function createOAuthFetch(account: Account, signal?: AbortSignal): FetchLike {
  const sendRequest: FetchLike = async (url, init) => {
    assertSafeOAuthUrl(new URL(url), account);
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(new TypeError(`no response within ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS).unref();
    return account.fetch(url, { ...init, signal: AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]) });
  };
  return adaptOAuthRequests(sendRequest, account.settings);
}

/** Converts the failure of an OAuth request to a redacted `McpinError`. */
export function toOAuthError(error: unknown, account: Account): McpinError {
  if (isMcpinError(error)) return redactError(error, (text) => redact(text, account.secrets));
  const detail = redact(describeError(error), account.secrets).slice(0, MAX_DETAIL_LENGTH);
  // This is how `fetch` reports a network failure.
  if (error instanceof TypeError)
    return new McpinError(
      "authorization_server_unavailable",
      `Could not reach the authorization server of "${account.name}": ${detail}`,
      { server: account.name },
    );
  return new McpinError("login_failed", `Could not log in to "${account.name}": ${detail}${formatSettingHint(error)}`, {
    server: account.name,
  });
}

/** Names the `oauth` key that may resolve a rejected request. */
function formatSettingHint(error: unknown): string {
  if (!(error instanceof OAuthError)) return "";
  // Entra reports `invalid_request`, and names the parameter only in its description.
  if (error.code === "invalid_target" || (error.code === "invalid_request" && /\bresource\b/i.test(error.message)))
    return '\nIf the provider rejects the `resource` parameter, set "oauth.resource" to false, or to the value that it expects.';
  return ["invalid_request", "invalid_scope"].includes(error.code)
    ? '\nCheck "oauth.scope". If the provider needs another parameter, set it in "oauth.authorizationParams" or "oauth.tokenParams".'
    : "";
}
