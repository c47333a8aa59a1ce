// One adapter for each entry point. A new entry point adds one, and every scenario of entry-points.test.ts applies to it.
import { onTestFinished, vi } from "vitest";
import { connectStdio } from "../serve/support.ts";
import { runAgent } from "../support/agent.ts";
import { createProjectWithMcpin, loadEntry } from "../support/package.ts";
import { createScriptedServer } from "../support/servers.ts";
import { createVoice, exactSchemas, formatCommandLine, startRun } from "../support/tutti.ts";

const mcpin = loadEntry("mcpin");
const ERROR_CODES = { 1: "tool_error", 2: "usage", 6: "drift", 7: "denied" };

/** A project with the server "notes". `policy` goes into its entry and `settings` to the top level of mcpin.json. */
export async function createFixture(
  { tools, policy = {}, settings, env = {}, addFlags, upstreamTools }: any,
  createServer: any = createScriptedServer,
) {
  const project = createProjectWithMcpin();
  // Vendored code and the voice run in the test's process.
  for (const [name, value] of Object.entries<string>(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  Object.assign(project.env, env);
  const server = createServer(project, { tools });
  project.write("mcpin.json", { ...settings, mcpServers: { notes: { ...server.entry, ...policy } } });
  if (addFlags) await project.runExpectingSuccess(["add", "notes", "-y", ...addFlags]);
  const isVendored = project.exists("mcps/notes/index.ts");
  // Both runtime modes are compiled now, because `update` would also accept the upstream changes.
  const vendoredModules: Record<string, any> = {};
  if (isVendored) {
    vendoredModules.copy = await project.load("mcps/notes");
    await project.runExpectingSuccess(["update", "notes", "--runtime", "package", "-y"]);
    vendoredModules.package = await project.load("mcps/notes");
  }
  if (upstreamTools) server.rewrite({ tools: upstreamTools });
  // A pinned server's policy must reach the voice through the lock.
  return { project, server, vendoredModules, voiceOptions: addFlags ? {} : policy };
}

async function openVendoredTools({ mcpNotesTools: tools }) {
  return {
    names: Object.keys(tools),
    describeTool: async (name) => (await runAgent(tools)).shown[name],
    async call(tool, args) {
      const [output] = (await runAgent(tools, [[tool, args]])).outputs;
      // The AI SDK ends the run at an approval request, without an output.
      if (!output) return { text: "", isError: true, isDenied: true };
      return { text: output.value, isError: output.type === "error-text" };
    },
  };
}

/**
 * Each adapter returns the `names` that it exposes, `describeTool`, which gives `{ description, inputSchema }`, and
 * `call`, which gives `{ text, isError }`, with `code` if the entry point has one and else `isDenied`. None approves a call.
 */
export const ENTRY_POINTS = {
  "vendored (copy)": ({ vendoredModules }) => openVendoredTools(vendoredModules.copy),
  "vendored (package)": ({ vendoredModules }) => openVendoredTools(vendoredModules.package),
  async cli({ project }) {
    const { stdout } = await project.runExpectingSuccess(["list", "notes", "--json"]);
    return {
      names: JSON.parse(stdout).map(({ tool }) => tool),
      describeTool: async (name) =>
        JSON.parse((await project.runExpectingSuccess(["describe", "notes", name, "--json"])).stdout),
      async call(tool, args) {
        const { code, stdout, stderr } = await project.mcpin(["call", "notes", tool, JSON.stringify(args)]);
        return { text: stdout + stderr, isError: code !== 0, code: ERROR_CODES[code] };
      },
    };
  },
  async library({ project }) {
    const server = await mcpin.connect("notes", { cwd: project.root, env: project.env });
    onTestFinished(() => server.close());
    const { tools } = await server.list();
    return {
      names: tools.map(({ name }) => name),
      describeTool: (name) => tools.find((tool) => tool.name === name),
      call: (tool, args) =>
        server.call(tool, args).then(
          (result) => ({
            text: mcpin.resultToText(result),
            isError: result.isError === true,
            code: result.isError ? "tool_error" : undefined,
          }),
          ({ message, code }) => ({ text: message, isError: true, code }),
        ),
    };
  },
  async serve({ project }) {
    const client = await connectStdio(project, ["notes"]);
    const { tools } = await client.listTools();
    return {
      names: tools.map(({ name }) => name),
      describeTool: (name) => tools.find((tool) => tool.name === name),
      call: (tool, args) =>
        client.call(tool, args).then(
          (result) => ({
            text: mcpin.resultToText(result),
            isError: result.isError === true,
            code: result.isError ? (result._meta?.["mcpin/error"]?.code ?? "tool_error") : undefined,
          }),
          ({ message, data }) => ({ text: message, isError: true, code: data?.["mcpin/error"]?.code ?? "tool_error" }),
        ),
    };
  },
  async voice({ project, server, voiceOptions }) {
    const voice = createVoice({ server: formatCommandLine(server.command), cwd: project.root, ...voiceOptions });
    const run = await startRun([voice], { hook: exactSchemas(voice) });
    return {
      names: Object.keys(run.shown),
      describeTool: (name) => ({ ...run.shown[name], inputSchema: run.shown[name].input_schema }),
      async call(tool, args) {
        // Tutti asks before it runs a `destructive` tool.
        if (voice.tools.find(({ name }) => name === tool)?.destructive)
          return { text: "", isError: true, isDenied: true };
        const { content, is_error } = await run.call(tool, args);
        return { text: content, isError: is_error };
      },
    };
  },
};
