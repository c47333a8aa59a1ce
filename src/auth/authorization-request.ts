import { OAuthError, validateAuthorizationResponseIssuer } from "@modelcontextprotocol/client";
import type { OAuthSettings } from "../config/oauth-settings.ts";
import { overrideParameters } from "../runtime/http/oauth-requests.ts";
import { isSameIssuer } from "../runtime/sign-in.ts";
import type { Discovery } from "./discover.ts";

const ENTRA_HOST = /(?:^|\.)(?:microsoftonline\.(?:com|us|cn)|ciamlogin\.com)$/;
const GOOGLE_HOST = "accounts.google.com";

/** Adds the parameters that obtain a refresh token to `url`, then those of `settings`. */
export function completeAuthorizationUrl(url: URL, discovery: Discovery, settings: OAuthSettings): void {
  // Google's equivalent of the `offline_access` scope. RFC 6749 requires other servers to ignore it.
  url.searchParams.set("access_type", "offline");
  if (needsConsentPrompt(url, discovery)) url.searchParams.set("prompt", "consent");
  overrideParameters(url.searchParams, settings.resource, settings.authorizationParams);
}

/** Validates the issuer of an authorization response, and returns its code. Throws its error, if it has one. */
export function readAuthorizationCode(query: URLSearchParams, discovery: Discovery): string {
  const iss = query.get("iss") ?? undefined;
  // Until `iss` is validated, even an error response may come from another authorization server.
  validateAuthorizationResponseIssuer({
    iss,
    expectedIssuer: iss && isEquivalentIssuer(iss, discovery) ? iss : discovery.issuer,
    issParameterSupported: discovery.metadata?.authorization_response_iss_parameter_supported === true,
  });
  const code = query.get("code");
  if (code) return code;
  const error = query.get("error");
  if (error) throw new OAuthError(error, query.get("error_description") ?? error);
  throw new Error("the authorization response has no `code` parameter");
}

// OpenID Connect ignores `offline_access` without `prompt=consent`, and Google omits the refresh token on a repeated
// login. Entra needs no prompt, and blocks non-administrators if it gets one. Behind another host, Entra is recognized
// by its metadata, which does not list PKCE.
function needsConsentPrompt({ hostname, searchParams }: URL, { metadata }: Discovery): boolean {
  if (hostname === GOOGLE_HOST) return true;
  if (!metadata?.code_challenge_methods_supported || ENTRA_HOST.test(hostname)) return false;
  const isOpenIdProvider = "id_token_signing_alg_values_supported" in metadata;
  return isOpenIdProvider && (searchParams.get("scope") ?? "").split(" ").includes("offline_access");
}

function isEquivalentIssuer(iss: string, { issuer, metadata }: Discovery): boolean {
  // Without metadata, the exact spelling of the issuer is unknown.
  if (!metadata) return isSameIssuer(iss, issuer);
  // Entra's multi-tenant metadata has a placeholder where a response has the user's tenant.
  return new RegExp(`^${issuer.split("{tenantid}").map(RegExp.escape).join("[\\w-]+")}$`).test(iss);
}
