// Compares `add` and the `mcp-to-ai-sdk` command with the original's pipeline, as processes against the same server.
import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  createWorkspace,
  getBinPath,
  isQuick,
  measureCandidates,
  measurePeakMemory,
  readCatalog,
  reportResult,
  repository,
} from "../harness.mjs";
import { createSyntheticCatalog } from "../synthetic-catalog.mjs";

export default async function runGenerateSuite() {
  const inputs = [
    ["filesystem", readCatalog("filesystem").tools, { rounds: 25, minSpeedup: 3 }],
    ["github-official", readCatalog("github-official").tools, { rounds: 25, minSpeedup: 5 }],
    ["lark-all", readCatalog("large/lark-all").tools, { rounds: 3, minSpeedup: 5 }],
    ["a made-up catalog", createSyntheticCatalog(1170), { rounds: 3 }],
  ];
  for (const [name, tools, { rounds, minSpeedup }] of isQuick ? inputs.slice(0, 2) : inputs) {
    const workspace = createWorkspace();
    const server = workspace.createScriptedArgs("server", { tools });
    const script = workspace.writeFile(
      "server.mjs",
      `process.argv[2] = ${JSON.stringify(server[1])}; await import(${JSON.stringify(server[0])});`,
    );
    const addCopy = [getBinPath("mcpin"), "add", "--name", "s", "--runtime", "copy", "--", process.execPath, ...server];
    const add = addCopy.with(addCopy.indexOf("copy"), "package");
    const beforeEach = () => {
      for (const file of ["mcps", "mcpin.json", "peer"])
        rmSync(join(workspace.root, file), { recursive: true, force: true });
    };
    const times = await measureCandidates(
      {
        add: () => workspace.runNode(add),
        addCopy: () => workspace.runNode(addCopy),
        compatibilityCommand: () => workspace.runNode([getBinPath("mcp-to-ai-sdk"), script]),
        peer: () => workspace.runNode([join(repository, "bench/programs/zod-and-prettier.mjs"), ...server]),
        floor: () => workspace.runNode([join(repository, "bench/programs/list-tools-only.cjs"), ...server]),
      },
      { rounds, beforeEach },
    );
    beforeEach();
    const peer = { referenceName: "json-schema-to-zod and Prettier", reference: times.peer, minSpeedup, isPeer: true };
    reportResult(`add, ${name} (${tools.length} tools)`, times.add, {
      ...peer,
      peakMb: await measurePeakMemory(workspace, add),
    });
    const copyPeer = { ...peer, minSpeedup: undefined };
    reportResult(`add with a copied runtime, ${name}`, times.addCopy, copyPeer);
    reportResult(`mcp-to-ai-sdk, ${name}`, times.compatibilityCommand, copyPeer);
    reportResult(`floor: start the server and list its tools, ${name}`, times.floor, copyPeer);
  }
}
