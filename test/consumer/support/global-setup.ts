import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repositoryDirectory } from "./paths.ts";

/** Packs the built package once per run. `MCPIN_KEEP_PROJECTS=1` keeps the run's directory for inspection. */
export default function packPackage({ provide }) {
  const runDirectory = realpathSync(mkdtempSync(join(tmpdir(), "mcpin-consumer-")));
  const packArguments = ["pack", "--ignore-scripts", "--json", "--pack-destination", runDirectory];
  const [{ filename }] = JSON.parse(execFileSync("npm", packArguments, { cwd: repositoryDirectory, encoding: "utf8" }));
  provide("runDirectory", runDirectory);
  provide("tarballPath", join(runDirectory, filename));
  return () => {
    if (process.env.MCPIN_KEEP_PROJECTS) console.log(`Consumer projects are in ${runDirectory}`);
    else rmSync(runDirectory, { recursive: true, force: true, maxRetries: 3 });
  };
}
