import { addCookieJar } from "../http-fetch/cookies.ts";
import { unreferenceEventStreams } from "../http-fetch/fetch-unreferenced.ts";
import { createGlobalFetch } from "../http-fetch/global-fetch.ts";
import type { ConnectContext, Session } from "../session/session.ts";
import { connectOverHttp, type Handshake } from "./connect.ts";
import { classifyConnectError, getHttpStatus, isUnusableResponse } from "./errors.ts";
import type { HttpOptions } from "./options.ts";
import { requireToken } from "./require-token.ts";
import { parseTarget } from "./target.ts";

const SSE_FALLBACK_STATUSES = [400, 404, 405];

type Connect = (handshake: Handshake) => Promise<Session>;

/** Connects over Streamable HTTP in either protocol era, or over SSE if the server supports nothing else. */
export async function openHttpSession(label: string, options: HttpOptions, context: ConnectContext): Promise<Session> {
  const target = parseTarget(label, options);
  // Credentials from the URL are sent in base64, which no registered secret matches yet.
  const authorization = target.headers.get("authorization") ?? "";
  if (context.redact(authorization) === authorization) context.addSecret(authorization);
  const cookieFetch = addCookieJar(options.fetch ?? unreferenceEventStreams(createGlobalFetch()), target.url.origin);
  const fetch = options.requiresToken ? requireToken(cookieFetch, target.url) : cookieFetch;
  const sessionOptions = { acceptsPlainHeaders: !options.fetch, ...options, fetch };
  const connect: Connect = (handshake) => connectOverHttp(handshake, target, sessionOptions, context);
  try {
    if (options.transport === "sse") return await connect({ mode: "sse" });
    return await connectStreamable(connect, context.signal).catch((error: unknown) => {
      if (!SSE_FALLBACK_STATUSES.includes(getHttpStatus(error) ?? 0)) throw error;
      return connect({ mode: "sse" }).catch((sseError: unknown) => {
        throw getHttpStatus(sseError) === 401 ? sseError : error;
      });
    });
  } catch (error) {
    throw classifyConnectError(context.signal.aborted ? context.signal.reason : error, label, context, options);
  }
}

async function connectStreamable(connect: Connect, signal: AbortSignal): Promise<Session> {
  const probe = { wasAbandoned: false };
  const onProbeAbandoned = (): void => {
    probe.wasAbandoned = true;
  };
  try {
    return await connect({ mode: "negotiated", onProbeAbandoned });
  } catch (error) {
    if (signal.aborted) throw error;
    // A slow server that supports only 2026-07-28 has rejected `initialize`, so this time the probe is awaited.
    if (probe.wasAbandoned && getHttpStatus(error) !== 401) return connect({ mode: "negotiated" });
    // Some older servers crash on an unknown method, or respond to it with an empty body.
    if ((getHttpStatus(error) ?? 0) >= 500 || isUnusableResponse(error)) return connect({ mode: "legacy" });
    throw error;
  }
}
