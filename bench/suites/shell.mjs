// Compares commands through the daemon with an empty Node process, and with mcporter in keep-alive mode.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import {
  createWorkspace,
  getBinPath,
  getInstalledPath,
  isQuick,
  measureCandidates,
  measurePeakMemory,
  readCatalog,
  registerCleanup,
  reportResult,
  repository,
  scaleCount,
} from "../harness.mjs";
import { listenScripted } from "../listen-scripted.mjs";
import { startRelay } from "../start-relay.mjs";
import { createVendoredWorkspace } from "../vendored-workspace.mjs";

const BASELINE = "an empty Node process";
const BARE = "a bare socket client and relay";
const BATCH_CALLS = 10_000;
const LOG_LINE_COUNT = 200_000;
const LOG_CPU_BUDGET_MS = 500;
const CLOCK_TICK_MS = 10;
const LOGGING_SERVER = join(repository, "test/servers/stdio-faults.mjs");
const mcporterManifest = JSON.parse(readFileSync(getInstalledPath("mcporter/package.json"), "utf8"));
const PEER = `mcporter ${mcporterManifest.version}`;

export default async function runShellSuite() {
  await compareCalls("stdio", async (workspace) => createStdioEntry(workspace.createScriptedArgs("server")));
  if (isQuick) return compareMemory();
  await compareCalls("HTTP", async (workspace) => ({
    url: await listenScripted(workspace.createScriptedArgs("server")),
  }));
  await compareListing();
  await compareMemory();
  if (process.platform === "linux") await measureLogging();
  await measureVendoredLogging();
}

const createStdioEntry = (args) => ({ command: process.execPath, args });
const createBatchInput = (callCount) =>
  `${JSON.stringify({ server: "s0", tool: "echo", arguments: { text: "hello" } })}\n`.repeat(callCount);

/** A workspace that declares the same servers to mcpin and mcporter. mcporter imports no other client's config. */
async function createShellWorkspace(declareServers) {
  const workspace = createWorkspace();
  const servers = await declareServers(workspace);
  const entries = servers.map((entry, index) => [`s${index}`, entry]);
  workspace.writeFile("mcpin.json", { mcpServers: Object.fromEntries(entries) });
  const keptAlive = entries.map(([name, entry]) => [name, { ...entry, lifecycle: "keep-alive" }]);
  workspace.writeFile("config/mcporter.json", { imports: [], mcpServers: Object.fromEntries(keptAlive) });
  const emptyScript = workspace.writeFile("empty.cjs", "");
  const mcpin = (args, options) => workspace.runNode([getBinPath("mcpin"), ...args], options);
  const mcporter = (args) => workspace.runNode([getInstalledPath("mcporter", mcporterManifest.bin.mcporter), ...args]);
  const stop = { subject: () => mcpin(["stop"]), peer: () => mcporter(["daemon", "stop"]) };
  registerCleanup(() => Promise.all([stop.subject(), stop.peer()]));
  return { workspace, servers, mcpin, mcporter, stop, empty: () => workspace.runNode([emptyScript]) };
}

// A command that exits with 0 but does not print `expected` has failed, and must not be timed.
const requireOutput = (expected, run) => async () => {
  const { stdout } = await run();
  if (!stdout.includes(expected)) throw new Error(`Expected ${expected.slice(0, 50)} in: ${stdout.slice(0, 500)}`);
};

function reportPeer(label, subject, reference, minSpeedup, unit) {
  reportResult(label, subject, { referenceName: PEER, reference, minSpeedup, isPeer: true, unit });
}

async function compareCalls(transport, declareServers) {
  const { workspace, servers, mcpin, mcporter, stop, empty } = await createShellWorkspace(async (workspace) => [
    await declareServers(workspace),
  ]);
  const createCallRunners = (tool, argument, expected) => ({
    subject: requireOutput(expected, () => mcpin(["call", "s0", tool, argument])),
    peer: requireOutput(expected, () => mcporter(["call", `s0.${tool}`, argument])),
  });
  const small = createCallRunners("echo", "text=hello", "hello");
  const bridge = requireOutput("hello", () =>
    workspace.runNode([getBinPath("skill-mcp-bridge"), "call", "s0", "echo", '{"text":"hello"}']),
  );

  const relay = await startRelay(workspace, servers[0]);
  const bare = requireOutput("hello", () => relay(1));
  const warm = await measureCandidates(
    { empty, bare, mcpin: small.subject, "skill-mcp-bridge": bridge },
    { rounds: 101, warmupRounds: 3 },
  );
  const peerTimes = await measureCandidates(
    { mcpin: small.subject, "skill-mcp-bridge": bridge, peer: small.peer },
    { rounds: 15 },
  );
  reportResult(`${BARE}, ${transport}`, warm.bare, { referenceName: BASELINE, reference: warm.empty });
  const peakMb = await measurePeakMemory(workspace, [getBinPath("mcpin"), "call", "s0", "echo"]);
  for (const name of ["mcpin", "skill-mcp-bridge"]) {
    const label = `a warm call, ${name}, ${transport}`;
    reportResult(label, warm[name], {
      referenceName: BASELINE,
      reference: warm.empty,
      maxRatio: 1.3,
      peakMb: name === "mcpin" && peakMb,
    });
    reportPeer(label, peerTimes[name], peerTimes.peer, 4);
  }

  const input = createBatchInput(BATCH_CALLS);
  const batches = await measureCandidates(
    {
      subject: () => mcpin(["batch"], { input }),
      bare: () => relay(BATCH_CALLS),
      peer: async () => (await measureCandidates({ peer: small.peer }, { rounds: 5, warmupRounds: 0 })).peer,
    },
    { rounds: 5, warmupRounds: 0 },
  );
  reportResult(`a batch of ${BATCH_CALLS} calls, ${transport}`, batches.subject, {
    referenceName: BARE,
    reference: batches.bare,
  });
  reportPeer(`a call in that batch, ${transport}`, batches.subject / BATCH_CALLS, batches.peer, 500);

  for (const megabytes of isQuick ? [2] : [2, 20]) {
    const label = `a warm call with a ${megabytes} MB result, ${transport}`;
    const { subject, peer } = createCallRunners("large", `bytes=${megabytes * 1e6}`, "x".repeat(megabytes * 1e6));
    const [subjectTimes, reference] = [
      await measureCandidates({ subject }, { rounds: 5 }),
      await measureCandidates({ peer }, { rounds: 1, warmupRounds: 0 }).catch(() => undefined),
    ];
    if (reference) reportPeer(label, subjectTimes.subject, reference.peer);
    else reportResult(`${label}, which ${PEER} did not deliver whole`, subjectTimes.subject);
  }

  const cold = await measureCandidates(small, { rounds: 9, beforeEach: (name) => stop[name]().then(waitForExit) });
  reportPeer(`a cold call, ${transport}`, cold.subject, cold.peer, 2);
}

