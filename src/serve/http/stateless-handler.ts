import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createMcpHandler, type JSONRPCMessage } from "@modelcontextprotocol/server";
import type { Gateway } from "../gateway.ts";
import { GatewayServer } from "../gateway-server.ts";
import { Subscriptions } from "../subscriptions.ts";

/** The SDK's handler for protocol 2026-07-28, on `node:http`. */
export interface StatelessHandler {
  handle(message: JSONRPCMessage, response: ServerResponse): Promise<void>;
  /** Cancels its requests, and ends each `subscriptions/listen` stream with a result. */
  close(): Promise<void>;
}

export function createStatelessHandler(gateway: Gateway): StatelessHandler {
  const handler = createMcpHandler(() => new GatewayServer(gateway, "modern"), {
    legacy: "reject",
    bus: gateway.events,
  });
  return {
    async handle(message, response) {
      const controller = new AbortController();
      const subscriptions = new Subscriptions(gateway);
      response.on("close", () => {
        controller.abort();
        subscriptions.clear();
      });
      const headers = Object.entries(response.req.headers).map(([name, value]): [string, string] => [
        name,
        String(value),
      ]);
      // The handler reads neither the URL nor, given `parsedBody`, the body.
      const request = new Request("http://localhost/mcp", { method: "POST", headers, signal: controller.signal });
      const { status, ok, headers: responseHeaders, body } = await handler.fetch(request, { parsedBody: message });
      if (ok && !controller.signal.aborted && "method" in message && message.method === "subscriptions/listen")
        subscriptions.addFromFilter(message.params);
      response.writeHead(status, Object.fromEntries(responseHeaders));
      // The pipeline fails only when the client disconnects.
      await pipeline(Readable.from(body ?? []), response).catch(() => undefined);
    },
    close: () => handler.close(),
  };
}
