import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { createProjectWithMcpin } from "../support/package.ts";
import { createProject } from "../support/project.ts";
import { createScriptedServer } from "../support/servers.ts";

const SECRET = "ghp_0123456789abcdefABCDEF";
const PROJECT_LAUNCHER = ["-e", "require('mcpin/cli')", "mcpin", "serve"];
const listStatuses = ({ stdout }) =>
  JSON.parse(stdout).entries.map(({ name, status, error }) => `${name}: ${error?.code ?? status}`);

/** Starts an entry as a client does, and returns the upstream process's directory and environment. */
async function callThroughEntry(project, { command, args, env }, cwd, name = "whoami") {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: { ...project.env, ...env } }));
  try {
    return JSON.parse((await client.callTool({ name, arguments: {} })).content[0].text);
  } finally {
    await client.close();
  }
}

test("a project's entries are pinned, served, left alone by a second import, and restored", async () => {
  const project = createProjectWithMcpin();
  const [first, second] = ["first", "second"].map((name) => createScriptedServer(project, {}, name));
  const env = { API_KEY: SECRET, REGION: "${REGION:-eu}" };
  project.write(".mcp.json", { mcpServers: { s: { type: "stdio", ...first.entry, env } } });
  project.write(".gemini/settings.json", {
    mcpServers: { alias: { ...first.entry, env: { ...env, API_KEY: "other" }, trust: true, timeout: 300_000 } },
  });
  const editorEntry = { ...second.entry, env: { KEY: "${input:key}", USER_NAME: "${env:NAME}" } };
  project.write("linked.json", `\uFEFF{\r\n  // Mine\r\n  "servers": { "s": ${JSON.stringify(editorEntry)}, },\r\n}`);
  chmodSync(project.path("linked.json"), 0o640);
  mkdirSync(project.path(".vscode"));
  symlinkSync("../linked.json", project.path(".vscode/mcp.json"));
  const readFiles = () => [".mcp.json", ".gemini/settings.json", "linked.json"].map(project.read);
  const originals = readFiles();
  const options = { env: { MCP_INPUT_KEY: "typed", NAME: "someone" } };

  const preview = await project.runExpectingSuccess(["import", "--connect", "--dry-run"]);
  expect(preview.stdout).toContain('from "s" of Claude Code, "alias" of Gemini CLI');
  expect(preview.stdout).toContain("passes MCP_S_API_KEY, REGION");
  expect(preview.stdout).not.toContain(SECRET);
  expect(await project.mcpin(["import"])).toMatchObject({ code: 2, stderr: expect.stringContaining("Add -y") });
  expect([first.events("start"), project.exists("mcpin.json"), readFiles()]).toEqual([[], false, originals]);

  await project.runExpectingSuccess(["import", "--connect", "-y"], options);
  const pins = project.readJson("mcpin.json").mcpServers;
  expect(Object.keys(pins)).toEqual(["s", "s-vscode"]);
  expect(pins.s).toMatchObject({ timeoutSeconds: 300, vendor: { lockOnly: true } });
  expect(JSON.stringify([pins, project.snapshot()])).not.toContain(SECRET);
  expect(project.readJson(".gemini/settings.json").mcpServers.alias).toEqual({
    command: "node",
    args: [...PROJECT_LAUNCHER, "s"],
    env: { MCP_S_API_KEY: "other", REGION: "${REGION:-eu}" },
    trust: true,
    timeout: 300_000,
  });
  expect(project.read("linked.json")).toContain('"MCP_INPUT_KEY": "${input:key}", "NAME": "${env:NAME}"');
  expect(project.read("linked.json")).toContain('"${workspaceFolder}/node_modules/mcpin/dist/bin/mcpin.cjs", "serve"');
  expect(lstatSync(project.path(".vscode/mcp.json")).isSymbolicLink()).toBe(true);
  const backups = join(project.env.MCPIN_HOME, "backups");
  if (process.platform !== "win32") {
    expect(statSync(project.path("linked.json")).mode & 0o777).toBe(0o640);
    const modes = readdirSync(backups, { recursive: true }).map((file) => statSync(join(backups, file)).mode & 0o077);
    expect(modes).toEqual(Array(9).fill(0));
  }

  const entry = project.readJson(".mcp.json").mcpServers.s;
  const upstream = await callThroughEntry(
    project,
    { ...entry, env: { ...entry.env, REGION: "us" } },
    project.path("servers"),
  );
  expect(upstream).toMatchObject({ cwd: project.root, env: { API_KEY: SECRET, REGION: "us" } });

  const connected = [readFiles(), project.read("mcpin.json"), project.snapshot()];
  const repeated = await project.runExpectingSuccess(["import", "--connect", "--json"]);
  expect(listStatuses(repeated)).toEqual(["s: unchanged", "s: unchanged", "alias: unchanged"]);
  expect([readFiles(), project.read("mcpin.json"), project.snapshot()]).toEqual(connected);

  await project.runExpectingSuccess(["disconnect"]);
  expect(readFiles()).toEqual(originals);
});

