import { raceWithAbort } from "./abort.ts";

export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Waits for `delayMs`, or rejects with `interrupted` as soon as `signal` is aborted. */
export async function delay(delayMs: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    await raceWithAbort(
      new Promise((resolve) => {
        timer = setTimeout(resolve, delayMs);
      }),
      signal,
    );
  } finally {
    clearTimeout(timer);
  }
}

/** Like `setTimeout`, but the timer does not keep the process alive. Only Node and Bun return an object with `unref`. */
export function startBackgroundTimer(callback: () => void, delayMs: number): ReturnType<typeof setTimeout> {
  const timer = setTimeout(callback, delayMs);
  (timer as { unref?: () => void }).unref?.();
  return timer;
}
