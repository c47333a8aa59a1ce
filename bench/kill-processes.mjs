import { execFileSync } from "node:child_process";

const MAX_PASSES = 5;

/** Kills each process whose arguments or environment name `directory`, which must be private to this run. */
export function killProcessesUsing(directory) {
  if (process.platform === "win32") return;
  // A process may start another between the listing and the signal.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const listing = execFileSync("ps", ["axeww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: Infinity });
    const lines = listing.split("\n").filter((line) => line.includes(directory));
    if (lines.length === 0) return;
    for (const line of lines) {
      try {
        process.kill(Number.parseInt(line, 10), "SIGKILL");
      } catch {
        // It has exited since the listing.
      }
    }
  }
}
