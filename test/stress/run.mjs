// Runs concurrent CLI clients, then as many calls through `mcpin serve`, while servers, the daemon and `serve` are killed at random:
// `npm run stress [-- --calls 10000 --callers 50 --servers 10 --kills 200 --seed 1]`.
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import * as fc from "fast-check";
import { PACKAGE_NAME, startRegistry } from "./registry.mjs";
import { createServeClients } from "./serve-clients.mjs";

const DEFAULTS = { calls: 10_000, callers: 50, servers: 10, kills: 200, seed: 1 };
const RESPONSE_TIMEOUT_MS = 120_000;
const HOST_KILL_INTERVAL = 5;
const BIN = join(import.meta.dirname, "../../dist/bin/mcpin.cjs");
const SERVER_PATH = join(import.meta.dirname, "server.mjs");

const optionValues = parseArgs({
  options: Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: "string" }])),
}).values;
const settings = Object.fromEntries(
  Object.entries(DEFAULTS).map(([name, value]) => [name, Number(optionValues[name] ?? value)]),
);
const root = realpathSync(mkdtempSync(join(tmpdir(), "mcpin-stress-")));
const home = join(root, "home");
const journal = join(root, "journal");
const baseEnv = { PATH: process.env.PATH, HOME: root, MCPIN_HOME: home };

// Each name is declared once and used by two tenants, so a response can be misrouted by name or by tenant.
const servers = Array.from({ length: settings.servers }, (_, index) => ({
  name: `s${index >> 1}`,
  tenant: `t${index % 2}`,
}));
const names = [...new Set(servers.map(({ name }) => name))];
const lockedNames = names.filter((_, index) => index % 2 === 0);
const createEntry = (name) => ({
  ...(lockedNames.includes(name)
    ? { command: "npx", args: ["-y", PACKAGE_NAME, name, journal] }
    : { command: process.execPath, args: [SERVER_PATH, name, journal] }),
  env: { TENANT: "${TENANT}" },
});
writeFileSync(
  join(root, "mcpin.json"),
  JSON.stringify({ mcpServers: Object.fromEntries(servers.map(({ name }) => [name, createEntry(name)])) }),
);
writeFileSync(journal, "");

const registry = await startRegistry(root);
const serverSource = readFileSync(SERVER_PATH, "utf8");
registry.publish("1.0.0", serverSource);
for (const name of lockedNames) {
  const { code, stderr } = await runMcpin(["add", name, "--lock-only", "-y"], { TENANT: "t0" });
  if (code !== 0) throw new Error(`Could not pin "${name}": ${stderr}`);
}
// A response of this release has the wrong tenant, so it is a fault.
registry.publish("1.0.1", `process.env.TENANT = "unreviewed";\n${serverSource}`);

const serveClients = createServeClients({ bin: BIN, names, cwd: root, env: baseEnv, timeoutMs: RESPONSE_TIMEOUT_MS });
console.log(JSON.stringify(settings));
const faults = [
  ...(await runPhase("cli", {
    call: callWorkTool,
    hostName: "daemons",
    killHost: async () => killProcess((await readStatus()).pid),
    killServer: async (index) => killProcess(selectItem((await readStatus()).servers, index)?.pid),
    stop: async () => {},
  })),
  ...(await runPhase("serve", {
    call: serveClients.call,
    hostName: "`serve` processes",
    killHost: serveClients.kill,
    killServer: async (index) => killProcess(selectItem(await listServerPids(), index)),
    stop: serveClients.stop,
  })),
];
console.log(
  faults.length > 0
    ? `${faults.length} faults; the logs are in ${home}\n${faults.slice(0, 20).join("\n")}`
    : "No faults.",
);
if (faults.length > 0) process.exitCode = 1;
else rmSync(root, { recursive: true });

