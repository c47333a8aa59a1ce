import { once } from "node:events";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream";

/** A loopback proxy for `targetUrl`. `stallNextRequest()` resolves with `{ resume }` when that request has arrived. */
export async function startStallingProxy(targetUrl) {
  const { origin, pathname } = new URL(targetUrl);
  let onStalled;
  const server = createServer((incoming, outgoing) => {
    const resume = () => {
      const upstream = request(origin + incoming.url, { method: incoming.method, headers: incoming.headers });
      upstream.on("response", (response) => {
        if (outgoing.destroyed) return response.destroy();
        outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
        pipeline(response, outgoing, () => {});
      });
      upstream.on("error", () => outgoing.destroy());
      pipeline(incoming, upstream, () => {});
    };
    if (onStalled) onStalled({ resume });
    else resume();
    onStalled = undefined;
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${pathname}`,
    stallNextRequest: () =>
      new Promise((resolve) => {
        onStalled = resolve;
      }),
    close: () => server.close().closeAllConnections(),
  };
}
