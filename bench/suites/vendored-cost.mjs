// The cost of vendored code before any call: time to the first prompt, `tsc` time and bundle size.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { getInstalledPath, isQuick, measureCandidates, readCatalog, reportResult, repository } from "../harness.mjs";
import { createVendoredWorkspace } from "../vendored-workspace.mjs";

const PROGRAM = join(repository, "bench/programs/tools-ready.mjs");
const createReadyTimer =
  (workspace, ...args) =>
  async () =>
    Number((await workspace.runNode([PROGRAM, ...args])).stdout);

export default async function runVendoredCostSuite() {
  for (const runtime of isQuick ? ["package"] : ["package", "copy"]) await measureRuntimeMode(runtime);
}

async function measureRuntimeMode(runtime) {
  const report = (label, ...args) =>
    reportResult(`${label} (${runtime === "package" ? "imported" : "copied"} runtime)`, ...args);
  const filesystem = [getInstalledPath("@modelcontextprotocol/server-filesystem/dist/index.js"), "."];
  const small = await createVendoredWorkspace(() => ["--", process.execPath, ...filesystem], runtime);
  const readyTimes = await measureCandidates(
    {
      subject: createReadyTimer(small, small.getCompiledPath("index")),
      peer: createReadyTimer(small, "--discover", ...filesystem),
    },
    { rounds: 15 },
  );
  report("tools ready, filesystem server", readyTimes.subject, {
    referenceName: "@ai-sdk/mcp",
    reference: readyTimes.peer,
    minSpeedup: 10,
  });

  const { tools } = readCatalog("github-official");
  const github = await createVendoredWorkspace(
    (workspace) => ["--", process.execPath, ...workspace.createScriptedArgs("server", { tools })],
    runtime,
  );
  const loads = await measureCandidates({
    all: createReadyTimer(github, github.getCompiledPath("index")),
    one: createReadyTimer(github, github.getCompiledPath("get_me")),
  });
  report(`import and schemas, ${tools.length} tools`, loads.all);
  report("import and schema, one tool's file", loads.one, { referenceName: "all tools", reference: loads.all });

  github.writeFile(
    "floor/only.ts",
    'export { tool } from "ai"; export { z } from "zod"; export { Client } from "@modelcontextprotocol/client";',
  );
  github.writeFile("floor/tsconfig.json", { extends: "../tsconfig.json", include: ["only.ts"] });
  const checks = await measureCandidates(
    { subject: () => github.runTsc("--noEmit"), baseline: () => github.runTsc("--noEmit", "-p", "floor") },
    { rounds: 3 },
  );
  report(`tsc, ${tools.length} tools`, checks.subject, {
    referenceName: "a file that only imports their packages",
    reference: checks.baseline,
    maxRatio: 4,
  });

  // The bundles omit packages, so only a copied runtime counts towards their size.
  if (runtime === "package") return;
  const measureBundleKb = (name) => {
    const stdin = { contents: `export { ${name} } from "./mcps/s/index";`, resolveDir: github.root };
    return (
      buildSync({
        stdin,
        bundle: true,
        minify: true,
        format: "esm",
        platform: "node",
        packages: "external",
        write: false,
      }).outputFiles[0].contents.length / 1000
    );
  };
  report(`minified bundle without packages, ${tools.length} tools`, measureBundleKb("mcpSTools"), { unit: "kB" });
  report("minified bundle, one tool from the index", measureBundleKb("getMeTool"), {
    unit: "kB",
    referenceName: "all tools",
    reference: measureBundleKb("mcpSTools"),
  });
}
