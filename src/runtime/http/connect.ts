import type { FetchLike, JSONRPCMessage, StreamableHTTPClientTransport, Transport } from "@modelcontextprotocol/client";
import { raceWithAbort, settlesWithin } from "../core/abort.ts";
import { InFlightMap } from "../core/in-flight-map.ts";
import { MESSAGE_TOO_LARGE } from "../core/json.ts";
import type { EventReader } from "../http-body/event-stream.ts";
import type { ConnectContext, Session } from "../session/session.ts";
import { CallTransport } from "./call-transport.ts";
import { createAuthOptions } from "./credentials.ts";
import { createExchange, toSdkFetch } from "./exchange.ts";
import type { HttpOptions } from "./options.ts";
import { handleRateLimits } from "./rate-limit.ts";
import { createReconnectionScheduler } from "./reconnection.ts";
import { SessionTransport } from "./session-transport.ts";
import type { Target } from "./target.ts";
import { RequestTrackingTransport } from "./track-requests.ts";

const TERMINATE_TIMEOUT_MS = 1000;
const SILENT_PROBE_TIMEOUT_MS = 2000;

/** One way to perform the handshake. */
export interface Handshake {
  /** `negotiated` probes with `server/discover` first; `legacy` sends only `initialize`. Both use Streamable HTTP. */
  mode: "negotiated" | "legacy" | "sse";
  /** If present, a probe whose event stream stays silent is abandoned for `initialize`, and this is called. */
  onProbeAbandoned?: () => void;
}

/** Composes the `fetch` middleware and the transports, and performs one handshake. */
export async function connectOverHttp(
  { mode, onProbeAbandoned }: Handshake,
  target: Target,
  options: HttpOptions & { fetch: FetchLike },
  context: ConnectContext,
): Promise<Session> {
  const sdk = await import("@modelcontextprotocol/client");
  const isStreamable = mode !== "sse";
  const callStreams = new InFlightMap<unknown, EventReader>();
  const exchange = createExchange(
    handleRateLimits(options.fetch, context, () => transport.isConnected),
    {
      onMessage: (message) => tracker.detachResult(message),
      deliverMessage: (message) => sdkTransport.onmessage?.(message as JSONRPCMessage),
      callStreams,
      onGetStreamOverflow() {
        context.onDisconnect(`${MESSAGE_TOO_LARGE}.`);
        void transport.close();
      },
    },
  );
  const sdkFetch = toSdkFetch(exchange, isStreamable);
  const fetch: FetchLike = async (url, init = {}) => callTransport?.takeResponse(init) ?? sdkFetch(url, init);
  const transportOptions = {
    requestInit: { headers: target.headers },
    fetch,
    ...(options.authProvider && createAuthOptions(options.authProvider, fetch, target, context)),
  };
  const reconnectionScheduler = createReconnectionScheduler(() => tracker.hasResumableRequest());
  const sdkTransport: Transport = isStreamable
    ? new sdk.StreamableHTTPClientTransport(target.url, { ...transportOptions, reconnectionScheduler })
    : new sdk.SSEClientTransport(target.url, transportOptions);
  // A provider's token, and its refresh, belong to the SDK's transport.
  const callTransport: CallTransport | undefined =
    isStreamable && !options.authProvider ? new CallTransport(sdkTransport, exchange, target, options) : undefined;

  let probeTimer: ReturnType<typeof setTimeout> | undefined;
  const tracker: RequestTrackingTransport = new RequestTrackingTransport(
    callTransport ?? sdkTransport,
    (request: JSONRPCMessage) => {
      if (transport.isConnected || !onProbeAbandoned || !("method" in request && "id" in request)) return;
      if (request.method !== "server/discover") return;
      probeTimer = setTimeout(() => {
        if (tracker.failRequest(request.id, "The event stream is silent.")) onProbeAbandoned();
      }, SILENT_PROBE_TIMEOUT_MS);
    },
  );
  const transport: SessionTransport = new SessionTransport(tracker, context, options);

  const client = await context.createClient(mode === "negotiated" ? { versionNegotiation: { mode: "auto" } } : {});
  try {
    // `context.signal` enforces the startup timeout, so the SDK's timeout must be longer.
    await raceWithAbort(client.connect(transport, { timeout: context.timeoutMs + 1000 }), context.signal);
  } catch (error) {
    await transport.close();
    throw error;
  } finally {
    clearTimeout(probeTimer);
  }
  transport.isConnected = true;
  client.onclose = () => {
    context.onDisconnect("the connection was closed.");
    // On workerd, a stream of another incoming request cannot be cancelled.
    for (const stream of callStreams.listValues()) stream.cancel().catch(() => undefined);
  };
  client.onerror = (error) => {
    // An SSE session ends with its stream. The transport would reconnect to a new session without a handshake.
    if (!(error instanceof sdk.SseError)) return;
    context.onDisconnect("the server's event stream ended.");
    void client.close();
  };
  return {
    client,
    isShareable: isStreamable,
    async close() {
      const termination = (sdkTransport as Partial<StreamableHTTPClientTransport>).terminateSession?.();
      if (termination) await settlesWithin(termination, TERMINATE_TIMEOUT_MS);
      await client.close();
    },
  };
}
