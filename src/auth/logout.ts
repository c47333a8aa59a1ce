import { existsSync } from "node:fs";
import { selectClientAuthMethod } from "@modelcontextprotocol/client";
import { McpinError } from "../runtime/errors.ts";
import type { Account } from "./account.ts";
import { isAmbiguous, isNamed, readCredentialFile, resolveCredential } from "./credential.ts";
import type { Grant } from "./grant.ts";
import { createOAuthFetch } from "./oauth-fetch.ts";
import { updateCredential } from "./update-credential.ts";

/** Removes the stored credential, then asks its authorization server to revoke the tokens (RFC 7009). */
export async function logoutAccount(
  account: Account,
  signal: AbortSignal,
): Promise<{ wasSignedIn: boolean; revoked: boolean }> {
  if (isAmbiguous(account)) {
    throw new McpinError(
      "invalid_option",
      `Several accounts are logged in to ${account.name}. Pass a configured server name, or --name, to select one.`,
    );
  }
  let grant: Grant | undefined;
  if (existsSync(resolveCredential(account).file)) {
    await updateCredential(account, (current) => {
      grant = current.grant;
      const { clientId, issuer } = account.settings;
      const hasUnnamedGrant = readCredentialFile(account.unnamedFile, account).credential.grant !== undefined;
      return {
        clientIssuer: clientId && !issuer ? (grant?.issuer ?? current.clientIssuer) : undefined,
        isLoggedOut: (isNamed(account) && hasUnnamedGrant) || undefined,
      };
    });
  }
  if (!grant?.tokens) return { wasSignedIn: false, revoked: false };
  return { wasSignedIn: true, revoked: await revokeTokens(account, grant, signal).catch(() => false) };
}

async function revokeTokens(
  account: Account,
  { metadata, client, tokens }: Grant,
  signal: AbortSignal,
): Promise<boolean> {
  const endpoint = (metadata as { revocation_endpoint?: string } | undefined)?.revocation_endpoint;
  if (!endpoint || !tokens) return false;
  const method = selectClientAuthMethod(client, metadata?.token_endpoint_auth_methods_supported ?? []);
  const { client_id, client_secret = "" } = client;
  const response = await createOAuthFetch(account, signal)(endpoint, {
    method: "POST",
    redirect: "error",
    headers:
      method === "client_secret_basic" ? { authorization: `Basic ${btoa(`${client_id}:${client_secret}`)}` } : {},
    // Revoking a refresh token also revokes its access tokens.
    body: new URLSearchParams({
      token: tokens.refreshToken ?? tokens.accessToken,
      ...(method !== "client_secret_basic" && { client_id }),
      ...(method === "client_secret_post" && { client_secret }),
    }),
  });
  await response.body?.cancel();
  return response.ok;
}
