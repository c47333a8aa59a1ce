import type { FetchLike } from "@modelcontextprotocol/client";
import { isJsonObject } from "../core/json.ts";

const METADATA_PATH = /\/\.well-known\/(?:oauth-authorization-server|oauth-protected-resource|openid-configuration)/;

/** The `oauth` settings that change a token request. */
export interface TokenRequestSettings {
  /** Replaces the RFC 8707 `resource` parameter. `false` omits it. */
  resource?: string | false | undefined;
  /** Additional parameters. An empty value removes a default one. */
  tokenParams?: Readonly<Record<string, string>> | undefined;
}

/** Applies `settings` to token requests, and normalizes token and metadata responses. Other requests pass through. */
export function adaptOAuthRequests(baseFetch: FetchLike, { resource, tokenParams }: TokenRequestSettings): FetchLike {
  return async (url, init) => {
    const body = init?.body;
    const isTokenRequest = body instanceof URLSearchParams && body.has("grant_type");
    if (isTokenRequest) overrideParameters(body, resource, tokenParams);
    const response = await baseFetch(url, init);
    if (!response.ok || !(isTokenRequest || METADATA_PATH.test(String(url)))) return response;
    const json: unknown = await response.json().catch((error: unknown) => {
      // The parser's message quotes the body, which may contain a token.
      if (error instanceof Error && error.name === "SyntaxError") return undefined;
      throw error;
    });
    // Some providers send `null` for an absent member, which the SDK's schemas reject.
    if (isJsonObject(json))
      return Response.json(Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null)));
    if (isTokenRequest) throw new Error("the token endpoint's response is not a JSON object");
    // A web application may serve HTML for every unknown path. After a 404, discovery tries its next URL.
    return new Response(null, { status: 404 });
  };
}

/** Sets `resource` and `overrides` in the parameters of an authorization or token request. */
export function overrideParameters(
  parameters: URLSearchParams,
  resource: string | false | undefined,
  overrides: Readonly<Record<string, string>> = {},
): void {
  for (const [name, value] of Object.entries({ ...overrides, ...(resource !== undefined && { resource }) })) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
}

export function isSameOrigin(first: string, second: string): boolean {
  return URL.canParse(first) && URL.canParse(second) && new URL(first).origin === new URL(second).origin;
}
