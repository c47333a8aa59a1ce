import { spawn } from "node:child_process";
import { once } from "node:events";
import * as http from "node:http";
import * as net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { CHUNK_READER } from "../../src/runtime/http-body/chunk-reader.ts";
import { createDirectDispatcher } from "../../src/system/direct-dispatcher.ts";
import { dispatchFetch } from "../../src/system/dispatch-fetch.ts";
import { listenOnLoopback } from "../support/remote-server.ts";

const POST = { method: "POST", body: "{}" };

async function startServer(listener) {
  const server = http.createServer(listener);
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}/`;
  const directFetch = dispatchFetch.bind(undefined, createDirectDispatcher());
  return { server, send: (init = {}) => directFetch(url, { ...POST, ...init }) };
}

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
  ["zstd", zstdCompressSync],
  ["gzip, br", (text) => brotliCompressSync(gzipSync(text))],
  ["identity", (text) => text],
])("a body with the content coding %s is decoded", async (coding, compress) => {
  const text = "é".repeat(1_000_000);
  const { send } = await startServer((_, response) =>
    response.setHeader("content-encoding", coding).end(compress(text)),
  );
  expect(await (await send()).text()).toBe(text);
});

test("a corrupt or truncated body is an error", async () => {
  const { send } = await startServer(({ headers }, response) => {
    if (headers["x-corrupt"]) response.setHeader("content-encoding", "gzip").end("not gzip");
    else response.write("partial", () => response.destroy());
  });
  for (const headers of [{ "x-corrupt": "1" }, {}])
    await expect((await send({ headers })).text()).rejects.toThrow("terminated");
});

test("a reused socket that is reset fails its request, which is not sent again", async () => {
  const ports = [];
  const { send } = await startServer(({ socket }, response) =>
    ports.push(socket.remotePort) === 2 ? socket.resetAndDestroy() : response.end("done"),
  );
  await (await send()).text();
  await new Promise(setImmediate);
  await expect(send()).rejects.toMatchObject({ name: "TypeError", cause: { code: "ECONNRESET" } });
  expect(await (await send()).text()).toBe("done");
  expect(ports).toEqual([ports[0], ports[0], expect.any(Number)]);
});

test("a socket that the server closed during synchronous work is not reused", async () => {
  const source = `const server = http.createServer(({ socket }, response) => {
      response.end("done");
      process.stdin.once("data", () => socket.destroy());
    }).listen(0, "127.0.0.1", () => console.log(String(server.address().port)));`;
  const child = spawn(process.execPath, ["-e", source]);
  onTestFinished(() => void child.kill());
  const url = `http://127.0.0.1:${Number((await once(child.stdout, "data"))[0])}/`;
  const directFetch = dispatchFetch.bind(undefined, createDirectDispatcher());
  await (await directFetch(url, POST)).text();
  await new Promise(setImmediate);
  child.stdin.write("close");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
  expect(await (await directFetch(url, POST)).text()).toBe("done");
});

test("an idle socket is closed before the server's keep-alive timeout", async () => {
  const { server, send } = await startServer((_, response) => response.setHeader("keep-alive", "timeout=2").end());
  server.keepAliveTimeout = 600_000;
  const socketEnd = once(server, "connection").then(([socket]) => once(socket, "end"));
  await (await send()).text();
  await expect(socketEnd).resolves.toEqual([]);
});

test("a response may take longer than the idle timeout, and its socket is then closed when idle", async () => {
  const { server, send } = await startServer(({ headers }, response) =>
    setTimeout(() => response.setHeader("keep-alive", "timeout=3").end("done"), Number(headers["x-delay"])),
  );
  server.keepAliveTimeout = 600_000;
  const socketEnds = [];
  server.on("connection", (socket) => socketEnds.push(once(socket, "end")));
  for (const delayMs of ["0", "1200"]) {
    expect(await (await send({ headers: { "x-delay": delayMs } })).text()).toBe("done");
    await new Promise(setImmediate);
  }
  await expect(Promise.all(socketEnds)).resolves.toEqual([[]]);
});

test("a response without a web stream has the same headers as one with it", async () => {
  const { send } = await startServer((_, response) =>
    response
      .writeHead(200, { "Content-Type": "application/json", "x-list": ["a", "b"], "set-cookie": ["c=1", "d=2"] })
      .end(),
  );
  const [fast, standard] = [await send({ [CHUNK_READER]: true }), await send()];
  expect(fast.body).toBeNull();
  for (const { headers } of [fast, new Response(null, fast), standard]) {
    const values = ["CONTENT-TYPE", "x-list", "set-cookie", "x-absent"].map((name) => headers.get(name));
    expect(values).toEqual(["application/json", "a, b", "c=1, d=2", null]);
    expect([headers.has("x-list"), headers.has("x-absent"), headers.getSetCookie()]).toEqual([
      true,
      false,
      ["c=1", "d=2"],
    ]);
  }
});

