import { MAX_TIMER_MS } from "../runtime/core/delay.ts";
import type { Environment } from "../runtime/core/environment.ts";
import { McpinError } from "../runtime/errors.ts";

export const DEFAULT_IDLE_TIMEOUT_MS = 300_000;

/** The idle timeout that `MCPIN_IDLE_SECONDS` sets, or `undefined` if it is not a non-negative number. */
export function readIdleTimeoutMs(env: Environment): number | undefined {
  const seconds = env["MCPIN_IDLE_SECONDS"];
  if (!seconds) return DEFAULT_IDLE_TIMEOUT_MS;
  return Number(seconds) >= 0 ? Math.min(Number(seconds) * 1000, MAX_TIMER_MS) : undefined;
}

export function requireIdleTimeoutMs(env: Environment): number {
  const idleTimeoutMs = readIdleTimeoutMs(env);
  if (idleTimeoutMs !== undefined) return idleTimeoutMs;
  throw new McpinError(
    "invalid_option",
    `Expected MCPIN_IDLE_SECONDS to be a number of seconds, such as 300, got "${env["MCPIN_IDLE_SECONDS"]}".`,
    { variable: "MCPIN_IDLE_SECONDS" },
  );
}
