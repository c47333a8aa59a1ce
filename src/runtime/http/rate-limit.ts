import type { FetchLike } from "@modelcontextprotocol/client";
import { type RetryFields, retryTransientFailures } from "../core/retry.ts";
import { parseSentMessage } from "../http-body/json-body.ts";
import type { ConnectContext } from "../session/session.ts";

/**
 * Throws for an MCP request that gets HTTP 429, or 503 with `Retry-After`, because the SDK's errors omit that header.
 * Until `isConnected`, every request is part of the handshake, and is retried within the startup timeout.
 */
export function handleRateLimits(baseFetch: FetchLike, context: ConnectContext, isConnected: () => boolean): FetchLike {
  const deadline = Date.now() + context.timeoutMs;
  const send: FetchLike = async (url, init = {}) => {
    const response = await baseFetch(url, init);
    const { status } = response;
    const isLimited = status === 429 || (status === 503 && response.headers.has("retry-after"));
    if (!isLimited || !isMcpRequest(init)) return response;
    const retryAfterMs = parseRetryAfter(response.headers.get("retry-after") ?? "");
    const fields: RetryFields = { httpStatus: status, retryAfterMs };
    throw Object.assign(new Error(`HTTP ${status} ${await response.text()}`.trim()), fields);
  };
  return (url, init) =>
    isConnected() ? send(url, init) : retryTransientFailures(() => send(url, init), deadline, context.signal);
}

function isMcpRequest(init: RequestInit): boolean {
  return new Headers(init.headers).get("accept")?.includes("text/event-stream") || parseSentMessage(init) !== undefined;
}

// The header is a number of seconds or an HTTP date.
function parseRetryAfter(header: string): number | undefined {
  const delayMs = /^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isFinite(delayMs) ? Math.max(0, Math.ceil(delayMs)) : undefined;
}
