import {
  createWorkspace,
  getBinPath,
  measureCandidates,
  measurePeakMemory,
  readCatalog,
  registerCleanup,
  reportResult,
} from "../harness.mjs";

/** `list`, `describe` and `search`, warm and cold, against an empty Node process. */
export default async function runBrowsingSuite() {
  for (const catalog of ["github-official", "large/lark-all"]) {
    const { tools } = readCatalog(catalog);
    const workspace = createWorkspace();
    const runMcpin = (...args) => workspace.runNode([getBinPath("mcpin"), ...args]);
    const s = { command: process.execPath, args: workspace.createScriptedArgs("server", { tools }) };
    workspace.writeFile(".mcp.json", JSON.stringify({ mcpServers: { s } }));
    registerCleanup(() => runMcpin("stop"));
    await runMcpin("list", "s");

    const emptyArgs = [workspace.writeFile("empty.cjs", "")];
    const search = ["search", "remove", "a", "comment"];
    const { node, cold, ...warm } = await measureCandidates(
      {
        node: () => workspace.runNode(emptyArgs),
        list: () => runMcpin("list", "s"),
        describe: () => runMcpin("describe", "s", tools.at(-1).name),
        search: () => runMcpin(...search),
        cold: () => runMcpin("--no-daemon", ...search),
      },
      { rounds: 15, warmupRounds: 3 },
    );
    const baseline = { referenceName: "an empty Node process", reference: node };
    for (const [command, ms] of Object.entries(warm))
      reportResult(`warm ${command}, ${tools.length} tools`, ms, { ...baseline, maxRatio: 2 });
    const peakMb = await measurePeakMemory(workspace, [getBinPath("mcpin"), "--no-daemon", ...search]);
    reportResult(`search without the daemon, ${tools.length} tools`, cold, { ...baseline, peakMb });
  }
}
