// The scripted server over Streamable HTTP. It prints its port, which is `PORT` or a free one.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export function listen({ handleMessage, readScript, recordEvent }) {
  const sessions = new Set();
  const server = createServer(async (request, response) => {
    const { sse, requireHeaders = {}, era } = readScript();
    const body = await text(request);
    const { id, method } = body ? JSON.parse(body) : {};
    const session = request.headers["mcp-session-id"];
    recordEvent({ event: "http", verb: request.method, method, url: request.url, headers: request.headers });

    if (Object.entries(requireHeaders).some(([name, value]) => request.headers[name] !== value)) {
      return response.writeHead(401).end(`Rejected: ${request.headers.authorization}`);
    }
    if (session && !sessions.has(session)) return response.writeHead(404).end();
    if (request.method === "GET")
      return response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    if (method === "initialize" && era !== "modern") {
      const created = randomUUID();
      sessions.add(created);
      response.setHeader("mcp-session-id", created);
    }
    if (id === undefined) {
      if (body) await handleMessage(body, () => {});
      return response.writeHead(body ? 202 : 200).end();
    }
    response.writeHead(200, { "content-type": sse ? "text/event-stream" : "application/json" });
    if (sse) response.flushHeaders();
    let lastMessage;
    await handleMessage(body, (message) => {
      lastMessage = message;
      if (sse) response.write(`event: message\r\ndata: ${message}\r\n\r\n`);
    });
    response.end(sse ? undefined : lastMessage);
  });
  server.listen(Number(process.env.PORT ?? 0), "127.0.0.1", () => console.log(server.address().port));
}
