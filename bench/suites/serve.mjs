// Compares `serve --http` with three other gateways, and listing through `serve` with starting the servers.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import {
  createWorkspace,
  getBinPath,
  getInstalledPath,
  isQuick,
  measureCandidates,
  registerCleanup,
  reportResult,
  repository,
  scaleCount,
} from "../harness.mjs";
import { createLoad } from "../http-load.mjs";

const ECHO_ENTRY = { command: process.execPath, args: [join(repository, "bench/programs/echo-server.mjs")] };
const TOKEN = "benchmark-token";

export default async function runServeSuite() {
  await compareGateways();
  await compareListing();
}

async function compareGateways() {
  const workspace = createWorkspace();
  const { mcpin, ...peers } = await startGateways(workspace);
  let mcpinLoad;
  for (const version of ["2025-11-25", "2026-07-28"]) {
    mcpinLoad = await createLoad(mcpin, version);
    await mcpinLoad(10_000);
    // Samples have similar durations. Each gives the milliseconds of 1,000 calls.
    const createSampler = (load, count) => async () => ((await load(count)) / count) * 1000;
    const candidates = { mcpin: createSampler(mcpinLoad, 3000) };
    for (const [name, peer] of Object.entries(isQuick ? { supergateway: peers.supergateway } : peers)) {
      const load = await createLoad(peer, version);
      await load(1000).then(
        () => Object.assign(candidates, { [name]: createSampler(load, 500) }),
        ({ message }) => console.log(`- ${name} fails with ${version}: ${message.replace(/\s+/g, " ").slice(-160)}`),
      );
    }
    const { mcpin: subject, ...peerTimes } = await measureCandidates(candidates, { rounds: 21 });
    const [[referenceName, reference]] = Object.entries(peerTimes).sort(([, a], [, b]) => a - b);
    reportResult(`1,000 calls over HTTP, ${version}`, subject, { referenceName, reference, minSpeedup: 3 });
    const peakOptions = {
      referenceName,
      reference: readMemoryMb(peers[referenceName], "VmHWM"),
      maxRatio: 1,
      unit: "MB",
    };
    reportResult(`peak memory, ${version}`, readMemoryMb(mcpin, "VmHWM"), peakOptions);
  }
  const reference = readMemoryMb(mcpin, "VmRSS");
  const callCount = scaleCount(200_000);
  await mcpinLoad(callCount);
  const options = { referenceName: "before them", reference, maxRatio: 1.1, unit: "MB" };
  reportResult(`memory after ${callCount} more calls`, readMemoryMb(mcpin, "VmRSS"), options);
}

// Each peer is bound to loopback, and configured for its best throughput: one server process and no event store.
async function startGateways(workspace) {
  const { root, env, writeFile, runNode } = workspace;
  writeFile("mcpin.json", { mcpServers: { echo: ECHO_ENTRY } });
  await runNode([getBinPath("mcpin"), "add", "echo", "--lock-only", "-y"]);
  writeFile("config/mcporter.json", { imports: [], mcpServers: { echo: { ...ECHO_ENTRY, lifecycle: "keep-alive" } } });
  const mcporter = getInstalledPath("mcporter/dist/cli.js");
  registerCleanup(() => runNode([mcporter, "daemon", "stop"]));

  async function startGateway(getArgs, { path = "/mcp", tool = "echo", token } = {}) {
    const port = await findFreePort();
    const child = spawn(process.execPath, getArgs(port), {
      cwd: root,
      env: { ...env, MCPIN_SERVE_TOKEN: TOKEN },
      stdio: ["pipe", "ignore", "ignore"],
    });
    const exit = once(child, "exit");
    registerCleanup(() => child.kill() && exit);
    while (!(await isListening(port))) {
      if (child.exitCode !== null) throw new Error(`${getArgs(port)[0]} exited with ${child.exitCode}.`);
      await delay(50);
    }
    return { pid: child.pid, url: `http://127.0.0.1:${port}${path}`, tool, token };
  }

  const sharedEntry = { ...ECHO_ENTRY, outputTransport: "streamableHttp", stateful: true, processSharing: "all" };
  const writeConfig = (port) =>
    writeFile("supergateway.json", { host: "127.0.0.1", port, logLevel: "none", mcpServers: { echo: sharedEntry } });
  return {
    mcpin: await startGateway((port) => [getBinPath("mcpin"), "serve", "--http", port], { token: TOKEN }),
    "mcp-proxy": await startGateway((port) => [
      getInstalledPath("mcp-proxy/dist/bin/mcp-proxy.mjs"),
      ...["--host", "127.0.0.1", "--port", port, "--server", "stream", "--no-eventStore"],
      ...["--", ECHO_ENTRY.command, ...ECHO_ENTRY.args],
    ]),
    supergateway: await startGateway(
      (port) => [getInstalledPath("supergateway/dist/index.js"), "--config", writeConfig(port)],
      { path: "/echo/mcp" },
    ),
    mcporter: await startGateway((port) => [mcporter, "serve", "--host", "127.0.0.1", "--http", port], {
      tool: "echo__echo",
    }),
  };
}

async function compareListing() {
  const { root, env, writeFile, runNode } = createWorkspace();
  const args = [getInstalledPath("@modelcontextprotocol/server-filesystem/dist/index.js"), root];
  const names = Array.from({ length: 10 }, (_, index) => `s${index}`);
  writeFile("mcpin.json", {
    mcpServers: Object.fromEntries(names.map((name) => [name, { command: process.execPath, args }])),
  });
  for (const name of names) await runNode([getBinPath("mcpin"), "add", name, "--lock-only", "-y"]);
  registerCleanup(() => runNode([getBinPath("mcpin"), "stop"]));
  const measureListing = async (commands, expectedCount) => {
    const start = performance.now();
    const listings = await Promise.all(commands.map((command) => listOverStdio(command, { cwd: root, env })));
    const elapsedMs = performance.now() - start;
    await Promise.all(listings.map(({ close }) => close()));
    if (listings.flatMap(({ tools }) => tools).length !== expectedCount)
      throw new Error(`Expected ${expectedCount} tools.`);
    return elapsedMs;
  };
  const toolCount = JSON.parse(readFileSync(join(root, "mcps/s0/tools.lock.json"), "utf8")).tools.length * names.length;
  const times = await measureCandidates(
    {
      subject: () => measureListing([[getBinPath("mcpin"), "serve"]], toolCount),
      peer: () =>
        measureListing(
          names.map(() => args),
          toolCount,
        ),
    },
    { rounds: 3, warmupRounds: 1 },
  );
  const options = { referenceName: "starting them", reference: times.peer, minSpeedup: 10 };
  reportResult("ten pinned servers listed on stdio, with the daemon running", times.subject, options);
}

async function listOverStdio(args, options) {
  const child = spawn(process.execPath, args, { ...options, stdio: ["pipe", "pipe", "ignore"] });
  const exit = once(child, "exit");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "bench", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
  await lines.next();
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/list" });
  return { tools: JSON.parse((await lines.next()).value).result.tools, close: () => child.stdin.end() && exit };
}

const readMemoryMb = ({ pid }, field) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}
