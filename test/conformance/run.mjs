// Runs the official conformance suite's client scenarios, and fails unless every scored one passes.
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { parse } from "yaml";

const SCORED = { "2026-07-28": 32, "2025-11-25": 18 };
const suite = join(import.meta.dirname, "../../node_modules/@modelcontextprotocol/conformance");
const selectedScenarios = process.argv.slice(2);

// The client needs modules that the package does not export. Beside its source, the bundle finds the same packages.
const bundle = join(import.meta.dirname, "client.bundle.mjs");
buildSync({
  entryPoints: [join(import.meta.dirname, "client.mjs")],
  outfile: bundle,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
process.on("exit", () => rmSync(bundle));

for (const [revision, expected] of Object.entries(SCORED)) {
  const { client } = parse(readFileSync(join(suite, "requirements", `${revision}.yaml`), "utf8"));
  const queue = client.filter((scenario) => selectedScenarios.length === 0 || selectedScenarios.includes(scenario));
  const expectedCount = selectedScenarios.length === 0 ? Math.max(expected, queue.length) : queue.length;
  let passedCount = 0;
  const runWorker = async () => {
    for (let scenario = queue.shift(); scenario; scenario = queue.shift()) {
      const failure = await runScenario(scenario, revision);
      console.log(`${failure ? "FAIL" : "pass"} ${revision} ${scenario}${failure ? `\n${failure}` : ""}`);
      if (!failure) passedCount++;
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, runWorker));
  console.log(`${revision}: ${passedCount} of ${expectedCount} scored scenarios passed`);
  if (passedCount !== expectedCount) process.exitCode = 1;
}

/** Returns the output of a failed scenario. A warning is a failure, and so is a scenario that checked nothing. */
async function runScenario(scenario, revision) {
  const results = mkdtempSync(join(tmpdir(), "mcpin-conformance-"));
  const args = [
    ...["--require", "./loopback-only.cjs", join(suite, "dist/index.js"), "client"],
    ...["--command", `"${process.execPath}" --require ./no-other-hosts.cjs client.bundle.mjs`, "--scenario", scenario],
    ...["--spec-version", revision, "--timeout", "60000", "--output-dir", results],
  ];
  try {
    const options = { cwd: import.meta.dirname, env: { PATH: process.env.PATH, NO_COLOR: "1" } };
    const { error, output } = await new Promise((resolve) => {
      execFile(process.execPath, args, options, (error, stdout, stderr) => resolve({ error, output: stdout + stderr }));
    });
    const checks = readdirSync(results, { recursive: true })
      .filter((file) => file.endsWith("checks.json"))
      .flatMap((file) => JSON.parse(readFileSync(join(results, file), "utf8")));
    const hasStatus = (status) => checks.some((check) => check.status === status);
    return error || hasStatus("FAILURE") || hasStatus("WARNING") || !hasStatus("SUCCESS")
      ? output.slice(-3000) || "no output"
      : undefined;
  } finally {
    rmSync(results, { recursive: true, force: true });
  }
}