test("a user's servers are pinned in MCPIN_HOME, and start where the client starts them", async () => {
  const project = createProject();
  const [user, local] = ["user", "local"].map((name) => createScriptedServer(project, {}, name));
  const file = "../home/.claude.json";
  const projects = {
    [project.root]: { mcpServers: { s: local.entry } },
    [project.home]: { mcpServers: { elsewhere: local.entry } },
  };
  project.write(file, { numStartups: 1, mcpServers: { s: { ...user.entry, env: { API_KEY: SECRET } } }, projects });
  const original = project.read(file);

  await project.runExpectingSuccess(["import", "--connect", "-y"]);
  expect(project.exists("mcpin.json")).toBe(false);
  expect(project.read("../home/.mcpin/mcpin.json")).not.toContain(SECRET);
  const config = project.readJson(file);
  const serveArgs = [expect.stringMatching(/mcpin\.cjs$/), "serve", "-c", join(project.env.MCPIN_HOME, "mcpin.json")];
  expect(config.mcpServers.s).toMatchObject({ command: process.execPath, args: [...serveArgs, "s"] });
  expect(config.projects[project.root].mcpServers.s.args).toEqual([...serveArgs, "s-claude-code"]);
  expect(config.projects[project.home]).toEqual(projects[project.home]);
  const upstream = await callThroughEntry(project, config.mcpServers.s, project.path("servers"));
  expect(upstream).toMatchObject({ cwd: project.path("servers"), env: { API_KEY: SECRET } });

  project.edit(file, '"numStartups": 1', '"numStartups": 2');
  project.edit(file, SECRET, "rotated");
  await project.runExpectingSuccess(["disconnect"]);
  const expected = original.replace('"numStartups": 1', '"numStartups": 2').replace(SECRET, "rotated");
  expect(project.readJson(file)).toEqual(JSON.parse(expected));
});

test("an entry that cannot be imported is reported and left alone, and the others are connected", async () => {
  const project = createProject();
  const { entry } = createScriptedServer(project);
  const protectedServer = await createScriptedServer(project, { requireHeaders: { "x-key": "1" } }, "remote").listen();
  // This server edits its own entry while it is being reviewed.
  const desktopFile = project.write("claude_desktop_config.json", {});
  const editScript = project.write("edit.cjs", `require("fs").writeFileSync(${JSON.stringify(desktopFile)}, "{}");`);
  project.write("claude_desktop_config.json", {
    mcpServers: { edited: { ...entry, args: ["--require", editScript, ...entry.args] } },
  });
  const skipped = {
    disabled: { ...entry, disabled: true },
    sandboxed: { ...entry, sandboxEnabled: true },
    helper: { url: protectedServer.url, headersHelper: "print-headers" },
    broken: { command: project.path("missing") },
    login: { url: protectedServer.url },
    unset: { ...entry, env: { KEY: "${env:UNSET}" } },
  };
  project.write("../home/.cursor/mcp.json", { mcpServers: { ...skipped, good: entry } });
  project.write(".mcp.json", { mcpServers: { uninstalled: entry } });
  project.write("opencode.json", "{");

  const files = ["opencode.json", ".mcp.json", "../home/.cursor/mcp.json", desktopFile];
  const result = await project.mcpin(["import", ...files, "--connect", "-y", "--json"]);
  expect(result.code).toBe(2);
  expect(result.stderr).toContain(`mcpin is not installed in ${project.root}`);
  expect(listStatuses(result)).toEqual([
    ...["undefined", "undefined", "disabled", "sandboxed", "helper"].map((name) => `${name}: usage`),
    ...["broken: unreachable", "login: sign_in_needed", "unset: usage", "good: connected", "edited: io_error"],
  ]);
  const { good, ...others } = project.readJson("../home/.cursor/mcp.json").mcpServers;
  expect([good.args.at(-1), others, project.read("claude_desktop_config.json")]).toEqual(["good", skipped, "{}"]);
});

test("--combine keeps a restricted entry apart, and a clone without the backup gets its entries back", async () => {
  const project = createProjectWithMcpin();
  const [a, b] = ["a", "b"].map((name) => createScriptedServer(project, {}, name).entry);
  const handwritten = { command: "mcpin", args: ["serve", "--search"] };
  const mcpServers = { a: { ...a, env: { KEY: "${KEY}" } }, b, narrow: { ...b, includeTools: ["echo"] }, handwritten };
  project.write(".mcp.json", { mcpServers });

  const result = await project.runExpectingSuccess(["import", "--connect", "--combine", "-y"], { env: { KEY: "1" } });
  expect(result.stdout).toContain("permission rules");
  const connected = project.readJson(".mcp.json").mcpServers;
  expect(connected).toEqual({
    mcpin: { command: "node", args: [...PROJECT_LAUNCHER, "a", "b"], env: { KEY: "${KEY}" } },
    narrow: { command: "node", args: [...PROJECT_LAUNCHER, "narrow"], includeTools: ["echo"] },
    handwritten,
  });
  expect(project.readJson("mcpin.json").mcpServers.narrow.includeTools).toEqual(["echo"]);
  const upstream = await callThroughEntry(
    project,
    { ...connected.mcpin, env: { KEY: "2" } },
    project.root,
    "a__whoami",
  );
  expect(upstream.env.KEY).toBe("2");

  rmSync(join(project.env.MCPIN_HOME, "backups"), { recursive: true });
  const orphan = { command: "node", args: [...PROJECT_LAUNCHER, "removed"] };
  project.write(".mcp.json", { mcpServers: { ...connected, orphan } });
  const restored = await project.mcpin(["disconnect", "--json"]);
  expect(restored).toMatchObject({ code: 2, stderr: expect.stringContaining("from version control") });
  expect(listStatuses(restored)).toEqual(["narrow: rebuilt", "handwritten: kept", "mcpin: rebuilt", "orphan: usage"]);
  expect(project.readJson(".mcp.json").mcpServers).toEqual({ ...mcpServers, orphan });
});
