import type { JSONRPCResponse } from "@modelcontextprotocol/client";

/** A key in an error's `data`: the runtime created this error because the server sent no valid response. */
export const NO_RESPONSE_KEY = "mcpin/no-response";
export const INVALID_JSON_RESPONSE = "The server's response is not valid JSON.";

export const INTERNAL_ERROR = -32603;
const RESPONSE_PREFIX =
  /^\s*\{\s*(?:"jsonrpc":\s*"2\.0",\s*)?"id":\s*(\d+),\s*(?:"jsonrpc":\s*"2\.0",\s*)?"(?:result|error)":/;

/** For invalid JSON that starts like a response, such as one with `NaN`, creates the error response for its id. */
export function createParseErrorResponse(text: string): JSONRPCResponse | undefined {
  const id = RESPONSE_PREFIX.exec(text)?.[1];
  return id === undefined ? undefined : createMissingResponse(Number(id), INVALID_JSON_RESPONSE);
}

/** Creates the error response that settles a request whose outcome is unknown. */
export function createMissingResponse(id: unknown, message: string): JSONRPCResponse {
  const error = { code: INTERNAL_ERROR, message, data: { [NO_RESPONSE_KEY]: true } };
  return { jsonrpc: "2.0", id, error } as JSONRPCResponse;
}
