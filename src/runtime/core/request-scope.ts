interface WorkerdGlobals {
  WebSocketPair?: new () => { 0: { readyState: number } };
}

const isAlwaysCurrent = (): boolean => true;

/**
 * Returns a function that reports whether it runs in the same incoming request as this call. workerd cancels a request's
 * streams and timers when it ends, so no other request may wait for them. Other runtimes have a single scope.
 */
export function captureRequestScope(): () => boolean {
  const { WebSocketPair } = globalThis as WorkerdGlobals;
  if (!WebSocketPair) return isAlwaysCurrent;
  // workerd exposes no request identity, but an I/O object throws when another request uses it. This one is in memory.
  const socket = new WebSocketPair()[0];
  return () => {
    try {
      return socket.readyState >= 0;
    } catch {
      return false;
    }
  };
}
