import type { FetchLike } from "@modelcontextprotocol/client";

/** Responds to an MCP request that has no `Authorization` header with HTTP 401, without sending it. OAuth requests pass. */
export function requireToken(baseFetch: FetchLike, serverUrl: URL): FetchLike {
  return async (url, init) => {
    const { origin, pathname } = new URL(url);
    // An SSE server receives its messages at another path.
    const isMessage = typeof init?.body === "string" && init.body.includes('"jsonrpc"');
    const isMcpRequest = isMessage || (origin === serverUrl.origin && pathname === serverUrl.pathname);
    if (!isMcpRequest || new Headers(init?.headers).has("authorization")) return baseFetch(url, init);
    return new Response(null, { status: 401 });
  };
}
