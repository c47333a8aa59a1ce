import { delimiter } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { createAgentSource, createModelSource, parseToolOutputs } from "./support/model.ts";
import { createProject, expectRuntimeMode, RUNTIME_MODES, tarballPath } from "./support/project.ts";
import { ECHO_OUTPUT, startScriptedServer, startSseServer } from "./support/servers.ts";

const FILESYSTEM_SERVER = "@modelcontextprotocol/server-filesystem";
const TOOL_CALLS = { read_text_file: { path: "hello.txt" }, echo: { id: 1 }, "get-sum": { a: 1, b: 2 } };

let toolchain;
let serverUrl;
let sseUrl;

beforeAll(async () => {
  serverUrl = await startScriptedServer();
  sseUrl = await startSseServer();
  toolchain = createProject("toolchain");
  toolchain.writeFile("package.json", { private: true });
  await toolchain.run("npm install bun deno pnpm");
});

/** A project with bun, deno and pnpm on its `PATH`. All such projects share a home directory, and so pnpm's store. */
function createToolchainProject(name) {
  const project = createProject(name);
  project.env.PATH = [toolchain.resolvePath("node_modules/.bin"), project.env.PATH].join(delimiter);
  project.env.HOME = toolchain.env.HOME;
  return project;
}

async function vendorAgent(project, packageRunner) {
  project.writeFile("hello.txt", "hello from a file");
  project.writeFile("model.ts", createModelSource(TOOL_CALLS));
  project.writeFile("agent.ts", createAgentSource(["fs", "remote", "sse"], ".ts"));
  return project.addServers(
    `${packageRunner} mcpin add --name fs -- npx ${FILESYSTEM_SERVER} .`,
    `${packageRunner} mcpin add --name remote ${serverUrl}`,
    `${packageRunner} mcpin add --name sse --tools get-sum ${sseUrl}`,
  );
}

/** The script does not close its connections, so this also checks that they do not keep it running. */
async function expectAgentSuccess(project, command) {
  const { stdout, stderr } = await project.run(command);
  expect(parseToolOutputs(stdout)).toEqual({
    read_text_file: "hello from a file",
    echo: ECHO_OUTPUT,
    "get-sum": "The sum of 1 and 2 is 3.",
  });
  expect(stderr).toBe("");
}

describe.each(RUNTIME_MODES)("stdio, Streamable HTTP and SSE tools with the %s runtime", (mode) => {
  const saveFlag = mode === "copy" ? "-D" : "";

  describe("in an npm project", { timeout: 60_000 }, () => {
    let project;

    beforeAll(async () => {
      project = createToolchainProject("runtimes");
      project.writeFile("package.json", { private: true, type: "module" });
      await project.run(`npm install ${saveFlag} ${tarballPath} ${FILESYSTEM_SERVER}`);
      await vendorAgent(project, "npx");
      expectRuntimeMode(project, mode);
    });

    test("work under Bun", () => expectAgentSuccess(project, "bun --no-install agent.ts"));

    test("work under Deno", () => expectAgentSuccess(project, "deno run --allow-all agent.ts"));
  });

  test("work in a pnpm workspace", async () => {
    const workspace = createToolchainProject("pnpm");
    workspace.writeFile("package.json", { private: true });
    workspace.writeFile("pnpm-workspace.yaml", "packages: [apps/*]\nupdateNotifier: false\n");
    const application = workspace.openDirectory("apps/agent");
    application.writeFile("package.json", { name: "agent", private: true, type: "module" });
    await application.run(`pnpm add ${saveFlag} ${tarballPath} ${FILESYSTEM_SERVER}`);
    const installLines = await vendorAgent(application, "pnpm exec");
    expect(new Set(installLines.map((line) => line.split(" ")[0]))).toEqual(new Set(["pnpm"]));
    expectRuntimeMode(application, mode);
    await expectAgentSuccess(workspace, "node apps/agent/agent.ts");
  });
});
