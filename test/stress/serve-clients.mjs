import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const TOKEN = randomUUID();

/** MCP clients of `mcpin serve`. Each tenant has one process for HTTP and one for stdio, which restart on demand. */
export function createServeClients({ bin, names, cwd, env, timeoutMs }) {
  const instances = new Map();
  const args = [bin, "serve", "--config", `${cwd}/mcpin.json`, ...names];

  function startHttp(tenant) {
    const child = spawn(process.execPath, [...args, "--http", "0"], {
      cwd,
      env: { ...env, TENANT: tenant, MCPIN_SERVE_TOKEN: TOKEN },
      stdio: ["ignore", "ignore", "pipe"],
    });
    const url = once(createInterface({ input: child.stderr }), "line").then(([line]) => new URL(/http:\S+/.exec(line)));
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    const clients = new Map();
    const connect = async (era) => connectClient(new StreamableHTTPClientTransport(await url, { requestInit }), era);
    const exited = once(child, "exit").finally(() => {
      for (const client of clients.values()) client.then((connected) => connected.close()).catch(() => {});
    });
    return {
      exited,
      getClient: (callerIndex) =>
        clients.getOrInsertComputed(callerIndex, () => connect(callerIndex % 2 ? "modern" : "legacy")),
      kill: (signal) => child.kill(signal),
    };
  }

  function startStdio(tenant) {
    const parameters = { command: process.execPath, args, cwd, env: { ...env, TENANT: tenant }, stderr: "ignore" };
    const transport = new StdioClientTransport(parameters);
    const { promise: exited, resolve } = Promise.withResolvers();
    transport.onclose = resolve;
    const client = connectClient(transport, "legacy");
    return { exited, getClient: () => client, kill: (signal) => transport.pid && process.kill(transport.pid, signal) };
  }

  function getInstance(transport, tenant) {
    return instances.getOrInsertComputed(`${transport} ${tenant}`, (key) => {
      const instance = (transport === "http" ? startHttp : startStdio)(tenant);
      instance.exited.then(() => instances.delete(key));
      return instance;
    });
  }

  return {
    /** The outcome in the CLI's terms: code 3 if the call did not run, and 5 if it may have run. */
    async call({ server, transport, token, ms }, callerIndex) {
      const { getClient, exited } = getInstance(transport, server.tenant);
      const name = names.length > 1 ? `${server.name}__work` : "work";
      const sendCall = async () =>
        (await getClient(callerIndex)).callTool({ name, arguments: { token, ms } }, { timeout: timeoutMs });
      const exitOutcome = exited.then(() => ({ code: 5, stdout: "", stderr: "`serve` exited" }));
      try {
        return await Promise.race([sendCall().then(toOutcome), exitOutcome]);
      } catch (error) {
        // Only the exit of `serve` may fail a request.
        const timeout = once(AbortSignal.timeout(5000), "abort");
        return Promise.race([exitOutcome, timeout.then(() => ({ code: 1, stdout: "", stderr: String(error) }))]);
      }
    },
    /** Kills one `serve` process, and returns whether there was one. */
    async kill(index) {
      const instance = [...instances.values()][index % instances.size];
      if (!instance?.kill("SIGKILL")) return false;
      await instance.exited;
      return true;
    },
    stop: () => Promise.all([...instances.values()].map(({ kill, exited }) => kill("SIGTERM") && exited)),
  };
}

async function connectClient(transport, era) {
  const options = era === "modern" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const client = new Client({ name: "stress", version: "1" }, options);
  await client.connect(transport);
  return client;
}

function toOutcome({ content: [{ text }], isError, _meta }) {
  if (!isError) return { code: 0, stdout: text, stderr: "" };
  return { code: _meta["mcpin/error"].mayHaveRun ? 5 : 3, stdout: "", stderr: text };
}
