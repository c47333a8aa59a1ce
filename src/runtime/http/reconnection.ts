import { startBackgroundTimer } from "../core/delay.ts";

const INITIAL_DELAY_MS = 1000;
const MAX_DELAY_MS = 300_000;
const STABLE_STREAM_MS = 10_000;

/**
 * Schedules the reopening of event streams. The SDK backs off only when a GET fails, so it would reopen a stream that
 * ends immediately every second. A request's interrupted stream keeps the server's delay, because a call waits for it.
 */
export function createReconnectionScheduler(
  hasResumableRequest: () => boolean,
): (reconnect: () => void, delayMs: number) => void {
  let backoffMs = 0;
  let reopenedAt = Date.now();
  return (reconnect, delayMs) => {
    let scheduledDelayMs = delayMs;
    if (!hasResumableRequest()) {
      const wasStable = Date.now() - reopenedAt >= STABLE_STREAM_MS;
      backoffMs = Math.min(Math.max(wasStable ? 0 : backoffMs * 2, INITIAL_DELAY_MS), MAX_DELAY_MS);
      scheduledDelayMs = Math.max(delayMs, backoffMs);
      reopenedAt = Date.now() + scheduledDelayMs;
    }
    // `reconnect` does nothing after `close`, so the timer is never cleared. On workerd it may be another request's.
    startBackgroundTimer(reconnect, scheduledDelayMs);
  };
}