// mcporter's daemon is still exiting when its stop command returns.
const waitForExit = () => setTimeout(300);

async function compareListing() {
  const { tools } = readCatalog("large/lark-all");
  const { mcpin, mcporter } = await createShellWorkspace(async (workspace) => [
    createStdioEntry(workspace.createScriptedArgs("server", { tools })),
  ]);
  const { name } = tools.at(-1);
  const times = await measureCandidates(
    { subject: requireOutput(name, () => mcpin(["list", "s0"])), peer: () => mcporter(["list", "s0"]) },
    { rounds: 3 },
  );
  reportPeer(`a warm list, ${tools.length} tools`, times.subject, times.peer);
}

async function compareMemory() {
  const { workspace, mcpin } = await createShellWorkspace(async (workspace) =>
    Array(10).fill(createStdioEntry(workspace.createScriptedArgs("server"))),
  );
  const readDaemonMb = async () => JSON.parse((await mcpin(["status", "--json"])).stdout).memoryBytes / 2 ** 20;
  for (let index = 0; index < 10; index++) await mcpin(["call", `s${index}`, "echo"]);
  const bare = await workspace.runNode([
    join(import.meta.dirname, "../programs/bare-clients.mjs"),
    "10",
    ...workspace.createScriptedArgs("server"),
  ]);
  const unit = "MB";
  reportResult("the daemon's memory, 10 servers", await readDaemonMb(), {
    referenceName: "10 bare clients",
    reference: Number(bare.stdout) / 2 ** 20,
    maxRatio: 1.3,
    unit,
  });

  await mcpin(["batch"], { input: createBatchInput(BATCH_CALLS) });
  const initialMb = await readDaemonMb();
  const callCount = scaleCount(100_000);
  await mcpin(["batch"], { input: createBatchInput(callCount) });
  reportResult(`the daemon's memory after ${callCount} more calls`, await readDaemonMb(), {
    referenceName: `that after the first ${BATCH_CALLS}`,
    reference: initialMb,
    maxRatio: 1.1,
    unit,
  });
}

async function measureLogging() {
  const { mcpin } = await createShellWorkspace(async () => [
    { ...createStdioEntry([LOGGING_SERVER]), env: { TOKEN: "secret-token-value" } },
  ]);
  await mcpin(["call", "s0", "log"]);
  const { pid } = JSON.parse((await mcpin(["status", "--json"])).stdout);
  const inputs = {
    JSON: { line: '{"level":"info","message":"request handled"}' },
    "text with a message": { line: 'DEBUG received {"jsonrpc":"2.0","method":"ping"} in 3 ms' },
    stderr: { line: "INFO request handled", descriptor: 2 },
    "text with a secret": { line: "[INFO] using secret-token-value" },
  };
  for (const [kind, input] of Object.entries(inputs)) {
    const initialCpuMs = readCpuTimeMs(pid);
    await mcpin(["call", "s0", "log", JSON.stringify({ ...input, lineCount: LOG_LINE_COUNT })]);
    reportLoggingCost(`in the daemon, ${kind}`, readCpuTimeMs(pid) - initialCpuMs);
  }
}

async function measureVendoredLogging() {
  const workspace = await createVendoredWorkspace(() => ["-y", "--", process.execPath, LOGGING_SERVER]);
  const script = `import { mcpSTools } from "./out/mcps/s/index.js";
    await mcpSTools.log.execute({});
    const initialUsage = process.cpuUsage();
    await mcpSTools.log.execute({ line: "INFO request handled", lineCount: ${LOG_LINE_COUNT} });
    const { user, system } = process.cpuUsage(initialUsage);
    console.log((user + system) / 1000);`;
  const { stdout } = await workspace.runNode([workspace.writeFile("log-lines.mjs", script)]);
  reportLoggingCost("in vendored code", Number.parseFloat(stdout));
}

function reportLoggingCost(label, cpuMs) {
  const target = { referenceName: "its budget", reference: LOG_CPU_BUDGET_MS, maxRatio: 1 };
  reportResult(`the CPU time of ${LOG_LINE_COUNT} log lines, ${label}`, cpuMs, target);
}

function readCpuTimeMs(pid) {
  const [userTicks, systemTicks] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(userTicks) + Number(systemTicks)) * CLOCK_TICK_MS;
}
