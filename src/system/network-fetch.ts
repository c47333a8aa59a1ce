import type { SecureContext } from "node:tls";
import type { FetchLike } from "@modelcontextprotocol/client";
import type { Environment } from "../runtime/core/environment.ts";
import type { Secrets } from "../runtime/core/secrets.ts";
import { fetchWithoutTimeout } from "../runtime/http-fetch/fetch-without-timeout.ts";
import { requiresTlsContext } from "./certificate-settings.ts";
import { dispatchFetch, type RequestDispatcher } from "./dispatch-fetch.ts";

/** Creates a `fetch` that follows the proxy and certificate variables of `env`, which may differ from `process.env`. */
export function createNetworkFetch(env: Environment, secrets: Secrets): FetchLike {
  const hasProxy = Object.entries(env).some(([name, value]) => value && /^(?:https?|all)_proxy$/i.test(name));
  const hasTlsContext = requiresTlsContext(env);

  async function createDispatcher(secureContext?: SecureContext): Promise<RequestDispatcher> {
    return hasProxy
      ? (await import("./proxy-dispatcher.ts")).createProxyDispatcher(env, secrets, secureContext)
      : (await import("./direct-dispatcher.ts")).createDirectDispatcher(secureContext);
  }
  const defaultFetch = createLazyFetch(createDispatcher);
  const tlsFetch = createLazyFetch(async () =>
    createDispatcher(await (await import("./certificates.ts")).createTlsContext(env)),
  );
  return (url, init) => {
    // A proxy may use TLS for a server that does not.
    if (hasTlsContext && (hasProxy || /^https:/i.test(String(url)))) return tlsFetch(url, init);
    return (hasProxy || isDispatchable(init) ? defaultFetch : fetchWithoutTimeout)(url, init);
  };
}

// The MCP transports follow redirects themselves, and send only text.
function isDispatchable(init: RequestInit | undefined): boolean {
  return init?.redirect === "manual" && typeof (init.body ?? "") === "string";
}

// A failure to create the dispatcher is not cached.
function createLazyFetch(createDispatcher: () => Promise<RequestDispatcher>): FetchLike {
  let pendingDispatcher: Promise<RequestDispatcher> | undefined;
  let dispatcher: RequestDispatcher | undefined;
  return function send(url, init): Promise<Response> {
    if (dispatcher)
      return isDispatchable(init)
        ? dispatchFetch(dispatcher, url, init)
        : fetch(url, { ...init, dispatcher: dispatcher as never });
    pendingDispatcher ??= createDispatcher().finally(() => {
      pendingDispatcher = undefined;
    });
    return pendingDispatcher.then((created) => {
      dispatcher = created;
      return send(url, init);
    });
  };
}
