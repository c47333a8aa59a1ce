// Needs Chromium (on PATH, or in CHROMIUM) and util-linux's `script`, which provides a real terminal.
import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProjectWithMcpin } from "../support/package.ts";
import { startProcess } from "../support/processes.ts";
import { createProject, repository } from "../support/project.ts";
import { expireTokens, startRemoteServer } from "../support/remote-server.ts";
import { getServerFilePath } from "../support/servers.ts";

const TIMEOUT_MS = 30_000;

function startOnTerminal(project, args, env = {}) {
  const line = [process.execPath, join(repository, "dist/bin/mcpin.cjs"), ...args]
    .map((argument) => `'${argument}'`)
    .join(" ");
  return startProcess("script", ["-qec", line, "/dev/null"], {
    cwd: project.root,
    env: { ...project.env, ...env },
    input: null,
  });
}

async function openPage() {
  const candidatePaths = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? candidatePaths.find(existsSync),
    args: [
      ...["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--no-proxy-server"],
      ...["--disable-background-networking", "--disable-component-update"],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  onTestFinished(() => browser.close());
  return browser.newPage();
}

test("add logs in through a browser, and the tools, the shell and the voice survive a real expiry", {
  timeout: 180_000,
}, async () => {
  const project = createProjectWithMcpin();
  const [remote, page] = await Promise.all([startRemoteServer(project), openPage()]);
  const BROWSER = project.write("browser", `#!/bin/sh\necho "$1" > opened.draft && mv opened.draft opened`);
  chmodSync(BROWSER, 0o700);
  const add = startOnTerminal(project, ["add", "--name", "s", "-y", remote.url], { BROWSER });
  await page.goto(await vi.waitFor(() => project.read("opened"), TIMEOUT_MS));
  await page.fill("input", "ada");
  await page.click("button");
  await page.getByText("You can close this page").waitFor();
  expect(await add.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/Logged in to "s".*Pinned/s) });

  const generated = project.compile('import { echoTool } from "./mcps/s/index"; await echoTool.execute({});');
  const voice = project.write(
    "voice.mjs",
    `import { McpVoice } from "mcpin/tutti";
    const voice = new McpVoice({ server: "${remote.url}" });
    await voice.setup({});
    const { is_error, content } = await voice.tools.find(({ name }) => name === "echo").execute({}, {});
    if (is_error) throw new Error(content);`,
  );
  const runNode = async (script, env = {}) => {
    const { code, stderr } = await project.startNode([script], { env }).done;
    expect(code, stderr).toBe(0);
  };
  const entryPoints = [
    async () => runNode(generated, { MCP_S_OAUTH_TOKEN: (await project.runExpectingSuccess(["token", "s"])).stdout }),
    () => project.runExpectingSuccess(["call", "s", "echo"]),
    () => project.runExpectingSuccess(["call", "s", "echo", "--no-daemon"]),
    () => runNode(voice),
  ];
  for (const call of entryPoints) await call();

  // One refresh returns a token with a lifetime of two seconds, which then expires in real time.
  remote.lifetimeSeconds = 2;
  expireTokens(project, remote);
  const headers = { authorization: `Bearer ${(await project.runExpectingSuccess(["token", "s"])).stdout.trim()}` };
  Object.assign(remote, { lifetimeSeconds: 3600, tokenDelayMs: 1000, grants: [] });
  await vi.waitFor(
    async () => expect((await fetch(remote.url, { method: "DELETE", headers })).status).toBe(401),
    TIMEOUT_MS,
  );
  await Promise.all([...entryPoints, ...entryPoints, ...entryPoints].map((call) => call()));
  expect(remote.grants).toEqual(["refresh_token"]);
  expect(remote.calls.map(({ user }) => user)).toEqual(Array(16).fill("ada"));
});

test.each(["legacy", "modern"])(
  "a %s server's elicitation is completed on the terminal, through the daemon",
  async (era) => {
    const project = createProject();
    project.write("mcpin.json", {
      mcpServers: { s: { command: process.execPath, args: [getServerFilePath("eliciting.mjs"), era] } },
    });
    const elicitation = {
      message: "Who is it for?",
      requestedSchema: { type: "object", properties: { name: { type: "string" } } },
    };
    const { child, output, done } = startOnTerminal(project, [
      "call",
      "s",
      "ask",
      JSON.stringify({ question: elicitation }),
    ]);
    for (const [prompt, line] of [
      ["[y/N]", "y"],
      ["name (text, optional):", "Ada"],
    ]) {
      await vi.waitFor(() => expect(output.stdout).toContain(prompt), TIMEOUT_MS);
      child.stdin.write(`${line}\n`);
    }
    expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('"content":{"name":"Ada"}') });
    expect((await project.runExpectingSuccess(["status"])).stdout).toContain(project.root);
  },
);
