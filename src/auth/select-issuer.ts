import {
  type AuthorizationServerMetadata,
  discoverAuthorizationServerMetadata,
  type FetchLike,
} from "@modelcontextprotocol/client";
import { McpinError } from "../runtime/errors.ts";
import { isSameOrigin } from "../runtime/http/oauth-requests.ts";
import { isSameIssuer } from "../runtime/sign-in.ts";
import type { Account } from "./account.ts";

export interface AuthorizationServer {
  /** The URL from which `metadata` was discovered. */
  url: string;
  metadata: AuthorizationServerMetadata | undefined;
}

/** Selects among the authorization servers that the resource metadata lists, and validates the metadata's `issuer`. */
export async function selectAuthorizationServer(
  account: Account,
  listedUrls: readonly string[],
  fetchFn: FetchLike,
): Promise<AuthorizationServer> {
  const { name, resource, settings } = account;
  const { issuer } = settings;
  const loadServer = async (url: string): Promise<AuthorizationServer> => ({
    url,
    metadata: await discoverAuthorizationServerMetadata(url, { fetchFn, skipIssuerValidation: true }),
  });
  if (!issuer) return assertIssuerMatches(await loadServer(listedUrls[0] ?? new URL("/", resource).href), account);
  const listedUrl = listedUrls.length === 0 ? issuer : listedUrls.find((url) => isSameIssuer(url, issuer));
  if (listedUrl) return assertIssuerMatches(await loadServer(listedUrl), account);

  // A connection with client credentials reads only the issuer's own metadata, so `login` must do the same.
  for (const url of settings.grant ? [] : listedUrls) {
    const server = await loadServer(url).catch(() => undefined);
    if (server && hasIssuer(server, issuer) && (!settings.clientId || isOperatedByIssuer(server, issuer)))
      return server;
  }
  // A multi-tenant provider may be listed by a shared URL, while `issuer` names one tenant.
  if (listedUrls.some((url) => isSameOrigin(url, issuer))) {
    const server = await loadServer(issuer);
    if (hasIssuer(server, issuer)) return server;
  }
  throw new McpinError(
    "oauth_misconfigured",
    `The server "${name}" lists the issuer ${listedUrls.join(" or ")}, but the configured issuer is ${issuer}. No credential was sent. If that is expected, change "oauth.issuer" or its environment variable.`,
    { server: name },
  );
}

function assertIssuerMatches(server: AuthorizationServer, { name }: Account): AuthorizationServer {
  const { url, metadata } = server;
  if (!metadata || hasIssuer(server, url)) return server;
  throw new McpinError(
    "oauth_misconfigured",
    `Issuer mismatch: the metadata of ${url} has the issuer ${metadata.issuer}. No credential was sent. If that is expected, set "oauth.issuer" of "${name}" to "${metadata.issuer}".`,
    { server: name },
  );
}

function hasIssuer({ metadata }: AuthorizationServer, issuer: string): boolean {
  return metadata !== undefined && isSameIssuer(metadata.issuer, issuer);
}

// Any server can claim an issuer in its metadata. A pre-registered client's secret and codes must not follow the claim.
function isOperatedByIssuer({ url, metadata }: AuthorizationServer, issuer: string): boolean {
  const { token_endpoint, revocation_endpoint = issuer } = metadata as Record<string, string>;
  return (
    isSameOrigin(url, issuer) ||
    [token_endpoint ?? url, revocation_endpoint].every((endpoint) => isSameOrigin(endpoint, issuer))
  );
}
