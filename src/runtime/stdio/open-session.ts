import type { Client, ClientOptions, Transport } from "@modelcontextprotocol/client";
import { raceWithAbort } from "../core/abort.ts";
import { describeError, isMcpinError, McpinError } from "../errors.ts";
import type { ConnectContext, Session } from "../session/session.ts";
import type { StdioOptions } from "./options.ts";
import { ServerProcess } from "./server-process.ts";

// The server has already responded to `initialize`, so this excludes its startup time.
const DISCOVER_TIMEOUT_MS = 5000;

/** Spawns the server once, and connects with the protocol version that it supports. */
export async function openStdioSession(
  label: string,
  options: StdioOptions,
  context: ConnectContext,
): Promise<Session> {
  // Spawned first, so that the server starts while the client library loads.
  const server = new ServerProcess(options, context.redact);
  let initializeError: string | undefined;
  // Nearly every server accepts `initialize`, and some exit or hang on `server/discover`, so `initialize` is sent first.
  const handshake = connectClient(server, context, {}).catch((error: unknown) => {
    // Servers without `initialize` reject it with various JSON-RPC error codes.
    if (typeof (error as { code?: unknown }).code !== "number") throw error;
    initializeError = describeError(error);
    const probe = { timeoutMs: DISCOVER_TIMEOUT_MS };
    return connectClient(server, context, { versionNegotiation: { mode: "auto", probe } });
  });
  try {
    const connected = await raceWithAbort(Promise.race([handshake, server.ended]), context.signal);
    if (!connected || server.endReason) throw new Error(server.endReason);
    const { client, transport } = connected;
    void server.ended.then(() => {
      context.onDisconnect(`the server ${server.endReason}.${server.describeOutput()}`);
      transport.onclose?.();
    });
    transport.close = () => server.stop();
    return { client, close: () => server.stop() };
  } catch (error) {
    const cause: unknown = context.signal.aborted ? context.signal.reason : error;
    const lastError = (await server.hasEndedAfter(error)) ? `it ${server.endReason}` : describeError(cause);
    await server.stop();
    const details =
      initializeError === undefined || initializeError === lastError
        ? lastError
        : `\`initialize\` failed (${initializeError}), and so did \`server/discover\`: ${lastError}`;
    throw new McpinError(
      isMcpinError(cause) && cause.reason === "startup_timeout" ? "startup_timeout" : "start_failed",
      `Could not start the MCP server "${context.name}" (${label}): ${details}.${server.describeOutput()}`,
      { server: context.name },
    );
  }
}

async function connectClient(
  server: ServerProcess,
  context: ConnectContext,
  options: ClientOptions,
): Promise<{ client: Client; transport: Transport }> {
  const client = await context.createClient(options);
  // A client closes its transport after a failed handshake, so `close` stops the process only after a successful one.
  const transport: Transport = {
    async start() {
      server.onMessage = (message) => transport.onmessage?.(message);
    },
    send: (message) => server.send(message),
    close: async () => transport.onclose?.(),
  };
  const connected = client.connect(transport, { timeout: context.timeoutMs + 1000 });
  let isSettled = false;
  // A pending handshake has a timer, which would keep the event loop alive.
  void server.ended.then(() => (isSettled ? undefined : transport.close()));
  await connected.finally(() => {
    isSettled = true;
  });
  return { client, transport };
}
