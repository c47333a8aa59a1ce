import type { Socket } from "node:net";
import type { SecureContext } from "node:tls";
// The package's index loads five times as many modules, which takes another 50 ms.
import buildConnector from "undici/lib/core/connect.js";
import Agent from "undici/lib/dispatcher/agent.js";
import type { RequestDispatcher } from "./dispatch-fetch.ts";

/** Each call has its own timeout. An HTTP/2 session with an open GET stream would keep a finished script alive. */
export const AGENT_OPTIONS = { allowH2: false, headersTimeout: 0, bodyTimeout: 0 };

/** Creates a dispatcher that uses no proxy. */
export function createDirectDispatcher(secureContext?: SecureContext): RequestDispatcher {
  const connect = buildConnector({ allowH2: false, ...(secureContext && { secureContext }) });
  // `dispatch` starts the connection attempt for its request synchronously.
  let dispatchingSignal: AbortSignal | undefined;
  const agent = new Agent({
    ...AGENT_OPTIONS,
    // undici would continue the attempt of an aborted request, which keeps the process alive for up to 10 s.
    connect(options, callback) {
      const signal = dispatchingSignal;
      const abort = (): void => void socket.destroy(new Error("The request was aborted."));
      const socket = connect(options, (...result) => {
        signal?.removeEventListener("abort", abort);
        callback(...result);
      }) as unknown as Socket;
      signal?.addEventListener("abort", abort);
    },
  });
  return {
    dispatch(options, handler, signal) {
      dispatchingSignal = signal;
      try {
        return agent.dispatch(options, handler);
      } finally {
        dispatchingSignal = undefined;
      }
    },
  };
}
