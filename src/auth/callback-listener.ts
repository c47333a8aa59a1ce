import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const CALLBACK_PATH = "/callback";

/** A loopback HTTP server that receives the authorization response. */
export interface CallbackListener {
  redirectUrl: string;
  /** The query of the first redirect that carries the expected `state`. */
  authorizationResponse: Promise<URLSearchParams>;
  /** Accepts a redirect URL that the user pasted. Returns `false` if its `state` does not match. */
  submitRedirectUrl(url: string): boolean;
  close(): void;
}

/** Rejects if `port` is in use. Port 0 selects an ephemeral port. */
export async function listenForCallback(state: string, host: string, port: number): Promise<CallbackListener> {
  const { promise: authorizationResponse, resolve } = Promise.withResolvers<URLSearchParams>();
  function submitRedirectUrl(url: string): boolean {
    const query = new URLSearchParams(/\?([^#]*)/.exec(url.trim())?.[1]);
    if (query.get("state") !== state) return false;
    resolve(query);
    return true;
  }

  // Any web page can send a request to this port, so a request with another `state` is ignored.
  const server = createServer(({ url = "" }, response) => {
    const isAccepted = url.startsWith(`${CALLBACK_PATH}?`) && submitRedirectUrl(url);
    response.writeHead(isAccepted ? 200 : 400, {
      "content-type": "text/plain",
      "cache-control": "no-store",
      connection: "close",
    });
    response.end(
      isAccepted
        ? "You can close this page. The terminal shows the result of the login.\n"
        : "The state parameter does not match the pending mcpin login.\n",
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    redirectUrl: `http://${host}:${(server.address() as AddressInfo).port}${CALLBACK_PATH}`,
    authorizationResponse,
    submitRedirectUrl,
    // A browser keeps idle connections open.
    close: () => server.close().closeAllConnections(),
  };
}
