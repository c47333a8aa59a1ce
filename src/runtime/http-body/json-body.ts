import { encodeBigNumbersInMessage } from "../core/big-numbers.ts";
import { isJsonObject, type JsonObject, MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from "../core/json.ts";
import { normalizeMessage } from "../core/normalize-message.ts";
import { createMissingResponse, INVALID_JSON_RESPONSE } from "../core/responses.ts";
import type { ChunkReader } from "./chunk-reader.ts";

/** The JSON-RPC message in a request's body, if any. The same `fetch` also sends OAuth requests. */
export function parseSentMessage({ body }: RequestInit): JsonObject | undefined {
  const parsed: unknown = typeof body === "string" && body.startsWith("{") && JSON.parse(body);
  return isJsonObject(parsed) && "jsonrpc" in parsed ? parsed : undefined;
}

/** Parses the JSON body of the HTTP response to request `id`. The last message is always that request's response. */
export function parseResponseMessages(text: string, id: unknown): unknown[] {
  const body = parseBody(text, id);
  if (isJsonObject(body) && body["id"] === id) return [normalizeMessage(body)];
  const messages = [body].flat().filter(isJsonObject);
  // A server that could not read the request's id sends its error without one.
  const response = messages.find((message) => String(message["id"] ?? (message["error"] && id)) === String(id));
  if (!response) return [createMissingResponse(id, "The HTTP response contains no response to the request.")];
  const serverMessages = messages.filter((message) => message !== response && "method" in message);
  return [...serverMessages, { ...response, id }].map(normalizeMessage);
}

/** Reads a body as text, and throws if it exceeds the message size limit. */
export async function readLimitedText(reader: ChunkReader | undefined): Promise<string> {
  if (!reader) return "";
  const decoder = new TextDecoder();
  let text = "";
  let byteCount = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    byteCount += chunk.value.length;
    if (byteCount > MAX_MESSAGE_BYTES) {
      await reader.cancel();
      throw new Error(MESSAGE_TOO_LARGE);
    }
    text += decoder.decode(chunk.value, { stream: true });
  }
  return text + decoder.decode();
}

function parseBody(text: string, id: unknown): unknown {
  try {
    return encodeBigNumbersInMessage(JSON.parse(text), text);
  } catch {
    // The parser's message quotes part of the text, which may be part of a secret.
    return createMissingResponse(id, INVALID_JSON_RESPONSE);
  }
}
