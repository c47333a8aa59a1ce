// Runs one suite in a process of its own, so that no suite inherits another's heap or compiled code.
import { runCleanup } from "./harness.mjs";

try {
  await (await import(`./suites/${process.argv[2]}.mjs`)).default();
} finally {
  await runCleanup();
}
process.exit();