test("an abort rejects with its reason, before and after the headers", async () => {
  const { server, send } = await startServer(({ headers }, response) => headers["x-start"] && response.write("a"));
  const [first, second] = [new AbortController(), new AbortController()];
  server.once("request", () => first.abort("first"));
  await expect(send({ signal: first.signal })).rejects.toBe("first");
  const response = await send({ signal: second.signal, headers: { "x-start": "1" } });
  second.abort("second");
  await expect(response.text()).rejects.toBe("second");
});

test("an abort stops the connection attempt", async () => {
  const server = net.createServer();
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const controller = new AbortController();
  const url = `https://127.0.0.1:${server.address().port}/`;
  const response = dispatchFetch(createDirectDispatcher(), url, { ...POST, signal: controller.signal });
  const [socket] = await once(server, "connection");
  controller.abort("stop");
  await expect(response).rejects.toBe("stop");
  await once(socket.resume(), "close", { signal: AbortSignal.timeout(5000) });
});

test("a request that is aborted before it is written is never sent", async () => {
  const names = [];
  const { send } = await startServer(({ headers }, response) => response.end(String(names.push(headers["x-name"]))));
  await (await send({ headers: { "x-name": "first" } })).text();
  await new Promise(setImmediate);
  const controller = new AbortController();
  const aborted = send({ signal: controller.signal, headers: { "x-name": "aborted" } });
  controller.abort("stop");
  await expect(aborted).rejects.toBe("stop");
  await (await send({ headers: { "x-name": "last" } })).text();
  expect(names).toEqual(["first", "last"]);
});

test("an informational response is skipped", async () => {
  const { send } = await startServer((_, response) =>
    response.writeEarlyHints({ link: "</a>; rel=preload" }, () => response.end("done")),
  );
  const response = await send();
  expect([response.status, await response.text()]).toEqual([200, "done"]);
});

test.each([
  ["identity", (bytes) => bytes],
  ["gzip", (bytes) => gzipSync(bytes, { level: 0 })],
])("a body in the coding %s that is read late is complete, although the server has closed", async (coding, encode) => {
  const { send } = await startServer((_, response) => {
    const bytes = encode(Buffer.alloc(100_000));
    response.writeHead(200, { connection: "close", "content-encoding": coding });
    for (let offset = 0; offset < bytes.length; offset += 1000) response.write(bytes.subarray(offset, offset + 1000));
    response.end();
  });
  const response = await send();
  await sleep(100);
  expect((await response.bytes()).length).toBe(100_000);
});

test.each(["identity", "gzip"])("cancelling a body in the coding %s closes its socket", async (coding) => {
  const { server, send } = await startServer((_, response) =>
    response.writeHead(200, { "content-encoding": coding }).flushHeaders(),
  );
  const socketClose = once(server, "connection").then(([socket]) => once(socket, "close"));
  await (await send()).body.cancel();
  await expect(socketClose).resolves.toEqual([false]);
});

async function sendToRawServer(respond) {
  const port = await listenOnLoopback(net.createServer((socket) => socket.once("data", () => respond(socket))));
  return dispatchFetch(createDirectDispatcher(), `http://127.0.0.1:${port}/`, POST);
}

test("a body that fills the queue with its last chunk is complete, although the server has closed", async () => {
  const response = await sendToRawServer(async (socket) => {
    socket.write(`HTTP/1.1 200 OK\r\ncontent-length: ${16 * 2 ** 16}\r\n\r\n`);
    for (let index = 0; index < 16; index++) await sleep(10, socket.write(Buffer.alloc(2 ** 16)));
    socket.end();
  });
  await sleep(400);
  expect((await response.bytes()).length).toBe(2 ** 20);
});

test("a complete body of many small chunks is delivered after a reset", async () => {
  const response = await sendToRawServer((socket) => {
    socket.write(`HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n${"1\r\na\r\n".repeat(40)}0\r\n\r\n`);
    setTimeout(() => socket.resetAndDestroy(), 50);
  });
  await sleep(200);
  expect(await response.text()).toBe("a".repeat(40));
});

test("a reason phrase that is not ASCII, and spaces after a header value, are accepted", async () => {
  const head = "HTTP/1.1 401 Non autoris\xe9\r\nconnection: close\r\ncontent-encoding: gzip \r\n\r\n";
  const response = await sendToRawServer((socket) =>
    socket.end(Buffer.concat([Buffer.from(head, "latin1"), gzipSync("no")])),
  );
  expect([response.status, await response.text()]).toEqual([401, "no"]);
});

test("a redirect is returned with each of its cookies, and a header keeps its bytes", async () => {
  const { send } = await startServer(({ headers }, response) =>
    response.writeHead(307, { location: "/next", "set-cookie": ["a=1", `b=${headers["x-name"].length}`] }).end(),
  );
  const { status, headers } = await send({ headers: { "x-name": "é" } });
  expect([status, headers.getSetCookie()]).toEqual([307, ["a=1", "b=1"]]);
});
