import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { settlesWithin } from "../../runtime/core/abort.ts";
import { describeError, McpinError } from "../../runtime/errors.ts";
import type { Gateway } from "../gateway.ts";
import type { AccessOptions } from "./access.ts";
import { Endpoint } from "./endpoint.ts";
import { sendJson } from "./response-stream.ts";

const SWEEP_INTERVAL_MS = 15_000;
const SESSION_IDLE_TIMEOUT_MS = 30 * 60_000;
// Process supervisors commonly send SIGKILL 30 s after SIGTERM.
const DRAIN_TIMEOUT_MS = 25_000;
const DRAIN_POLL_MS = 20;
const FLUSH_TIMEOUT_MS = 2000;
// Longer than that of common load balancers, so that they never reuse a connection that is being closed.
const KEEP_ALIVE_TIMEOUT_MS = 75_000;

export interface HttpOptions extends AccessOptions {
  port: number;
  sessionIdleTimeoutMs?: number | undefined;
}

export interface HttpServer {
  /** The URL of the MCP endpoint. */
  url: string;
  /** Stops listening, waits up to 25 s for the requests in flight, and closes every connection. */
  drain(): Promise<void>;
}

/** Serves MCP at `/mcp`, and a health check at `/health`. Rejects with `usage` if the address cannot be bound. */
export async function listenOnHttp(gateway: Gateway, options: HttpOptions): Promise<HttpServer> {
  const { host, port, sessionIdleTimeoutMs = SESSION_IDLE_TIMEOUT_MS } = options;
  const endpoint = new Endpoint(gateway, options);
  let isDraining = false;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_TIMEOUT_MS }, (request, response) => {
    const [path] = (request.url as string).split("?", 1);
    if (isDraining) response.setHeader("connection", "close");
    if (path === "/mcp") void endpoint.handle(request, response);
    else if (path === "/health") sendJson(response, isDraining ? 503 : 200, { status: isDraining ? "draining" : "ok" });
    else sendJson(response, 404, { error: "The MCP endpoint is /mcp." });
  });
  const urlHost = isIPv6(host) ? `[${host}]` : host;
  await once(server.listen({ host, port, backlog: 2048 }), "listening").catch((error: unknown) => {
    throw new McpinError("invalid_option", `Could not listen on ${urlHost}:${port}: ${describeError(error)}`);
  });
  const sweeper = setInterval(
    () => endpoint.sweep(sessionIdleTimeoutMs),
    Math.min(SWEEP_INTERVAL_MS, sessionIdleTimeoutMs),
  );

  return {
    url: `http://${urlHost}:${(server.address() as AddressInfo).port}/mcp`,
    async drain() {
      isDraining = true;
      // ECONNREFUSED tells a load balancer that the request was not sent, so it can safely try another replica.
      const closed = once(server.close(), "close");
      const deadline = performance.now() + DRAIN_TIMEOUT_MS;
      while (endpoint.isBusy && performance.now() < deadline) await delay(DRAIN_POLL_MS);
      clearInterval(sweeper);
      await endpoint.close();
      const closer = setInterval(() => server.closeIdleConnections(), DRAIN_POLL_MS);
      await settlesWithin(closed, FLUSH_TIMEOUT_MS);
      clearInterval(closer);
      server.closeAllConnections();
    },
  };
}
