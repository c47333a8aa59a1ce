import type { FetchLike } from "@modelcontextprotocol/client";

const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];

interface IncomingMessage {
  statusCode: number;
  headers: Record<string, string>;
}

interface ClientRequest {
  on(event: "socket", listener: (socket: { unref(): void }) => void): ClientRequest;
  on(event: "response", listener: (response: IncomingMessage) => void): ClientRequest;
  on(event: "error", listener: (error: Error) => void): ClientRequest;
}

interface HostProcess {
  env: Record<string, string | undefined>;
  versions?: { bun?: string; deno?: string };
  getBuiltinModule(name: "stream"): { Readable: { toWeb(stream: IncomingMessage): ReadableStream<Uint8Array> } };
  getBuiltinModule(name: "http" | "https"): { get(url: URL, options: object): ClientRequest };
}

/**
 * Under Bun and Deno, requests event streams through `node:http`. Their `fetch` cannot unreference its socket, so a
 * standalone stream would keep a finished script running.
 */
export function unreferenceEventStreams(baseFetch: FetchLike): FetchLike {
  const host = (globalThis as unknown as { process?: HostProcess }).process;
  if (!host?.versions?.bun && !host?.versions?.deno) return baseFetch;
  // Only their `fetch` is documented to use a proxy.
  if (PROXY_VARIABLES.some((name) => host.env[name])) return baseFetch;
  return async (input, init = {}) => {
    const headers = new Headers(init.headers);
    if ((init.method ?? "GET") !== "GET" || !headers.get("accept")?.includes("text/event-stream")) {
      return baseFetch(input, init);
    }
    const url = new URL(input);
    const message = await new Promise<IncomingMessage>((resolve, reject) => {
      host
        .getBuiltinModule(url.protocol === "https:" ? "https" : "http")
        .get(url, { headers: Object.fromEntries(headers), signal: init.signal })
        .on("socket", (socket) => socket.unref())
        .on("response", resolve)
        .on("error", reject);
    });
    const body = host.getBuiltinModule("stream").Readable.toWeb(message);
    if (message.statusCode === 200) return new Response(body, { headers: message.headers });
    await body.cancel();
    // `fetch` applies the redirect policy. An error response ends by itself.
    return baseFetch(input, init);
  };
}
