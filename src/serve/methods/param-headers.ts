import { ProtocolError } from "@modelcontextprotocol/server";
import { decodeBigNumbers } from "../../runtime/core/big-numbers.ts";
import { isJsonObject } from "../../runtime/core/json.ts";
import { HEADER_MISMATCH } from "../errors.ts";

/** Throws unless each argument that `schema` annotates with `x-mcp-header` equals its header, on which a proxy may have routed. */
export function assertParamHeaders(schema: unknown, value: unknown, headers: Readonly<Record<string, unknown>>): void {
  if (!isJsonObject(schema) || value === undefined || value === null) return;
  const { "x-mcp-header": name, properties } = schema;
  if (typeof name === "string" && typeof value !== "object") {
    if (decodeHeader(headers[`mcp-param-${name.toLowerCase()}`]) !== String(decodeBigNumbers(value)))
      throw new ProtocolError(HEADER_MISMATCH, `The header Mcp-Param-${name} is missing or differs from its argument.`);
  } else if (isJsonObject(properties) && isJsonObject(value))
    for (const key in value) assertParamHeaders(properties[key], value[key], headers);
}

function decodeHeader(header: unknown): unknown {
  const base64 = /^=\?base64\?(.*)\?=$/.exec(String(header))?.[1];
  if (base64 === undefined) return header;
  const bytes = Buffer.from(base64, "base64");
  return bytes.toBase64() === base64 ? bytes.toString() : undefined;
}
