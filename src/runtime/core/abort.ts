import { McpinError } from "../errors.ts";

/** Settles as `operation` does, or rejects with `interrupted` as soon as `signal` is aborted. */
export function raceWithAbort<T>(operation: T | PromiseLike<T>, signal: AbortSignal | undefined): T | PromiseLike<T> {
  if (!signal) return operation;
  return new Promise<T>((resolve, reject) => {
    const onAbort = (): void => reject(createInterruptedError(signal));
    signal.addEventListener("abort", onAbort, { once: true });
    if (signal.aborted) onAbort();
    Promise.resolve(operation)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", onAbort));
  });
}

export function createInterruptedError(signal: AbortSignal): McpinError {
  return new McpinError("aborted", "Interrupted.", { cause: signal.reason });
}

/** Whether `operation` settles within `timeoutMs`. The timer keeps the process alive while it waits. */
export function settlesWithin(operation: Promise<unknown>, timeoutMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, timeoutMs, false);
    const onSettled = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    operation.then(onSettled, onSettled);
  });
}
