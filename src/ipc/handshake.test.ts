import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createPool } from "../connections/pool.ts";
import { serveClient } from "../daemon/serve-client.ts";
import { getDaemonAddress } from "./address.ts";
import { openChannel } from "./channel.ts";
import { connectToDaemon } from "./connect.ts";
import { FRAME } from "./frames.ts";
import { ensureKey } from "./handshake.ts";

const REQUEST = JSON.stringify({
  program: "mcpin",
  argv: ["status"],
  cwd: "/",
  env: {},
  terminal: {},
  launched: false,
});

const openSocketChannel = (socket) => openChannel((onChunk) => socket.on("data", onChunk));

// Uses the Windows socket address, with a Unix socket instead of the named pipe.
async function startListener(onConnection) {
  const home = mkdtempSync(join(tmpdir(), "mcpin-"));
  const address = { ...getDaemonAddress(home, "1", "win32"), endpoint: "pipe" };
  mkdirSync(address.directory, { mode: 0o700 });
  ensureKey(address.keyFile);
  const listener = createServer((socket) => onConnection(socket, address));
  await once(listener.listen(join(address.directory, "pipe")), "listening");
  onTestFinished(() => {
    listener.close();
    rmSync(home, { recursive: true });
  });
  return address;
}

const serveConnection = (socket, { keyFile }) =>
  serveClient(socket, {
    keyFile,
    pool: createPool(),
    startedAt: 0,
    stopping: new AbortController().signal,
    linger() {},
  });

async function collectFrameKinds(channel) {
  const kinds = [];
  for (let frame = await channel.next(); frame; frame = await channel.next()) kinds.push(frame.kind);
  return kinds;
}

describe.skipIf(process.platform === "win32")("with key authentication", () => {
  test("a client that has the key is served", async () => {
    const channel = await connectToDaemon(await startListener(serveConnection));
    channel.send(FRAME.request, REQUEST);
    expect(await collectFrameKinds(channel)).toEqual([FRAME.stdout, FRAME.exit]);
  });

  test.each([undefined, Buffer.alloc(64), Buffer.alloc(3)])(
    "a client with the proof %j receives only the greeting",
    async (proof) => {
      const { directory } = await startListener(serveConnection);
      const channel = openSocketChannel(connect(join(directory, "pipe")));
      await channel.next();
      if (proof) channel.send(FRAME.proof, proof);
      channel.send(FRAME.request, REQUEST);
      expect(await collectFrameKinds(channel)).toEqual([]);
    },
  );

  test("a client rejects a listener that replays its proof", async () => {
    const address = await startListener(async (socket) => {
      const channel = openSocketChannel(socket);
      channel.send(FRAME.greeting, Buffer.alloc(32));
      channel.send(FRAME.proof, (await channel.next()).body.subarray(32));
    });
    await expect(connectToDaemon(address)).rejects.toThrow("another program is listening");
  });

  test("a daemon that exits before its greeting is treated as not running", async () => {
    expect(await connectToDaemon(await startListener((socket) => socket.destroy()))).toBeUndefined();
  });
});

test("each home and build has its own named pipe", () => {
  const pipes = [
    ["/a", "1"],
    ["/a", "2"],
    ["/b", "1"],
  ].map(([home, build]) => getDaemonAddress(home, build, "win32").endpoint);
  expect(new Set(pipes).size).toBe(3);
  expect(pipes[0]).toMatch(/^\\\\\.\\pipe\\mcpin-[\w.-]+$/);
});
