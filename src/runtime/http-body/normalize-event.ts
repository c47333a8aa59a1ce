import { encodeBigNumbersInMessage } from "../core/big-numbers.ts";
import { normalizeMessage } from "../core/normalize-message.ts";
import { createParseErrorResponse } from "../core/responses.ts";

const DATA_FIELD = "data:";

// An event's JSON may span several `data:` lines.
export function getEventData(event: string): string {
  return event
    .split("\n")
    .filter((line) => line.startsWith(DATA_FIELD))
    .map((line) => line.slice(DATA_FIELD.length))
    .join("\n");
}

/** Encodes the big numbers of an event's message, and replaces the normalized message with the result of `onMessage`. */
export function normalizeEvent(event: string, onMessage: (message: unknown) => unknown): string {
  const data = getEventData(event);
  const normalized = normalizeData(data, onMessage);
  if (normalized === data) return event;
  return [...event.split("\n").filter((line) => !line.startsWith(DATA_FIELD)), `data: ${normalized}`].join("\n");
}

function normalizeData(data: string, onMessage: (message: unknown) => unknown): string {
  // Not every event is a message: the SSE transport's first event contains a URL.
  if (!data.trimStart().startsWith("{")) return data;
  try {
    const message: unknown = JSON.parse(data);
    const normalized = onMessage(normalizeMessage(encodeBigNumbersInMessage(message, data)));
    return normalized === message ? data : JSON.stringify(normalized);
  } catch {
    const errorResponse = createParseErrorResponse(data);
    return errorResponse ? JSON.stringify(errorResponse) : data;
  }
}
