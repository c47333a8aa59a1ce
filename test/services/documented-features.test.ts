// Runs the examples of the policy, package lock, observability, serve and clients pages.
import { symlinkSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { createInstallScript, publishLibrary, publishServer, startNpmRegistry } from "../packages/registry.ts";
import { createExampleProject, listExamples, parseTranscript, splitLines } from "../support/documented.ts";
import { getInstalledPath } from "../support/project.ts";
import { createScriptedServer, createToolDefinition, getOfficialServerCommand } from "../support/servers.ts";

const options = { timeout: 240_000 };
const TEXT = { type: "string" };

/** A project that pins a scripted server as `github`. */
async function createPinnedProject() {
  const example = createExampleProject();
  const tools = [createToolDefinition("get_issue"), createToolDefinition("search", { query: TEXT })];
  const { command } = createScriptedServer(example.project, { tools });
  await example.project.runExpectingSuccess(["add", "--name", "github", "--lock-only", "--", ...command]);
  return example;
}

test("policy.md", options, async () => {
  const [overview, , confinement, script] = listExamples("policy.md", "jsonc text json sh");
  const { project, runShell } = createExampleProject();
  const createIssue = createToolDefinition("create_issue", { owner: TEXT, repo: TEXT, title: TEXT, assignees: {} });
  const config = parse(overview);
  config.mcpServers.github.url = (await createScriptedServer(project, { tools: [createIssue] }).listen()).url;
  project.write("mcpin.json", config);
  await runShell("mcpin add github -y --lock-only");
  const signature = await runShell("mcpin describe github gh_open_ticket");
  expect(signature).toContain("title");
  expect(signature).not.toMatch(/owner|repo|assignees/);

  const [command, ...args] = getOfficialServerCommand("filesystem", ".");
  project.write("mcpin.json", { mcpServers: { fs: { ...JSON.parse(confinement).mcpServers.fs, command, args } } });
  project.write("drafts/.keep", "");
  for (const line of splitLines(script)) await runShell(line, Number(/exit (\d+)/.exec(line)?.[1] ?? 0));
  expect(project.snapshot("drafts")).toEqual({ "drafts/.keep": "", "drafts/plan.md": "plan" });
});

test("packages.md", options, async () => {
  const [addScript, transcript, dockerfile] = listExamples("packages.md", "sh console dockerfile");
  const { project, runShell } = createExampleProject();
  const registry = await startNpmRegistry(project);
  publishLibrary(registry, "1.0.0");
  publishServer(registry, "1.0.0");
  const script = addScript.replace("--name fs", "--name notes").replace(/@modelcontextprotocol\S+/, "notes-server");
  expect(await runShell(`git init -q\n${script}git ls-files`)).toContain("mcps/notes/package/package-lock.json");

  registry.publish({ name: "notes-extra", version: "1.0.0" });
  const installScript = createInstallScript(project.path("../scripts.log"));
  publishLibrary(registry, "1.1.0", { dependencies: { "notes-extra": "*" }, ...installScript });
  publishServer(registry, "1.0.1");
  const [{ command, output }] = parseTranscript(transcript);
  expect(splitLines(await runShell(command, 6))).toEqual(expect.arrayContaining(output));

  await runShell(dockerfile.replace("ENV", "export").replace("RUN ", "").replace("/opt", project.root));
  expect(Object.keys(project.snapshot("mcp-packages")).join()).toContain("node_modules/notes-server/package.json");
});

test("observability.md", options, async () => {
  const [auditScript, record, listener, tracing, serveScript, metaCall] = listExamples(
    "observability.md",
    "sh json ts ts sh ts",
  );
  const { project, runShell, startServing } = await createPinnedProject();
  await runShell("mcpin call github get_issue");
  const [textLine, jsonLine] = splitLines(await runShell(auditScript));
  expect(textLine).toContain("github get_issue");
  expect(JSON.parse(jsonLine)).toEqual({
    ...JSON.parse(record),
    time: expect.any(String),
    durationMs: expect.any(Number),
  });

  for (const scope of ["@ai-sdk", "@opentelemetry"])
    symlinkSync(getInstalledPath(scope), project.path(`node_modules/${scope}`));
  project.write("tracing.mjs", tracing);
  project.write(
    "main.ts",
    `import { connect } from "mcpin";\n${listener}await using server = await connect("github");\n${metaCall}`,
  );
  const printed = await runShell("node --import ./tracing.mjs main.ts");
  expect(printed).toContain('"entryPoint":"library"');
  expect(printed).toContain("tools/call search");

  project.env.MCPIN_SERVE_TOKEN = "token-of-the-example";
  const { urls, output } = await startServing(serveScript);
  const headers = { Authorization: `Bearer ${project.env.MCPIN_SERVE_TOKEN}` };
  project.write("client.json", { mcpServers: { served: { url: urls[0], headers } } });
  await runShell("mcpin -c client.json call served get_issue");
  await expect.poll(() => output.stdout, { timeout: 10_000 }).toContain("tools/call get_issue");
});

// serve-replicas.test.ts runs the nginx block.
test("serve.md", options, async () => {
  const [overview, , httpScript, replicaScript] = listExamples("serve.md", "sh json sh sh nginx");
  const { project, runShell, startServing } = await createPinnedProject();
  const lines = splitLines(overview);
  // Each line is in a script, because an entry that runs `mcpin serve` declares no server.
  const entries = lines
    .slice(0, -1)
    .map((line, index) => [`served${index}`, { command: "sh", args: [project.write(`served${index}.sh`, line)] }]);
  project.write("client.json", { mcpServers: Object.fromEntries(entries) });
  const listed = [];
  for (const [name] of entries) {
    const text = await runShell(`mcpin -c client.json --no-daemon list ${name}`);
    listed.push(text.match(/^\S+/gm).sort().join(" "));
  }
  expect(listed).toEqual(["get_issue search", "get_issue search", "call describe search"]);

  const urls = [...(await startServing(httpScript)).urls];
  project.env.MCPIN_SERVE_TOKEN = "token-of-the-example";
  urls.push(...(await startServing(lines.at(-1))).urls, ...(await startServing(replicaScript, 3)).urls);
  for (const url of urls) {
    expect((await fetch(new URL("/health", url))).status).toBe(200);
    expect((await fetch(url, { method: "POST" })).status).toBe(401);
  }
});

test("clients.md", options, async () => {
  const [script, before, after] = listExamples("clients.md", "sh json json");
  const { project, runShell } = createExampleProject();
  const { entry } = createScriptedServer(project, { tools: [createToolDefinition("search")] });
  project.write(".mcp.json", { mcpServers: { docs: { ...JSON.parse(before), ...entry } } });
  project.env.REGION = "eu";
  const original = project.read(".mcp.json");
  const [preview, connect, disconnect] = splitLines(script).filter((line) => line.startsWith("npx"));
  await runShell(preview);
  expect(project.read(".mcp.json")).toBe(original);
  await runShell(connect.replace("--connect", "--connect -y"));
  expect(project.readJson(".mcp.json").mcpServers.docs).toEqual(JSON.parse(after));
  await runShell(disconnect);
  expect(project.read(".mcp.json")).toBe(original);
});
