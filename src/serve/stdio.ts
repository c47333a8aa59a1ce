import type { Readable, Writable } from "node:stream";
import { type JSONRPCMessage, ProtocolErrorCode, type Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { settlesWithin } from "../runtime/core/abort.ts";
import { MESSAGE_TOO_LARGE } from "../runtime/core/json.ts";
import { createLineSplitter } from "../runtime/core/line-splitter.ts";
import { createErrorResponse } from "./errors.ts";
import type { Gateway } from "./gateway.ts";
import { GatewayServer } from "./gateway-server.ts";
import { parseMessage } from "./parse-message.ts";
import { Subscriptions } from "./subscriptions.ts";

// Clients wait 2 s after closing stdin before they send SIGTERM.
const END_OF_INPUT_TIMEOUT_MS = 1500;

export interface StdioStreams {
  stdin: Readable;
  stdout: Writable;
  /** Aborted when the client is gone. */
  signal: AbortSignal;
}

/** Serves one client until its input ends. Requests that are pending then have a moment to complete. */
export async function serveOnStdio(gateway: Gateway, { stdin, stdout, signal }: StdioStreams): Promise<void> {
  const transport = new LineTransport(gateway, stdout);
  const handle = serveStdio(({ era }) => new GatewayServer(gateway, era).publishChanges().asSoleClient(), {
    transport,
  });
  const decoder = new TextDecoder();
  const splitter = createLineSplitter({
    onLine: (line) => transport.receive(decoder.decode(line)),
    onOverflow: () =>
      transport.write(
        createErrorResponse(null, { code: ProtocolErrorCode.InvalidRequest, message: MESSAGE_TOO_LARGE }),
      ),
  });
  const stopReading = (): void => void stdin.destroy();
  signal.addEventListener("abort", stopReading);
  try {
    for await (const chunk of stdin) splitter.push(chunk);
    splitter.flush();
    await settlesWithin(transport.waitForResponses(), END_OF_INPUT_TIMEOUT_MS);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await handle.close();
  }
}

/** The SDK's stdio transport rounds big numbers, limits a message to 10 MiB, and does not respond to a malformed one. */
class LineTransport implements Transport {
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  private readonly gateway: Gateway;
  private readonly stdout: Writable;
  private readonly pendingIds = new Set<unknown>();
  private readonly listeners = new Map<unknown, Subscriptions>();
  private onIdle: (() => void) | undefined;

  constructor(gateway: Gateway, stdout: Writable) {
    this.gateway = gateway;
    this.stdout = stdout;
  }

  async start(): Promise<void> {}

  receive(line: string): void {
    if (!line.trim()) return;
    const outcome = parseMessage(line);
    if ("message" in outcome) {
      this.trackRequest(outcome.message);
      this.onmessage?.(outcome.message);
    } else this.write(outcome.errorResponse);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.write(message);
    if (!("method" in message)) this.endRequest(message.id);
  }

  write(message: object): void {
    this.stdout.write(`${JSON.stringify(message)}\n`);
  }

  async waitForResponses(): Promise<void> {
    if (this.pendingIds.size > 0) await new Promise<void>((resolve) => (this.onIdle = resolve));
  }

  async close(): Promise<void> {
    for (const id of this.listeners.keys()) this.endRequest(id);
    this.onclose?.();
  }

  private trackRequest(message: JSONRPCMessage): void {
    if (!("method" in message)) return;
    if (!("id" in message)) {
      if (message.method === "notifications/cancelled") this.endRequest(message.params?.["requestId"]);
    } else if (message.method === "subscriptions/listen")
      this.listeners
        .getOrInsertComputed(message.id, () => new Subscriptions(this.gateway))
        .addFromFilter(message.params);
    else this.pendingIds.add(message.id);
  }

  private endRequest(id: unknown): void {
    this.listeners.get(id)?.clear();
    this.listeners.delete(id);
    if (this.pendingIds.delete(id) && this.pendingIds.size === 0) this.onIdle?.();
  }
}
