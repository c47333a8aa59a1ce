// The time until a Tutti voice is ready, and the duration of a stdio call through the voice and the library.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { connect } from "mcpin";
import { McpVoice } from "mcpin/tutti";
import {
  createWorkspace,
  getBinPath,
  getInstalledPath,
  isQuick,
  measureCandidates,
  measurePeakMemory,
  measureSmallCalls,
  readCatalog,
  registerCleanup,
  reportResult,
} from "../harness.mjs";

const RUN_CONTEXT = { session_id: "bench", agent_name: "bench" };
const formatCommandLine = (argv) => argv.map((argument) => `"${argument}"`).join(" ");
const getServerScriptPath = (name) => getInstalledPath(`@modelcontextprotocol/server-${name}/dist/index.js`);

export default async function runVoiceSuite() {
  const workspace = createWorkspace();
  const createRecordedServerArgs = (name) =>
    workspace.createScriptedArgs(name.replace("/", "-"), { tools: readCatalog(name).tools });
  await timeReadiness(
    workspace,
    "filesystem",
    "the filesystem server",
    [getServerScriptPath("filesystem"), workspace.root],
    10,
  );
  // The scripted server starts in a fraction of a real one's time, so these two ratios are lower bounds.
  if (!isQuick) {
    await timeReadiness(workspace, "github", "117 recorded tools", createRecordedServerArgs("github-official"));
    await timeReadiness(workspace, "large", "1,274 recorded tools", createRecordedServerArgs("large/lark-all"));
  }

  const everything = [getServerScriptPath("everything"), "stdio"];
  await timeCalls(
    "stdio",
    { command: process.execPath, args: everything },
    formatCommandLine([process.execPath, ...everything]),
  );
}

// Each sample is a new process. `ready` is the time from `new McpVoice` to the end of `setup`. The import, which is the
// same for both kinds of voice, and Tutti's serialization of the schemas are timed separately.
async function timeReadiness(workspace, name, label, args, minSpeedup) {
  await workspace.runNode([
    getBinPath("mcpin"),
    "add",
    "--name",
    name,
    "--lock-only",
    "-y",
    "--",
    process.execPath,
    ...args,
  ]);
  const script = workspace.writeFile(
    "ready.mjs",
    `import { zodToJsonSchema } from "zod-to-json-schema";
    const start = performance.now();
    const { McpVoice } = await import(${JSON.stringify(import.meta.resolve("mcpin/tutti"))});
    const imported = performance.now();
    const voice = new McpVoice(JSON.parse(process.argv[2]));
    await voice.setup(${JSON.stringify(RUN_CONTEXT)});
    const ready = performance.now();
    for (const tool of voice.tools) zodToJsonSchema(tool.parameters, { target: "openApi3" });
    console.log(JSON.stringify({ load: imported - start, ready: ready - imported, show: performance.now() - ready }));
    await voice.teardown();`,
  );
  const createArgs = (lock) => [
    script,
    JSON.stringify({ server: formatCommandLine([process.execPath, ...args]), lock }),
  ];
  const createSampler = (lock, measure) => async () =>
    measure(JSON.parse((await workspace.runNode(createArgs(lock))).stdout));
  const sumPhases = ({ load, ready, show }) => load + ready + show;
  const times = await measureCandidates(
    {
      pinned: createSampler(undefined, ({ ready }) => ready),
      discovering: createSampler(false, ({ ready }) => ready),
      pinnedTotal: createSampler(undefined, sumPhases),
      discoveringTotal: createSampler(false, sumPhases),
      ...(minSpeedup && { load: createSampler(undefined, ({ load }) => load) }),
    },
    { rounds: 5 },
  );
  const referenceName = "one that discovers its tools";
  if (times.load) reportResult("import of mcpin/tutti, which is not counted in `ready`", times.load);
  const peakMb = await measurePeakMemory(workspace, createArgs(undefined));
  reportResult(`pinned voice ready, ${label}`, times.pinned, {
    referenceName,
    reference: times.discovering,
    minSpeedup,
    isPeer: true,
    peakMb,
  });
  reportResult("the same with import and serialization", times.pinnedTotal, {
    referenceName,
    reference: times.discoveringTotal,
    isPeer: true,
  });
}

async function timeCalls(label, entry, server) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ ...entry, stderr: "ignore" }));
  const library = await connect(entry, { lock: false });
  const voice = new McpVoice({ server, lock: false });
  registerCleanup(() => Promise.all([client.close(), library.close(), voice.teardown()]));
  await voice.setup({ ...RUN_CONTEXT });
  const echo = voice.tools.find(({ name }) => name === "echo");
  const args = { message: "hello" };

  const { bare, ...subject } = await measureSmallCalls({
    bare: () => client.callTool({ name: "echo", arguments: args }),
    voice: () => echo.execute(echo.parameters.parse(args), RUN_CONTEXT),
    library: () => library.call("echo", args),
  });
  for (const [name, time] of Object.entries(subject))
    reportResult(`call through the ${name}, ${label}`, time, {
      referenceName: "the bare client",
      reference: bare,
      maxRatio: 1.2,
    });
}
