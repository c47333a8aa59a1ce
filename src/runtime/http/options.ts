import type { AuthProvider, FetchLike, OAuthClientProvider } from "@modelcontextprotocol/client";

export interface HttpOptions {
  url: string;
  headers?: Readonly<Record<string, string>> | undefined;
  /** `sse` forces the older HTTP+SSE transport. By default it is the fallback. */
  transport?: "sse" | undefined;
  /** Supplies and refreshes tokens. */
  authProvider?: AuthProvider | OAuthClientProvider | undefined;
  /** Sends no request without a token, because the URL or a header has a credential that would then identify it. */
  requiresToken?: boolean | undefined;
  /** Replaces the global `fetch`, to add a proxy or certificates. */
  fetch?: FetchLike | undefined;
  /** Lets `fetch` receive a plain object as `headers`. An application's `fetch` always receives `Headers`. */
  acceptsPlainHeaders?: boolean | undefined;
  /** The `hint` of an `unauthorized` error: a sentence that says how to supply credentials. */
  signInHint?: string | undefined;
}
