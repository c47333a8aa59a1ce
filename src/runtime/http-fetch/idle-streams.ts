interface UndiciRequest {
  method: string;
  path: string;
}

interface Socket {
  ref?(): void;
  unref?(): void;
}

interface SendHeadersEvent {
  request: UndiciRequest;
  headers: string;
  socket: Socket;
}

interface DiagnosticsChannels {
  subscribe(channel: string, listener: (event: SendHeadersEvent) => void): void;
}

interface NodeGlobals {
  process?: { getBuiltinModule?(name: string): unknown };
}

const streamPathsByHost = new Map<string, Set<string>>();
// Over HTTP/2, the stream shares its socket with other requests, the application's included.
const requestsBySocket = new WeakMap<Socket, { streams: Set<UndiciRequest>; others: Set<UndiciRequest> }>();
const socketByRequest = new WeakMap<UndiciRequest, Socket>();
let isSubscribed = false;

/**
 * Prevents the GET event stream at `url` from keeping a Node process alive. `fetch` does not expose its socket, but
 * undici publishes it on a diagnostics channel. Edge runtimes have no such channel and no process to keep alive.
 */
export function releaseStreamSocket(url: URL): void {
  streamPathsByHost.set(url.host, (streamPathsByHost.get(url.host) ?? new Set<string>()).add(url.pathname));
  if (isSubscribed) return;
  isSubscribed = true;
  const channels = (globalThis as NodeGlobals).process?.getBuiltinModule?.("diagnostics_channel") as
    | DiagnosticsChannels
    | undefined;
  channels?.subscribe("undici:client:sendHeaders", registerRequest);
  channels?.subscribe("undici:request:trailers", unregisterRequest);
  channels?.subscribe("undici:request:error", unregisterRequest);
}

function registerRequest({ request, headers, socket }: SendHeadersEvent): void {
  const requests = requestsBySocket.get(socket) ?? { streams: new Set(), others: new Set() };
  requestsBySocket.set(socket, requests);
  socketByRequest.set(request, socket);
  (isIdleStream(request, headers) ? requests.streams : requests.others).add(request);
  if (requests.streams.size > 0) updateSocketRef(socket);
}

function unregisterRequest({ request }: Pick<SendHeadersEvent, "request">): void {
  const socket = socketByRequest.get(request);
  const requests = socket && requestsBySocket.get(socket);
  requests?.streams.delete(request);
  requests?.others.delete(request);
  if (socket && requests?.streams.size) updateSocketRef(socket);
}

function updateSocketRef(socket: Socket): void {
  // undici references an HTTP/2 session just after it publishes the headers.
  queueMicrotask(() => {
    if (requestsBySocket.get(socket)?.others.size) socket.ref?.();
    else socket.unref?.();
  });
}

function isIdleStream({ method, path }: UndiciRequest, headers: string): boolean {
  if (method !== "GET" || !headers.includes("text/event-stream")) return false;
  const host = /^(?:host|:authority): (.*?)\r?$/im.exec(headers)?.[1] ?? "";
  return streamPathsByHost.get(host)?.has(new URL(path, "http://host").pathname) === true;
}
