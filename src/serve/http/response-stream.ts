import type { ServerResponse } from "node:http";

const MAX_UNREAD_BYTES = 32 * 1024 * 1024;
const EVENT_STREAM_HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

export function sendJson(response: ServerResponse, status: number, message: object): void {
  const body = JSON.stringify(message);
  response
    .writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(body) })
    .end(body);
}

/** Sends a request's response: as JSON, or as the last event if other messages preceded it. */
export function sendResponse(response: ServerResponse, message: object, status = 200): void {
  if (response.writableEnded) return;
  if (response.headersSent) response.end(formatEvent(message));
  else sendJson(response, status, message);
}

/** Sends a notification or a server request, which turns the response into an event stream. Returns whether it could. */
export function sendEvent(response: ServerResponse, message: object): boolean {
  return writeToStream(response, formatEvent(message));
}

/** Sends a comment, so that proxies and clients do not time out an idle response. */
export function sendKeepAlive(response: ServerResponse): boolean {
  return writeToStream(response, ": keepalive\n\n");
}

function writeToStream(response: ServerResponse, text: string): boolean {
  // A client that does not read must not exhaust the memory that all clients share.
  if (response.writableLength > MAX_UNREAD_BYTES) response.destroy();
  if (response.writableEnded || response.destroyed) return false;
  if (!response.headersSent) {
    if (!/text\/event-stream|\*\/\*/.test(response.req.headers.accept ?? "*/*")) return false;
    response.writeHead(200, EVENT_STREAM_HEADERS);
  }
  response.write(text);
  return true;
}

function formatEvent(message: object): string {
  return `event: message\ndata: ${JSON.stringify(message)}\n\n`;
}
