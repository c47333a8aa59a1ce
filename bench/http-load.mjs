// An MCP load generator on raw sockets. `fetch` would use more CPU than the gateway that it measures.
import { once } from "node:events";
import { connect } from "node:net";

const CONCURRENCY = 16;
const clientInfo = { name: "bench", version: "1" };
const COMMON_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** Returns a function that calls the echo tool 16 at a time, checks each response, and resolves to the elapsed milliseconds. */
export async function createLoad({ url, tool, token }, version) {
  const headers = { ...COMMON_HEADERS, ...(token && { authorization: `Bearer ${token}` }) };
  const isModern = version === "2026-07-28";
  Object.assign(
    headers,
    isModern ? { "mcp-method": "tools/call", "mcp-name": tool } : await openSession(url, headers, version),
  );
  const { host, port, pathname } = new URL(url);
  const fields = Object.entries({ ...headers, host, "mcp-protocol-version": version }).map(
    ([name, value]) => `${name}: ${value}\r\n`,
  );
  const head = `POST ${pathname} HTTP/1.1\r\n${fields.join("")}content-length: `;
  const meta = isModern ? `,"_meta":${JSON.stringify(ENVELOPE)}` : "";
  let id = 0;

  async function runConnection(lastId) {
    const socket = connect({ host: "127.0.0.1", port, noDelay: true }).setEncoding("latin1");
    let received = "";
    let expected;
    function sendCall() {
      if (id === lastId) return socket.destroy();
      expected = `"call-${++id}"`;
      const body = `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${tool}","arguments":{"message":${expected}}${meta}}}`;
      socket.write(`${head}${body.length}\r\n\r\n${body}`);
    }
    socket.on("end", () => socket.destroy(new Error(`The connection was closed after: ${received}`)));
    socket.on("data", (text) => {
      received += text;
      if (!isCompleteResponse(received)) return;
      if (!received.includes(`"text":${expected}`))
        return socket.destroy(new Error(`Expected ${expected} in: ${received}`));
      received = "";
      sendCall();
    });
    sendCall();
    await once(socket, "close");
  }

  return async (callCount) => {
    const lastId = id + callCount;
    const start = performance.now();
    await Promise.all(Array.from({ length: CONCURRENCY }, () => runConnection(lastId)));
    return performance.now() - start;
  };
}

function isCompleteResponse(text) {
  const bodyIndex = text.indexOf("\r\n\r\n") + 4;
  const length = /\r\ncontent-length: (\d+)/i.exec(text)?.[1];
  return bodyIndex > 3 && (length ? text.length >= bodyIndex + Number(length) : text.endsWith("\r\n0\r\n\r\n"));
}

async function openSession(url, headers, protocolVersion) {
  const post = (message, extraHeaders) =>
    fetch(url, {
      method: "POST",
      headers: { ...headers, ...extraHeaders },
      body: JSON.stringify({ jsonrpc: "2.0", ...message }),
    });
  const response = await post({
    id: 0,
    method: "initialize",
    params: { protocolVersion, capabilities: {}, clientInfo },
  });
  await response.text();
  const sessionId = response.headers.get("mcp-session-id");
  const sessionHeaders = sessionId ? { "mcp-session-id": sessionId } : {};
  await (await post({ method: "notifications/initialized" }, sessionHeaders)).text();
  return sessionHeaders;
}
