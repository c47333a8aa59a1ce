import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverOAuthProtectedResourceMetadata,
  type FetchLike,
  type OAuthDiscoveryState,
} from "@modelcontextprotocol/client";
import { redact } from "../runtime/core/secrets.ts";
import { describeError, isMcpinError, McpinError } from "../runtime/errors.ts";
import { assertSafeOAuthUrl, getCanonicalResource } from "../runtime/http/secure-url.ts";
import type { Account } from "./account.ts";
import { findChallenge } from "./challenge.ts";
import { selectAuthorizationServer } from "./select-issuer.ts";

/** The result of authorization server discovery. */
export interface Discovery {
  state: OAuthDiscoveryState;
  issuer: string;
  metadata: AuthorizationServerMetadata | undefined;
  /** The RFC 8707 resource indicator, unless `oauth.resource` is `false`. */
  resource: string | undefined;
  /** Neither server publishes metadata, which only protocol 2025-03-26 allows. */
  usesDefaultEndpoints: boolean;
  /** The scope of the server's `WWW-Authenticate` challenge. */
  scope: string | undefined;
}

/** Discovers the authorization server, uncached because it may have changed. */
export async function discoverAuthorizationServer(
  account: Account,
  fetchFn: FetchLike,
  signal: AbortSignal,
): Promise<Discovery> {
  const { name, resource, settings, secrets } = account;
  assertSafeOAuthUrl(resource, account);
  const challenge = await findChallenge(account, signal);
  const { resourceMetadataUrl } = challenge ?? {};
  const resourceMetadata = await discoverOAuthProtectedResourceMetadata(
    resource,
    resourceMetadataUrl ? { resourceMetadataUrl } : {},
    fetchFn,
  ).catch((error: unknown) => {
    if (error instanceof TypeError || isMcpinError(error)) throw error;
    if (resourceMetadataUrl && !settings.issuer) {
      throw new McpinError(
        "authorization_server_unavailable",
        `Could not read the protected resource metadata of "${name}" at ${resourceMetadataUrl}. Try again, or set "oauth.issuer" to its authorization server. Cause: ${describeError(error)}`,
      );
    }
    // A server of protocol 2025-03-26 has no such document, and is its own authorization server.
    return undefined;
  });

  const listedUrls = resourceMetadata?.authorization_servers ?? [];
  const { url: authorizationServerUrl, metadata } = await selectAuthorizationServer(account, listedUrls, fetchFn);
  if (!challenge && !resourceMetadata && !metadata)
    throw new McpinError(
      "oauth_misconfigured",
      `The server "${name}" does not require a login and publishes no OAuth metadata.`,
    );
  if (resourceMetadata && settings.resource === undefined) assertResourceMatches(account, resourceMetadata.resource);
  const canonicalResource = getCanonicalResource(resource, (text) => redact(text, secrets));
  // The SDK takes the `resource` parameter from this document, and would omit it without one.
  const effectiveResourceMetadata =
    resourceMetadata && settings.resource === undefined
      ? resourceMetadata
      : { ...resourceMetadata, resource: canonicalResource };
  return {
    state: {
      authorizationServerUrl,
      resourceMetadata: effectiveResourceMetadata,
      ...(metadata && { authorizationServerMetadata: metadata }),
    },
    issuer: metadata?.issuer ?? authorizationServerUrl,
    metadata,
    resource: (settings.resource ?? effectiveResourceMetadata.resource) || undefined,
    usesDefaultEndpoints: !resourceMetadata && !metadata,
    scope: challenge?.scope,
  };
}

// Otherwise a server could obtain a token whose audience is another server.
function assertResourceMatches({ name, resource }: Account, declaredResource: string): void {
  if (
    URL.canParse(declaredResource) &&
    checkResourceAllowed({ requestedResource: resource, configuredResource: declaredResource })
  )
    return;
  throw new McpinError(
    "login_failed",
    `The server "${name}" requests a token for the resource ${declaredResource}, which does not match its URL. If that is expected, set "oauth.resource" to it.`,
    { server: name },
  );
}
