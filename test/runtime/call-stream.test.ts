import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test, vi } from "vitest";
import { createInterceptedListener, EVENT_STREAM, TOOL_RESULT } from "../support/intercepted-server.ts";
import { listenOnLoopback } from "../support/remote-server.ts";
import { connectToEntry } from "../support/verbatim.ts";

async function connectIntercepted(intercept) {
  const port = await listenOnLoopback(createServer(createInterceptedListener(intercept)));
  return connectToEntry({ url: `http://127.0.0.1:${port}/mcp` });
}

test("a notification that follows a call's response is delivered, and the open stream is then closed", async () => {
  let listingCount = 0;
  let stream;
  const server = await connectIntercepted(({ method, response, result, serialize }) => {
    if (method === "tools/list") listingCount++;
    if (method !== "tools/call") return false;
    stream = response.writeHead(200, EVENT_STREAM);
    stream.write(`: comment\n\nid: 1\ndata: \n\ndata: ${serialize({ result })}\n\n`);
    return true;
  });
  expect(await server.call("run")).toEqual(TOOL_RESULT);
  const closed = once(stream, "close");
  stream.write('data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n');
  await vi.waitFor(async () => {
    await server.list();
    expect(listingCount).toBe(2);
  });
  await closed;
});

test.each(["end", "destroy"])(
  "after an event id and the stream's %s, the call is resumed and not resent",
  async (close) => {
    const calls = [];
    const server = await connectIntercepted(({ method, request, response, result, serialize }) => {
      if (request.headers["last-event-id"] === "7")
        return response.writeHead(200, EVENT_STREAM).end(`data: ${calls[0]}\n\n`);
      if (method !== "tools/call") return false;
      calls.push(serialize({ result }));
      response.writeHead(200, EVENT_STREAM).write("id: 7\nretry: 1\ndata: \n\n", () => response[close]());
      return true;
    });
    expect(await server.call("run")).toEqual(TOOL_RESULT);
    expect(calls).toHaveLength(1);
  },
);
