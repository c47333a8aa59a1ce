import type { IncomingMessage } from "node:http";
import { isJsonContentType } from "@modelcontextprotocol/server";
import { HttpError } from "./http-error.ts";

const MAX_BODY_BYTES = 32 * 1024 * 1024;

/** Reads a JSON body as text. Rejects with an `HttpError` for another media type, or as soon as it exceeds the limit. */
export function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const { "content-type": contentType, "content-length": contentLength } = request.headers;
    if (contentType !== "application/json" && !isJsonContentType(contentType))
      throw new HttpError(415, "Expected the Content-Type to be application/json.");
    if (Number(contentLength) > MAX_BODY_BYTES) throw createSizeError();
    const chunks: Buffer[] = [];
    let byteCount = 0;
    request.on("data", (chunk: Buffer) => {
      byteCount += chunk.length;
      if (byteCount <= MAX_BODY_BYTES) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) reject(createSizeError());
    });
    request.on("end", () => resolve((chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)).toString()));
    request.on("error", reject);
  });
}

function createSizeError(): HttpError {
  return new HttpError(413, "The request body is larger than the limit of 32 MiB.");
}
