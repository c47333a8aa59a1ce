import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createWorkspace, getBinPath, getInstalledPath, repository } from "./harness.mjs";

/** A workspace in which a server is vendored as `s` and compiled by `tsc`, one module for each file. */
export async function createVendoredWorkspace(getServerArgs, runtime = "package") {
  const workspace = createWorkspace();
  // The workspace's node_modules is the repository's, so mcpin is installed beside the code that imports it.
  for (const directory of runtime === "package" ? ["mcps", "out"] : []) {
    mkdirSync(join(workspace.root, directory, "node_modules"), { recursive: true });
    symlinkSync(repository, join(workspace.root, directory, "node_modules/mcpin"), "junction");
  }
  const compilerOptions = {
    target: "ES2022",
    module: "NodeNext",
    strict: true,
    skipLibCheck: true,
    rootDir: ".",
    outDir: "out",
  };
  workspace.writeFile("tsconfig.json", { compilerOptions });
  const runTsc = (...args) => workspace.runNode([getInstalledPath("typescript/bin/tsc"), ...args]);
  const serverArgs = await getServerArgs(workspace);
  await workspace.runNode([getBinPath("mcpin"), "add", "--name", "s", "--runtime", runtime, ...serverArgs]);
  await runTsc();
  return {
    ...workspace,
    runTsc,
    serverArgs,
    getCompiledPath: (file) => join(workspace.root, "out/mcps/s", `${file}.js`),
  };
}
