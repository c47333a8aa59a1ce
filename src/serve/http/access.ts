import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { BlockList, isIP } from "node:net";
import { localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { HttpError } from "./http-error.ts";

export interface AccessOptions {
  /** The address to listen on. */
  host: string;
  /** The bearer token, or `undefined` to require none. */
  token: string | undefined;
  /** Other host names by which clients reach the server, such as that of a load balancer. */
  allowedHosts: readonly string[];
}

export function isLoopbackHost(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return host === "localhost" || loopback.check(host, isIP(host) === 6 ? "ipv6" : "ipv4");
}

/** Returns a function that throws an `HttpError` unless a request's Host, Origin and token are accepted. */
export function createAccessCheck({
  host,
  token,
  allowedHosts,
}: AccessOptions): (headers: IncomingHttpHeaders) => void {
  const hostnames = new Set([...localhostAllowedHostnames(), host, ...allowedHosts].map((name) => name.toLowerCase()));
  const expectedToken = token === undefined ? undefined : Buffer.from(token);
  let lastAcceptedHost: string | undefined;

  // DNS rebinding needs a name, so any IP address is accepted as a Host. It is not as an Origin.
  function isAllowedHost(header: string): boolean {
    const hostname = URL.parse(`http://${header}`)?.hostname ?? "";
    return hostnames.has(hostname) || hostname.startsWith("[") || isIP(hostname) !== 0;
  }

  return ({ host: hostHeader = "", origin, authorization = "" }) => {
    if (hostHeader !== lastAcceptedHost && !isAllowedHost(hostHeader))
      throw new HttpError(403, "The Host header is not allowed. To allow it, add its name to MCPIN_SERVE_HOSTS.");
    lastAcceptedHost = hostHeader;
    if (origin !== undefined && !hostnames.has(URL.parse(origin)?.hostname ?? ""))
      throw new HttpError(
        403,
        "The Origin header is not allowed. To allow it, add its host name to MCPIN_SERVE_HOSTS.",
      );
    if (!expectedToken) return;
    const receivedToken = /^Bearer +(.*)$/i.exec(authorization)?.[1] ?? "";
    if (!isEqualInConstantTime(Buffer.from(receivedToken), expectedToken))
      throw new HttpError(
        401,
        "Expected the header `Authorization: Bearer <token>`, with the token in MCPIN_SERVE_TOKEN.",
        {
          "www-authenticate": "Bearer",
        },
      );
  };
}

// The same comparison runs for a token of another length, so that its duration does not reveal the expected length.
function isEqualInConstantTime(received: Buffer, expected: Buffer): boolean {
  const hasEqualLength = received.length === expected.length;
  return timingSafeEqual(hasEqualLength ? received : expected, expected) && hasEqualLength;
}
