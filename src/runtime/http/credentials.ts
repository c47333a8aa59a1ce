import type { AuthProvider, FetchLike, OAuthClientProvider } from "@modelcontextprotocol/client";
import { describeError, isMcpinError, McpinError } from "../errors.ts";
import type { ConnectContext } from "../session/session.ts";
import { assertSafeOAuthUrl, getCanonicalResource, isSecureUrl } from "./secure-url.ts";

/** `adaptFetch` lets a client credentials provider change its own token and metadata requests. */
type Provider = (AuthProvider | OAuthClientProvider) & { adaptFetch?: (baseFetch: FetchLike) => FetchLike };

/** Creates transport options for `provider` that send its tokens and the configured headers to the server only. */
export function createAuthOptions(
  provider: Provider,
  baseFetch: FetchLike,
  target: { url: URL; headers: Headers },
  context: ConnectContext,
): { authProvider: Provider; fetch: FetchLike } {
  if (!isSecureUrl(target.url)) {
    throw new McpinError(
      "insecure_url",
      `The MCP server "${context.name}" uses plain HTTP, where a token could be intercepted. Use its https:// URL.`,
    );
  }
  const providerFetch = provider.adaptFetch?.(baseFetch) ?? baseFetch;
  return {
    authProvider: "tokens" in provider ? provider : wrapProviderErrors(provider, context),
    async fetch(url, init) {
      const headers = new Headers(init?.headers);
      const requestUrl = new URL(url);
      if (requestUrl.origin !== target.url.origin) {
        assertSafeOAuthUrl(requestUrl, { name: context.name, resource: target.url });
        // The transport also sends the server's headers to the authorization server.
        target.headers.forEach((value, name) => {
          if (headers.get(name) === value) headers.delete(name);
        });
      }
      const body = init?.body;
      // The SDK omits `resource` for a server without metadata, so the token would have no audience.
      if (body instanceof URLSearchParams && body.get("grant_type") === "client_credentials" && !body.has("resource"))
        body.set("resource", getCanonicalResource(target.url, context.redact));
      context.addSecret(headers.get("authorization") ?? "");
      return providerFetch(url, { ...init, headers });
    },
  };
}

// A request without a token was not sent, whatever the provider threw.
function wrapProviderErrors(provider: AuthProvider, context: ConnectContext): AuthProvider {
  async function runStep<Result>(step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (error) {
      if (isMcpinError(error)) throw error;
      const message = `The authProvider of the MCP server "${context.name}" returned no token: ${describeError(error)}`;
      throw new McpinError("missing_token", message, { server: context.name });
    }
  }
  const onUnauthorized = provider.onUnauthorized?.bind(provider);
  return {
    token: () => runStep(() => provider.token()),
    ...(onUnauthorized && { onUnauthorized: (challenge) => runStep(() => onUnauthorized(challenge)) }),
  };
}
