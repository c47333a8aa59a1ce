import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCRequest,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  SERVER_INFO_META_KEY,
} from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { createErrorResponse, HEADER_MISMATCH, toProtocolError } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { getServerInfo } from "../gateway-server.ts";
import { HANDLERS } from "../methods/handlers.ts";
import { LOG_LEVELS } from "../upstreams/logging.ts";
import { sendEvent, sendResponse } from "./response-stream.ts";

const PROTOCOL_VERSION = "2026-07-28";
const BAD_REQUEST_CODES = [ProtocolErrorCode.MissingRequiredClientCapability, HEADER_MISMATCH];

/** Whether a request is a well-formed tool call of protocol 2026-07-28. The SDK handles or rejects all others. */
export function isDirectCall({ method, params = {} }: JSONRPCRequest, headers: IncomingHttpHeaders): boolean {
  const meta = params._meta as JsonObject | undefined;
  if (method !== "tools/call" || meta?.[PROTOCOL_VERSION_META_KEY] !== PROTOCOL_VERSION) return false;
  const {
    [CLIENT_CAPABILITIES_META_KEY]: capabilities,
    [CLIENT_INFO_META_KEY]: info,
    [LOG_LEVEL_META_KEY]: level,
  } = meta;
  return (
    headers["mcp-protocol-version"] === PROTOCOL_VERSION &&
    headers["mcp-method"] === method &&
    typeof params["name"] === "string" &&
    headers["mcp-name"] === params["name"] &&
    isJsonObject(capabilities) &&
    Object.values(capabilities).every(isJsonObject) &&
    (info === undefined ||
      (isJsonObject(info) && typeof info["name"] === "string" && typeof info["version"] === "string")) &&
    (level === undefined || LOG_LEVELS.includes(level as string))
  );
}

/** Handles such a call without the SDK, which would build a server and web streams for it. A disconnection cancels it. */
export async function handleDirectCall(
  gateway: Gateway,
  { id, params = {} }: JSONRPCRequest,
  response: ServerResponse,
): Promise<void> {
  const meta = params._meta as JsonObject;
  const controller = new AbortController();
  response.on("close", () => response.writableEnded || controller.abort());
  try {
    const result = await HANDLERS["tools/call"](gateway, params, {
      isModern: true,
      client: response,
      capabilities: meta[CLIENT_CAPABILITIES_META_KEY] as JsonObject,
      logLevel: meta[LOG_LEVEL_META_KEY] as string | undefined,
      signal: controller.signal,
      notify: (notification) => sendEvent(response, { jsonrpc: "2.0", ...notification }),
      headers: response.req.headers,
    });
    const resultMeta = { ...(result["_meta"] as JsonObject | undefined), [SERVER_INFO_META_KEY]: getServerInfo() };
    sendResponse(response, { jsonrpc: "2.0", id, result: { resultType: "complete", ...result, _meta: resultMeta } });
  } catch (error) {
    const rpcError = toProtocolError(error);
    sendResponse(response, createErrorResponse(id, rpcError), BAD_REQUEST_CODES.includes(rpcError.code) ? 400 : 200);
  }
}
