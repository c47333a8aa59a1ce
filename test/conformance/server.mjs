// Runs the official conformance suite's server scenarios through `mcpin serve`, and fails unless every scored one passes.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { parse } from "yaml";

const SCORED = [
  ["2026-07-28", "modern", 37],
  ["2025-11-25", "legacy", 30],
];
const suite = join(import.meta.dirname, "../../node_modules/@modelcontextprotocol/conformance");
const mcpin = join(import.meta.dirname, "../../dist/bin/mcpin.cjs");
const fixture = join(import.meta.dirname, "../servers/full.mjs");
const runNode = (args, options) => promisify(execFile)(process.execPath, args, options);

for (const [revision, era, expectedCount] of SCORED) {
  const cwd = mkdtempSync(join(tmpdir(), "mcpin-conformance-"));
  try {
    await runSuite(revision, era, cwd);
    const { server: scenarios } = parse(readFileSync(join(suite, "requirements", `${revision}.yaml`), "utf8"));
    const passedCount = scenarios.filter((scenario) => reportScenario(scenario, revision, cwd)).length;
    console.log(`${revision}: ${passedCount} of ${expectedCount} scored server scenarios passed`);
    if (passedCount < Math.max(expectedCount, scenarios.length)) process.exitCode = 1;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

async function runSuite(revision, era, cwd) {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd, MCPIN_HOME: join(cwd, "home"), NO_COLOR: "1" } };
  const entry = {
    command: process.execPath,
    args: [fixture, era],
    env: { LOCK_FILE: "mcps/full/tools.lock.json" },
    sampling: true,
  };
  writeFileSync(join(cwd, "mcpin.json"), JSON.stringify({ mcpServers: { full: entry } }));
  await runNode([mcpin, "add", "full", "--lock-only", "-y"], options);
  const server = spawn(process.execPath, [mcpin, "serve", "--http", "0", "--no-auth"], options);
  const exit = once(server, "exit");
  try {
    const [line] = await once(createInterface({ input: server.stderr }), "line");
    const url = /http:\S+/.exec(line)?.[0];
    if (!url) throw new Error(line);
    const preloads = ["loopback-only.cjs", "no-other-hosts.cjs"].flatMap((file) => [
      "--require",
      join(import.meta.dirname, file),
    ]);
    const args = ["server", "--url", url, "--requirements", revision, "--output-dir", "results"];
    // The verdict comes from the saved checks, since the exit code ignores warnings.
    await runNode([...preloads, join(suite, "dist/index.js"), ...args], { ...options, maxBuffer: 2 ** 26 }).catch(
      () => {},
    );
  } finally {
    server.kill();
    await exit;
  }
}

/** Returns whether a scenario passed. A warning is a failure, and so is a scenario that checked nothing. */
function reportScenario(scenario, revision, cwd) {
  const checks = globSync(`results/server-${scenario}-[0-9]*/checks.json`, { cwd }).flatMap((file) =>
    JSON.parse(readFileSync(join(cwd, file), "utf8")),
  );
  const failures = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
  const hasPassed = failures.length === 0 && checks.some(({ status }) => status === "SUCCESS");
  console.log(`${hasPassed ? "pass" : "FAIL"} ${revision} server ${scenario}`);
  for (const { id, errorMessage } of failures) console.log(`  ${id}: ${errorMessage}`);
  return hasPassed;
}
