interface Dependents {
  abortCallbacks: Set<() => void>;
  abortAll(): void;
}

const dependentsByParent = new WeakMap<AbortSignal, Dependents>();

/**
 * Creates a signal that follows `parent` until `release` is called. `fetch` leaves a listener on its signal until
 * garbage collection, and a session's requests may all have the same one.
 */
export function deriveSignal(parent: AbortSignal | null | undefined): { signal: AbortSignal; release: () => void } {
  const controller = new AbortController();
  const abort = (): void => controller.abort(parent?.reason);
  if (parent?.aborted) abort();
  if (!parent) return { signal: controller.signal, release: () => undefined };
  const { abortCallbacks, abortAll } = dependentsByParent.get(parent) ?? registerParent(parent);
  abortCallbacks.add(abort);
  parent.addEventListener("abort", abortAll);
  // Node never collects a signal of `AbortSignal.any` while it has a listener.
  const release = (): void => {
    if (abortCallbacks.delete(abort) && abortCallbacks.size === 0) parent.removeEventListener("abort", abortAll);
  };
  return { signal: controller.signal, release };
}

function registerParent(parent: AbortSignal): Dependents {
  const abortCallbacks = new Set<() => void>();
  const abortAll = (): void => {
    for (const abort of abortCallbacks) abort();
  };
  dependentsByParent.set(parent, { abortCallbacks, abortAll });
  return { abortCallbacks, abortAll };
}
