// The benchmark: `npm run bench [-- --quick] [suite...]`. Each suite in suites/ times mcpin beside a peer or a floor.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { killProcessesUsing } from "./kill-processes.mjs";

const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
const allSuites = readdirSync(join(import.meta.dirname, "suites")).map((file) => basename(file, ".mjs"));
const unknownSuite = positionals.find((name) => !allSuites.includes(name));
if (unknownSuite) {
  console.error(`There is no suite "${unknownSuite}". The suites are: ${allSuites.join(", ")}.`);
  process.exit(2);
}

const scratchDirectory = realpathSync(mkdtempSync(join(tmpdir(), "mcpin-bench-")));
const env = {
  ...process.env,
  TMPDIR: scratchDirectory,
  MCPIN_HOME: join(scratchDirectory, "home"),
  MCPIN_BENCH_QUICK: values.quick ? "1" : "",
  // Node reads this file at every start, which would add the same constant to both sides of each ratio.
  NODE_EXTRA_CA_CERTS: undefined,
};
let suiteProcess;
// Daemons detach from their parent, so they are found by the directory that they use.
process.on("exit", () => {
  suiteProcess?.kill("SIGKILL");
  killProcessesUsing(scratchDirectory);
  rmSync(scratchDirectory, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0].model}. Medians; memory is the peak resident size.`,
);
for (const suite of positionals.length > 0 ? positionals : allSuites) {
  console.log(`\n## ${suite}`);
  const startedAt = performance.now();
  // The peers leave a listener for each request on one signal, and Node would warn of each.
  const args = ["--no-warnings", join(import.meta.dirname, "run-suite.mjs"), suite];
  suiteProcess = spawn(process.execPath, args, { env, stdio: "inherit" });
  const [exitCode] = await once(suiteProcess, "exit");
  console.log(`(${Math.round((performance.now() - startedAt) / 1000)} s)`);
  if (exitCode !== 0) process.exitCode = 1;
}
