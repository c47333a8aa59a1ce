import type { FetchLike } from "@modelcontextprotocol/client";
import { fetchWithoutTimeout } from "./fetch-without-timeout.ts";

// The statuses after which `fetch` would send the body again.
const RESEND_STATUSES = [301, 302, 303, 307, 308, 421];

/**
 * Creates one session's wrapper of the global `fetch`. Node copies each request and its body stream, which is a tenth of
 * a small call's time, unless redirects are errors. So they are made errors for a URL that last responded directly, and
 * an unexpected redirect is rebuilt from what the dispatcher received. Other runtimes report nothing, and are unaffected.
 */
export function createGlobalFetch(): FetchLike {
  let directUrl: string | undefined;
  return async (url, init) => {
    if (init?.method !== "POST" || init.redirect !== "manual") return fetchWithoutTimeout(url, init);
    const href = String(url);
    let redirect: Response | undefined;
    try {
      const request: RequestInit = href === directUrl ? { ...init, redirect: "error" } : init;
      return await fetchWithoutTimeout(url, request, (status, headers) => {
        if (RESEND_STATUSES.includes(status)) redirect = createEmptyResponse(status, headers);
        directUrl = redirect ? undefined : href;
      });
    } catch (error) {
      if (redirect) return redirect;
      throw error;
    }
  };
}

function createEmptyResponse(status: number, headers: Record<string, string | string[]>): Response {
  const response = new Response(null, { status });
  // HTTP/2 has pseudo-headers.
  for (const [name, values] of Object.entries(headers))
    if (!name.startsWith(":")) for (const value of [values].flat()) response.headers.append(name, value);
  return response;
}
