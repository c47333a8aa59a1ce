import type { SecureContext } from "node:tls";
import { EnvHttpProxyAgent } from "undici";
import type { Environment } from "../runtime/core/environment.ts";
import { addSecret, type Secrets } from "../runtime/core/secrets.ts";
import { McpinError } from "../runtime/errors.ts";
import { isLoopback } from "../runtime/http/secure-url.ts";
import { AGENT_OPTIONS, createDirectDispatcher } from "./direct-dispatcher.ts";
import type { RequestDispatcher } from "./dispatch-fetch.ts";

/** Creates a dispatcher with the proxies of `env`. Throws `invalid_option` for an invalid variable. */
export function createProxyDispatcher(
  env: Environment,
  secrets: Secrets,
  secureContext: SecureContext | undefined,
): RequestDispatcher {
  const httpProxy = readProxyUrl(["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"], env, secrets);
  const httpsProxy = readProxyUrl(["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"], env, secrets);
  const tlsOptions = secureContext ? { secureContext } : {};
  const directDispatcher = createDirectDispatcher(secureContext);
  // For an undefined option, undici would read `process.env`.
  const proxyAgent = new EnvHttpProxyAgent({
    ...AGENT_OPTIONS,
    connect: tlsOptions,
    httpProxy: httpProxy?.href ?? "",
    httpsProxy: httpsProxy?.href ?? "",
    noProxy: env["no_proxy"] || env["NO_PROXY"] || "",
    proxyTls: tlsOptions,
  });
  return {
    dispatch(options, handler, signal) {
      const targetUrl = new URL(options.origin as string | URL);
      const proxyUrl = targetUrl.protocol === "https:" ? (httpsProxy ?? httpProxy) : httpProxy;
      // A remote proxy cannot reach this host's loopback interface, and would receive a token that must stay local.
      return proxyUrl && isLoopback(targetUrl) && !isLoopback(proxyUrl)
        ? directDispatcher.dispatch(options, handler, signal)
        : proxyAgent.dispatch(options, handler);
    },
  };
}

function readProxyUrl(variables: readonly string[], env: Environment, secrets: Secrets): URL | undefined {
  const variable = variables.find((name) => env[name]);
  if (!variable) return undefined;
  const value = env[variable] as string;
  const url = URL.parse(value.includes("://") ? value.replace(/^socks5h:/, "socks5:") : `http://${value}`);
  if (!url || !/^(?:https?|socks5?):$/.test(url.protocol)) {
    const message = `Expected ${variable} to be an HTTP, HTTPS or SOCKS5 proxy URL, such as http://host:port.`;
    throw new McpinError("invalid_option", message, { variable });
  }
  addSecret(secrets, url.password, "***");
  return url;
}
