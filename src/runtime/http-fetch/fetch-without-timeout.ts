type ResponseListener = (status: number, headers: Record<string, string | string[]>) => void;

interface DispatchHandler {
  onResponseStart?(controller: unknown, ...response: Parameters<ResponseListener>): void;
}

interface Dispatcher {
  /** Makes `fetch` dispatch a text body as it is. Iterating over a stream of it is a tenth of a small call's time. */
  isMockActive?: boolean;
  dispatch(options: object, handler: DispatchHandler): boolean;
}

const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.2");

/**
 * The global `fetch` without Node's timeouts of 300 s for the response headers and for each chunk of the body.
 * On Node, `onResponse` receives each response's status and headers before `fetch` does.
 */
export function fetchWithoutTimeout(
  url: string | URL,
  init?: RequestInit,
  onResponse?: ResponseListener,
): Promise<Response> {
  // Node loads undici, which creates the global dispatcher, on the first access to one of its globals.
  Reflect.get(globalThis, "Headers");
  const globalDispatcher = Reflect.get(globalThis, GLOBAL_DISPATCHER) as Dispatcher | undefined;
  if (!globalDispatcher) return fetch(url, init);
  const dispatcher: Dispatcher = {
    isMockActive: typeof init?.body === "string" && isPlainAgent(globalDispatcher),
    dispatch(options, handler) {
      const { onResponseStart } = handler;
      if (onResponse && onResponseStart)
        handler.onResponseStart = (...args) => {
          onResponse(args[1], args[2]);
          return onResponseStart.apply(handler, args);
        };
      return globalDispatcher.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
    },
  };
  return fetch(url, { ...init, dispatcher } as RequestInit);
}

// An application's retrying dispatcher could send a text body twice, but not a stream.
function isPlainAgent(dispatcher: Dispatcher): boolean {
  const prototype = Object.getPrototypeOf(dispatcher) as Dispatcher;
  return prototype.constructor.name === "Agent" && dispatcher.dispatch === prototype.dispatch;
}
