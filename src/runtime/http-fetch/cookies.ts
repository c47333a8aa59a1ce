import type { FetchLike } from "@modelcontextprotocol/client";

/**
 * Returns the cookies that `origin` sets to that origin only, as a load balancer's session affinity requires.
 * They are stored in the returned function, so no other connection sends them.
 */
export function addCookieJar(baseFetch: FetchLike, origin: string): FetchLike {
  const cookies = new Map<string, string>();
  return async (url, init) => {
    const isOrigin = (): boolean => new URL(url).origin === origin;
    const response = await baseFetch(url, cookies.size > 0 && isOrigin() ? addCookieHeader(init, cookies) : init);
    if (response.headers.has("set-cookie") && isOrigin())
      for (const header of response.headers.getSetCookie()) storeCookie(cookies, header);
    return response;
  };
}

function addCookieHeader(init: RequestInit | undefined, cookies: Map<string, string>): RequestInit {
  const headers = new Headers(init?.headers);
  const configured = (headers.get("cookie") ?? "").split(/;\s*/).filter((pair) => pair && !cookies.has(getName(pair)));
  headers.set("cookie", [...configured, ...cookies.values()].join("; "));
  return { ...init, headers };
}

function storeCookie(cookies: Map<string, string>, header: string): void {
  const [pair = ""] = header.split(";", 1);
  const maxAge = /;\s*max-age=(-?\d+)/i.exec(header)?.[1];
  const expires = /;\s*expires=([^;]+)/i.exec(header)?.[1] ?? "";
  const isExpired = maxAge === undefined ? Date.parse(expires) <= Date.now() : Number(maxAge) <= 0;
  if (isExpired) cookies.delete(getName(pair));
  else if (pair.includes("=")) cookies.set(getName(pair), pair.trim());
}

function getName(pair: string): string {
  return pair.split("=", 1).join().trim();
}
