import { describe, expect, test } from "vitest";
import { getServerFilePath } from "../support/servers.ts";
import { createShellProject } from "../support/shell-project.ts";

const createEntry = (...args) => ({
  command: process.execPath,
  args: [getServerFilePath("stdio-faults.mjs"), ...args],
});

describe("a server that rejects initialize", () => {
  test.each([-32602, -32600, 1])("with code %i connects through server/discover", async (code) => {
    const { project, call } = createShellProject({}, createEntry(`code=${code}`));
    expect(await call(["log"])).toEqual({ code: 0, stdout: "done", stderr: "" });
    await project.runExpectingSuccess(["add", "s", "-y"]);
    const { mcpSTools } = await project.load("mcps/s");
    expect((await mcpSTools.log.execute({})).content[0].text).toBe("done");
  });

  test.each(["reject", "exit"])("is reported with that error if server/discover also fails (%s)", async (mode) => {
    const { call } = createShellProject({}, createEntry("code=-32603", mode));
    expect(await call(["log", "--no-daemon"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("Handshake rejected"),
    });
  });
});

describe("a call completes after 50,000 log lines", () => {
  const lineCount = 50_000;

  test("in the daemon, which redacts and logs them", async () => {
    const { project, call } = createShellProject({}, { ...createEntry(), env: { TOKEN: "${TOKEN}" } });
    project.env.TOKEN = "secret-token-value";
    for (const input of [
      { line: '{"level":"info","message":"request handled"}' },
      { line: 'DEBUG received {"jsonrpc":"2.0","method":"ping"} in 3 ms' },
      { line: "INFO request handled", descriptor: 2 },
      { line: "[INFO] using secret-token-value" },
    ]) {
      expect(await call(["log", JSON.stringify({ ...input, lineCount })])).toMatchObject({ code: 0, stdout: "done" });
    }
    const { stdout } = await project.runExpectingSuccess(["logs", "s"]);
    expect([stdout.endsWith("[INFO] using ${TOKEN}\n"), stdout.includes("secret-token")]).toEqual([true, false]);
  });

  test("in vendored code", async () => {
    const { project } = createShellProject({}, createEntry());
    await project.runExpectingSuccess(["add", "s", "-y"]);
    const { stdout, stderr } = await project.run(`import { mcpSTools } from "./mcps/s/index";
      const { content } = await mcpSTools.log.execute({ line: "INFO request handled", lineCount: ${lineCount} });
      console.log(content[0].text);`);
    expect(stdout, stderr).toBe("done\n");
  });
});

test("a server inherits display, container and registry settings, but no credentials", async () => {
  const { project, call } = createShellProject();
  const inherited = {
    DISPLAY: ":7",
    WAYLAND_DISPLAY: "wayland-7",
    DOCKER_HOST: "ssh://builder@docker.example",
    npm_config_registry: "https://registry.example/",
    "npm_config_@acme:registry": "https://registry.example/@acme/",
    NODE_USE_SYSTEM_CA: "1",
  };
  const excluded = {
    SSH_AUTH_SOCK: project.path("agent.sock"),
    DOCKER_AUTH_CONFIG: "{}",
    NPM_TOKEN: "token",
    npm_config__auth: "token",
    "npm_config_//registry.example/:_authToken": "token",
    UV_INDEX_ACME_PASSWORD: "password",
    npm_config_user_agent: "npm/11",
    npm_config_local_prefix: project.root,
  };
  const env = { ...inherited, ...excluded, UV_INDEX: "a=https://ada:p@ss@a.example/simple https://token@b.example" };
  await project.runExpectingSuccess(["add", "s", "--tools", "whoami", "-y"]);
  const script = `import { mcpSTools } from "./mcps/s/index";
    console.log((await mcpSTools.whoami.execute({})).content[0].text);`;
  for (const { stdout } of await Promise.all([call(["whoami"], { env }), project.run(script, { env })])) {
    const serverEnv = JSON.parse(stdout).env;
    expect(serverEnv).toMatchObject({ ...inherited, UV_INDEX: "a=https://a.example/simple https://b.example" });
    expect(Object.keys(excluded).filter((name) => name in serverEnv)).toEqual([]);
  }
});
