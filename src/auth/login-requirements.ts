import { McpinError } from "../runtime/errors.ts";
import { isSameIssuer } from "../runtime/sign-in.ts";
import type { Account } from "./account.ts";
import { listCredentials } from "./credential.ts";
import type { Discovery } from "./discover.ts";

/** Throws `oauth_misconfigured` before the user is sent to an authorization server that cannot be used safely. */
export function assertLoginSupported(account: Account, discovery: Discovery): void {
  const violation = checkPkceSupport(account, discovery) ?? checkClient(account, discovery);
  if (violation) throw new McpinError("oauth_misconfigured", violation, { server: account.name });
}

// An authorization server without PKCE ignores `code_challenge`, so an intercepted code can be redeemed.
function checkPkceSupport(
  { name, settings }: Account,
  { issuer, metadata, usesDefaultEndpoints }: Discovery,
): string | undefined {
  const methods = metadata?.code_challenge_methods_supported;
  if (methods ? methods.includes("S256") : usesDefaultEndpoints || settings.assumePkce) return undefined;
  return methods
    ? `${issuer} does not support PKCE with S256, which MCP requires. Send a token in a header of "${name}" instead.`
    : `${issuer} does not advertise PKCE, which MCP requires: it publishes no "code_challenge_methods_supported". If it does support S256, as Entra and Cognito do, set "oauth.assumePkce" of "${name}" to true.`;
}

function checkClient(account: Account, { issuer, metadata }: Discovery): string | undefined {
  const { name, settings } = account;
  if (settings.clientId) {
    // A pre-registered client is bound to the issuer of its first successful login, under any server name.
    const boundIssuer = listCredentials(account)
      .map(({ credential }) => credential.grant?.issuer ?? credential.clientIssuer)
      .find((candidate) => candidate && !isSameIssuer(candidate, issuer));
    return (
      boundIssuer &&
      `The client of "${name}" was registered at ${boundIssuer}, but the server now lists the issuer ${issuer}. If that is expected, set "oauth.issuer" to it.`
    );
  }
  const usesMetadataDocument = settings.clientMetadataUrl && metadata?.client_id_metadata_document_supported;
  if (usesMetadataDocument || !metadata || metadata.registration_endpoint) return undefined;
  return `${issuer} does not support dynamic client registration. Register a client there, and set its "clientId" and "callbackPort" under "oauth" in the entry of "${name}"; or send a token in a header.`;
}
