import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const repository = join(import.meta.dirname, "..");
export const getInstalledPath = (...segments) => join(repository, "node_modules", ...segments);
export const getBinPath = (name) => join(repository, "dist/bin", `${name}.cjs`);

/** With `--quick`, a suite takes fewer samples and omits its slowest inputs. */
export const isQuick = Boolean(process.env.MCPIN_BENCH_QUICK);

/** `count`, or with `--quick` a quarter of it, but at least `minimum`. */
export const scaleCount = (count, minimum = 3) =>
  isQuick ? Math.min(count, Math.max(minimum, Math.ceil(count / 4))) : count;

const cleanupSteps = [];
/** Registers `step` to run when the suite ends, in reverse order of registration. */
export const registerCleanup = (step) => cleanupSteps.push(step);
export async function runCleanup() {
  for (const step of cleanupSteps.splice(0).reverse()) await step();
}

/** Reads a recorded catalog, such as `github-official` or `large/lark-all`, from the directory in MCPIN_SHARED. */
export function readCatalog(name) {
  const sharedDirectory = resolve(process.env.MCPIN_SHARED ?? join(repository, "../shared"));
  return JSON.parse(readFileSync(join(sharedDirectory, "catalogs", `${name}.json`), "utf8"));
}

/** Creates a temporary project with its own home directory and the repository's node_modules. */
export function createWorkspace() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "mcpin-bench-")));
  registerCleanup(() => rmSync(root, { recursive: true, force: true }));
  const env = {
    PATH: process.env.PATH,
    HOME: join(root, "home"),
    MCPIN_HOME: join(root, "home/.mcpin"),
    // mcporter's daemon ignores HOME, so the benchmark would use and stop the user's own.
    MCPORTER_DAEMON_DIR: join(root, "home/.mcporter"),
  };
  const writeFile = (file, content) => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), typeof content === "string" ? content : JSON.stringify(content));
    return join(root, file);
  };
  mkdirSync(env.HOME);
  writeFile("package.json", { type: "module" });
  symlinkSync(getInstalledPath(), join(root, "node_modules"), "junction");
  return {
    root,
    env,
    writeFile,
    /** The arguments with which Node runs the scripted test server. */
    createScriptedArgs: (name, script = {}) => [
      join(repository, "test/servers/scripted.mjs"),
      writeFile(`${name}.json`, script),
    ],
    /** Runs Node in the workspace. Throws unless it exits with `options.code`, so that a failure is never timed. */
    runNode: (args, options = {}) => spawnNode(args, { cwd: root, ...options, env: { ...env, ...options.env } }),
  };
}

function spawnNode(args, { input, code = 0, ...options }) {
  return new Promise((resolvePromise, reject) => {
    const child = spawn(process.execPath, args, options);
    const output = { stdout: [], stderr: [] };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => output[stream].push(chunk));
    child.stdin.on("error", () => {}).end(input);
    child.on("error", reject).on("close", (exitCode) => {
      const [stdout, stderr] = [output.stdout, output.stderr].map((chunks) => Buffer.concat(chunks).toString());
      if (exitCode === code) resolvePromise({ stdout, stderr });
      else reject(new Error(`node ${args.join(" ")} exited with ${exitCode}:\n${stderr}${stdout.slice(0, 2000)}`));
    });
  });
}

/** The peak memory of one run of Node in a workspace, in MB. */
export async function measurePeakMemory(workspace, args, options) {
  const { stderr } = await workspace.runNode(
    ["--require", join(import.meta.dirname, "programs/print-peak-memory.cjs"), ...args],
    options,
  );
  return Number(/peak-kb (\d+)/.exec(stderr)[1]) / 1024;
}

/**
 * The median milliseconds of each candidate. Candidates are interleaved, so that machine noise affects all equally, and
 * shuffled, so that none always follows another's background work. A candidate that returns a number has timed itself.
 * `beforeEach` runs untimed before each sample.
 */
export async function measureCandidates(candidates, { rounds = 9, warmupRounds = 1, beforeEach } = {}) {
  const samples = Object.fromEntries(Object.keys(candidates).map((name) => [name, []]));
  for (let round = -scaleCount(warmupRounds); round < scaleCount(rounds); round++) {
    for (const [name, run] of shuffleItems(Object.entries(candidates))) {
      await beforeEach?.(name);
      const start = performance.now();
      const selfTimedMs = await run();
      if (round >= 0) samples[name].push(typeof selfTimedMs === "number" ? selfTimedMs : performance.now() - start);
    }
  }
  const getMedian = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, getMedian(values)]));
}

export const CALLS_PER_SAMPLE = 25;

/** The mean milliseconds of `callCount` consecutive calls. `assertResult` throws for a result that must not be timed. */
export async function timeCalls(call, callCount, assertResult) {
  const start = performance.now();
  for (let count = 0; count < callCount; count++) assertResult(await call());
  return (performance.now() - start) / callCount;
}

/** The milliseconds of one small call of each candidate. Samples are short, so that noise spans all candidates. */
export async function measureSmallCalls(candidates) {
  const assertSuccess = (result) => {
    if (result.isError || result.is_error) throw new Error(JSON.stringify(result));
  };
  const samplers = Object.entries(candidates).map(([name, call]) => [
    name,
    () => timeCalls(call, CALLS_PER_SAMPLE, assertSuccess),
  ]);
  return measureCandidates(Object.fromEntries(samplers), { rounds: 201, warmupRounds: 80 });
}

const shuffleItems = (items) =>
  items
    .map((item) => [Math.random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/**
 * Prints one row. The target `minSpeedup` bounds reference / subject from below, and `maxRatio` bounds subject /
 * reference from above.
 */
export function reportResult(
  label,
  subject,
  { referenceName, reference, minSpeedup, maxRatio, unit = "ms", peakMb, isPeer = minSpeedup !== undefined } = {},
) {
  const formatValue = (value) => `${Number(value.toPrecision(3))} ${unit}`;
  const parts = [`${label}: ${formatValue(subject)}`];
  if (referenceName) {
    const ratio = isPeer
      ? `${(reference / subject).toFixed(2)}x as fast as`
      : `${(subject / reference).toFixed(2)}x of`;
    parts.push(`${ratio} ${referenceName} (${formatValue(reference)})`);
  }
  if (minSpeedup) parts.push(`target >= ${minSpeedup}x ${reference / subject >= minSpeedup ? "met" : "MISSED"}`);
  if (maxRatio) parts.push(`target <= ${maxRatio}x ${subject / reference <= maxRatio ? "met" : "MISSED"}`);
  if (peakMb) parts.push(`peak ${Math.round(peakMb)} MB`);
  console.log(`- ${parts.join("; ")}`);
}
