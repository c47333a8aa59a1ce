import { delay } from "./delay.ts";

const TRANSIENT_STATUSES: readonly unknown[] = [429, 502, 503, 504];
const MAX_RETRIES_WITHOUT_HEADER = 2;
const INITIAL_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 5000;

/** The fields of an HTTP failure that decide whether its request is retried. */
export interface RetryFields {
  httpStatus?: number | undefined;
  retryAfterMs?: number | undefined;
}

/** Whether a request changes nothing on the server. Only these are retried; `tools/call` never is. */
export function isReadOnlyMethod(method: string): boolean {
  return /\/list$|^(?:resources\/read|prompts\/get|tasks\/get|tasks\/result)$/.test(method);
}

/**
 * The retry policy for requests without side effects. A failure with `Retry-After` is retried after that delay, and a
 * transient status without it twice. A retry that would start after `deadline` (epoch milliseconds) is not waited for.
 */
export async function retryTransientFailures<Result>(
  send: () => Promise<Result>,
  deadline: number,
  signal: AbortSignal | undefined,
): Promise<Result> {
  for (let retryCount = 0; ; retryCount++) {
    try {
      return await send();
    } catch (error) {
      const { httpStatus, retryAfterMs } = (error ?? {}) as RetryFields;
      const isRetryable =
        retryAfterMs !== undefined ||
        (TRANSIENT_STATUSES.includes(httpStatus) && retryCount < MAX_RETRIES_WITHOUT_HEADER);
      const backoffMs = Math.min(INITIAL_BACKOFF_MS * 2 ** retryCount, MAX_BACKOFF_MS);
      const delayMs = Math.max(retryAfterMs ?? 0, backoffMs);
      if (!isRetryable || Date.now() + delayMs >= deadline) throw error;
      await delay(delayMs, signal);
    }
  }
}
