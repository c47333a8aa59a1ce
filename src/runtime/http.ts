import type { ConnectionOptions } from "./connection.ts";
import type { HttpOptions } from "./http/options.ts";
import type { Endpoint } from "./session/session.ts";

/** Connection options for a remote server. If the `authProvider` key is present, no credential variable is read. */
export interface AccessOptions extends ConnectionOptions, Pick<HttpOptions, "authProvider" | "fetch"> {}

/**
 * Describes a remote server. The HTTP transport is loaded on the first call.
 *
 * @param options The server's URL, headers and credentials.
 */
export function httpEndpoint(options: HttpOptions): Endpoint {
  // The query or the user information may contain a credential.
  const label = options.url.replace(/[?#][\s\S]*$/, "").replace(/\/\/[^/]*@/, "//");
  return {
    label,
    open: async (context) => (await import("./http/open-session.ts")).openHttpSession(label, options, context),
  };
}
