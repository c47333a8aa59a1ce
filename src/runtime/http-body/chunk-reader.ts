/** The part of a web stream's reader that is used to read a body. */
export interface ChunkReader {
  read(): Promise<{ done: false; value: Uint8Array } | { done: true }>;
  cancel(): Promise<void>;
}

/**
 * A web stream costs more than the rest of a small call. If a request's options have this key, `fetch` may return a
 * successful JSON or event stream response as a plain object: its status, its headers, and its reader under this key.
 */
export const CHUNK_READER = Symbol("chunkReader");

export type ChunkRequestInit = RequestInit & { [CHUNK_READER]?: boolean };
export type ChunkResponse = Response & { [CHUNK_READER]?: ChunkReader };

export function getChunkReader(response: ChunkResponse): ChunkReader | undefined {
  return response[CHUNK_READER] ?? response.body?.getReader();
}