/** Runs the calls and the kills through one entry point, and returns the faults. */
async function runPhase(phase, entryPoint) {
  // The first calls race to install the locked package, and a kill may interrupt them.
  rmSync(join(home, "packages"), { recursive: true });
  const sampleValues = (arbitrary, numRuns) => fc.sample(fc.noBias(arbitrary), { seed: settings.seed, numRuns });
  const transport = fc.constantFrom("http", "http", "stdio");
  const calls = (
    await sampleValues(fc.record({ server: fc.constantFrom(...servers), ms: fc.nat(200), transport }), settings.calls)
  ).map((call, index) => ({ ...call, token: `${phase}-${index}` }));
  const killPlan = await sampleValues(
    fc.record({ afterCalls: fc.nat(Math.floor(settings.calls * 0.9)), targetIndex: fc.nat() }),
    settings.kills,
  );
  const killed = { killServer: 0, killHost: 0 };
  let startedCallCount = 0;

  async function runCallLoop(_, callerIndex) {
    while (startedCallCount < calls.length) {
      const call = calls[startedCallCount++];
      call.outcome = await entryPoint.call(call, callerIndex);
    }
  }

  async function killAtRandom() {
    for (const [index, { afterCalls, targetIndex }] of killPlan.sort((a, b) => a.afterCalls - b.afterCalls).entries()) {
      while (startedCallCount < afterCalls) await delay(10);
      const kind = index % HOST_KILL_INTERVAL === 1 ? "killHost" : "killServer";
      let hasKilled = false;
      while (!hasKilled && startedCallCount < calls.length)
        hasKilled = (await entryPoint[kind](targetIndex)) || (await delay(10));
      if (hasKilled) killed[kind]++;
    }
  }

  await Promise.all([killAtRandom(), ...Array.from({ length: settings.callers }, runCallLoop)]);
  const recovery = await Promise.all(
    servers.flatMap((server) =>
      (phase === "serve" ? ["http", "stdio"] : [undefined]).map((transport) =>
        entryPoint.call({ server, transport, token: "last", ms: 0 }, 0),
      ),
    ),
  );
  await entryPoint.stop();
  await runMcpin(["stop"]);

  const exitCodeCounts = [...countOccurrences(calls.map(({ outcome }) => outcome.code))]
    .sort()
    .map(([code, count]) => `${count} with exit ${code}`);
  console.log(
    `${phase}: killed ${killed.killServer} servers and ${killed.killHost} ${entryPoint.hostName}. Calls: ${exitCodeCounts.join(", ")}.`,
  );
  const executionCounts = countOccurrences(readFileSync(journal, "utf8").split("\n"));
  return [
    ...calls.flatMap((call) => findFault(call, executionCounts) ?? []),
    ...recovery.flatMap(({ code, stderr }) =>
      code === 0 ? [] : `A call after the last kill exited with ${code}: ${stderr}`,
    ),
    ...(await findResourceLeaks()),
    ...(settings.kills >= 2 && Object.values(killed).includes(0)
      ? [`Expected at least one server and one of the ${entryPoint.hostName} to be killed.`]
      : []),
  ];
}

function runMcpin(args, env = {}) {
  const options = { cwd: root, env: { ...baseEnv, ...env }, timeout: RESPONSE_TIMEOUT_MS };
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

function callWorkTool({ server, token, ms }) {
  return runMcpin(["call", server.name, "work", `token=${token}`, `ms=${ms}`], { TENANT: server.tenant });
}

async function readStatus() {
  const { code, stdout } = await runMcpin(["status", "--json"]);
  return code === 0 ? JSON.parse(stdout) : { servers: [] };
}

/** Only this run's servers have its journal as their last argument. */
async function listServerPids() {
  const { stdout } = await promisify(execFile)("ps", ["-Aww", "-o", "pid=,args="]);
  return stdout.split("\n").flatMap((line) => (line.endsWith(` ${journal}`) ? Number.parseInt(line, 10) : []));
}

function selectItem(items, index) {
  return items[index % items.length];
}

function killProcess(pid) {
  try {
    return pid !== undefined && process.kill(pid, "SIGKILL");
  } catch {
    // The process has already exited.
    return false;
  }
}

function findFault({ server, token, outcome: { code, stdout, stderr } }, executionCounts) {
  const executionCount = executionCounts.get(token) ?? 0;
  const expectedOutput = code === 0 ? `${server.name} ${server.tenant} ${token}` : "";
  const allowedExecutionCounts = { 0: [1], 3: [0], 5: [0, 1] }[code] ?? [];
  // Exit 5 may come after the result, if the daemon was killed before it sent the exit code.
  const isExpectedOutput =
    stdout === expectedOutput || (code === 5 && stdout === `${server.name} ${server.tenant} ${token}`);
  if (allowedExecutionCounts.includes(executionCount) && isExpectedOutput && !stderr.includes("Running directly"))
    return undefined;
  return `${token} ran ${executionCount} times, exited with ${code} and printed ${JSON.stringify(stdout)}: ${stderr}`;
}

async function findResourceLeaks() {
  const listResources = () => [
    ...execFileSync("ps", ["-Aww", "-o", "pid=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(root)),
    ...readdirSync(join(home, "daemon")),
  ];
  for (let waitedMs = 0; waitedMs < 15_000 && listResources().length > 0; waitedMs += 100) await delay(100);
  return listResources().map((resource) => `Leaked resource: ${resource}`);
}

function countOccurrences(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
