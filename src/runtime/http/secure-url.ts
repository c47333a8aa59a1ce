import { McpinError } from "../errors.ts";

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Whether a token may be sent to `url`: over TLS, or to a loopback address. */
export function isSecureUrl(url: URL): boolean {
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url));
}

/** Rejects an OAuth URL that is not secure, and a loopback URL that a remote server supplied. */
export function assertSafeOAuthUrl(url: URL, { name, resource }: { name: string; resource: URL }): void {
  if (isSecureUrl(url) && (!isLoopback(url) || isLoopback(resource))) return;
  const violation = isSecureUrl(url) ? "is on this machine, and the server is not" : "is not an https:// URL";
  throw new McpinError(
    "insecure_url",
    `The OAuth flow for "${name}" would use ${url.protocol}//${url.host}, which ${violation}.`,
  );
}

/** The RFC 8707 `resource` of a server without resource metadata. Its query or path may contain a secret. */
export function getCanonicalResource({ origin, pathname }: URL, redact: (text: string) => string): string {
  return pathname === "/" || redact(pathname) !== pathname ? origin : origin + pathname;
}
