// Compares `check` with a bare listing by the official client, and `update` with `check`. Each sample is a process.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  createWorkspace,
  getBinPath,
  isQuick,
  measureCandidates,
  measurePeakMemory,
  readCatalog,
  reportResult,
} from "../harness.mjs";

const BARE_LISTING = `import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
const client = new Client({ name: "bare", version: "1" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: process.argv.slice(2) }));
console.log((await client.listTools()).tools.length);
await client.close();`;

export default async function runDriftSuite() {
  for (const name of isQuick ? ["github-official"] : ["filesystem", "github-official", "large/lark-all"])
    await measureCatalog(readCatalog(name).tools, name === "large/lark-all");
}

async function measureCatalog(tools, hasTargets) {
  const workspace = createWorkspace();
  const runMcpin = (args, options) => workspace.runNode([getBinPath("mcpin"), ...args], options);
  const server = workspace.createScriptedArgs("server", { tools });
  const bare = workspace.writeFile("bare.mjs", BARE_LISTING);
  await runMcpin(["add", "--name", "s", "--", process.execPath, ...server]);

  const lock = JSON.parse(readFileSync(join(workspace.root, "mcps/s/tools.lock.json"), "utf8"));
  const [plain, edited] = lock.tools;
  const path = join(workspace.root, "mcps/s", `${edited.file}.ts`);
  writeFileSync(path, readFileSync(path, "utf8").replace("    toModelOutput,", "    needsApproval: true,\n$&"));
  const upstreamTools = structuredClone(tools);
  const changed = { update: plain, merge: edited };
  const beforeEach = (candidate) => {
    if (!changed[candidate]) return;
    upstreamTools.find(({ name }) => name === changed[candidate].definition.name).description += " More.";
    workspace.createScriptedArgs("server", { tools: upstreamTools });
  };
  const createUpdateRun = (action) => async () => {
    const { stdout } = await runMcpin(["update"]);
    if (!new RegExp(`${action} +mcps/s/${changed[action].file}.ts`).test(stdout)) throw new Error(stdout);
  };
  const times = await measureCandidates(
    {
      bare: () => workspace.runNode([bare, ...server]),
      check: () => runMcpin(["check"]),
      update: createUpdateRun("update"),
      merge: createUpdateRun("merge"),
      offline: () => runMcpin(["check", "--offline"]),
    },
    { rounds: 7, beforeEach },
  );

  const size = `${tools.length} tools`;
  reportResult(`check, ${size}`, times.check, {
    referenceName: "a bare listing",
    reference: times.bare,
    maxRatio: hasTargets ? 1.5 : undefined,
    peakMb: await measurePeakMemory(workspace, [getBinPath("mcpin"), "check"]),
  });
  const checkReference = { referenceName: "check", reference: times.check, maxRatio: hasTargets ? 2 : undefined };
  reportResult(`update of one tool, ${size}`, times.update, checkReference);
  beforeEach("merge");
  const peakMb = await measurePeakMemory(workspace, [getBinPath("mcpin"), "update"]);
  reportResult(`update of one edited tool, ${size}`, times.merge, { ...checkReference, peakMb });
  reportResult(`check --offline, ${size}`, times.offline, { ...checkReference, maxRatio: undefined });
}
