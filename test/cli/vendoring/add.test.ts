import { build } from "esbuild";
import { expect, test } from "vitest";
import { createProject } from "../../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../../support/servers.ts";

const readOnly = { annotations: { readOnlyHint: true } };
const TOOLS = [
  createToolDefinition("get-user", {}, readOnly),
  createToolDefinition("get_team", {}, readOnly),
  createToolDefinition("delete_user"),
  createToolDefinition("list", {}, readOnly),
];
const listPinnedNames = (project, directory) =>
  project.readJson(`${directory}/tools.lock.json`).tools.map(({ definition }) => definition.name);

function setUp(options = {}, script = { tools: TOOLS } as object) {
  const project = createProject(options);
  const server = createScriptedServer(project, script);
  const add = (...flags) => project.mcpin(["add", "--name", "s", ...flags, "--", ...server.command]);
  return { project, server, add };
}

test("--tools, --exclude and --read-only choose tools, and the rest are declined", async () => {
  const { project, add } = setUp();
  project.write("pnpm-lock.yaml", "");
  const { stdout } = await add("--tools", "get*,*_user", "--exclude", "get_team", "--read-only", "--out", "src/tools");
  expect(listPinnedNames(project, "src/tools/s")).toEqual(["get-user"]);
  expect(project.readJson("src/tools/s/tools.lock.json").declined).toEqual(["delete_user", "get_team", "list"]);
  expect(stdout).toMatch(
    /1 of 4 tools.*\d+ tokens.*pnpm add "ai@\^7.*cross-spawn@\^8.*import \{ mcpSTools \} from "\.\/src\/tools\/s\/index\.js"/s,
  );
});

test("invalid usage is exit 2, an unreachable server is exit 3, and neither they nor --dry-run write anything", async () => {
  const { project, add } = setUp();
  const failures = [
    [add("--tools", "delete_usr"), 2, 'Did you mean "delete_user"'],
    [add("--tools", "delete_user", "--read-only"), 2, "exclude all"],
    [add("-H", "A: b"), 2, "for a URL"],
    [add("--env", "novalue"), 2, "--env NAME=value"],
    [project.mcpin(["add", "--name", "../up", "--", "node"]), 2, "cannot be a server's name"],
    [project.mcpin(["add", "nothing-like-it"]), 2, "not a URL, a file or a configured server"],
    [project.mcpin(["add", "http://127.0.0.1:9/s/Zx81kPq27LmNv64TbY90wE/mcp"]), 2, "--name"],
    [project.mcpin(["add", "--", "no-such-command"]), 3, 'the command "no-such-command" was not found'],
  ] as const;
  for (const [running, code, message] of failures)
    expect(await running).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
  expect(await add("--dry-run")).toMatchObject({ code: 0, stdout: expect.stringContaining("mcps/s/get-user.ts") });
  expect([project.exists("mcps"), project.exists("mcpin.json")]).toEqual([false, false]);
});

test("adding again changes nothing, keeps an edit, and with -y adds no new tool", async () => {
  const { project, server, add } = setUp();
  await add();
  project.edit("mcps/s/list.ts", "The list tool", "My words");
  const before = project.snapshot();
  expect(await add("-y", "--read-only", "--exclude", "list")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("mcpin remove s delete_user list"),
  });
  expect(project.snapshot()).toEqual(before);
  server.rewrite({ tools: [...TOOLS, createToolDefinition("drop_all")] });
  await add("-y");
  expect(listPinnedNames(project, "mcps/s")).not.toContain("drop_all");
  expect(project.read("mcps/s/list.ts")).toContain("My words");
});

test("a directory with another server, or with files and no lock, is not changed", async () => {
  const { project, add } = setUp();
  project.write("mcps/s/mine.ts", "// mine");
  expect(await add()).toMatchObject({ code: 2, stderr: expect.stringContaining("contains files but no lock") });
  expect(project.snapshot()).toEqual({ "mcps/s/mine.ts": "// mine" });

  const addAsT = (name) =>
    project.mcpin(["add", "--name", "t", "--", ...createScriptedServer(project, { tools: TOOLS }, name).command]);
  await addAsT("first");
  const before = project.snapshot();
  expect(await addAsT("second")).toMatchObject({ code: 2, stderr: expect.stringContaining("another server") });
  project.write("mcpin.json", {});
  expect(await addAsT("second")).toMatchObject({ code: 2, stderr: expect.stringContaining("another server") });
  expect(project.snapshot()).toEqual(before);
});

test("a configured server is vendored in place, and mcpin.json keeps its comments", async () => {
  const { project, server } = setUp();
  project.write(
    "mcpin.json",
    `{\n\t// ours\n\t"mcpServers": { "crm": ${JSON.stringify({ ...server.entry, env: { KEY: "hunter2-secret" } })}, },\n}`,
  );
  await project.runExpectingSuccess(["add", "crm"]);
  expect(project.read("mcpin.json")).toMatch(/\/\/ ours.*"folder": "crm"/s);
  expect(project.read("mcps/crm/client.ts")).toContain('KEY: env("MCP_CRM_KEY")');
  expect(JSON.stringify(project.snapshot())).not.toContain("hunter2");
});

test("a configured server's own filters apply when it is vendored", async () => {
  const { project, server } = setUp();
  project.write(".mcp.json", { mcpServers: { crm: { ...server.entry, excludeTools: ["delete_*"] } } });
  await project.runExpectingSuccess(["add", "crm"]);
  expect(listPinnedNames(project, "mcps/crm")).toEqual(["get-user", "get_team", "list"]);
});

test("the generated client calls the URL's path, port and query, with its credentials from variables", async () => {
  const { project, server } = setUp({}, { requireHeaders: { authorization: "Bearer top-secret" } });
  const { origin } = await server.listen();
  const added = await project.runExpectingSuccess([
    "add",
    `${origin}/v1/mcp?team=blue&api_key=hush-hush`,
    "-H",
    "Authorization: Bearer top-secret",
    "-H",
    "X-Org: ${ORG:-acme}",
  ]);
  expect(JSON.stringify([project.snapshot(), project.read("mcpin.json"), added])).not.toMatch(/top-secret|hush-hush/);
  const env = { MCP_127_0_0_1_V1_MCP_AUTHORIZATION: "Bearer top-secret", MCP_127_0_0_1_V1_MCP_API_KEY: "other-key" };
  for (const name of Object.keys(env)) expect(added.stdout).toContain(name);
  expect(Object.keys(project.snapshot()).join()).not.toMatch(/stdio|process/);
  expect(await project.typecheck()).toBe("");

  const script =
    'import { countTool } from "./mcps/127.0.0.1/v1/mcp/index"; console.log((await countTool.execute({})).content[0].text);';
  expect(await project.run(script, { env })).toMatchObject({ code: 0, stdout: "1\n" });
  expect(server.events("http").findLast(({ method }) => method === "tools/call")).toMatchObject({
    url: "/v1/mcp?team=blue&api_key=other-key",
    headers: { "x-org": "acme" },
  });
  const rejected = await project.run(script, {
    env: { ...env, MCP_127_0_0_1_V1_MCP_AUTHORIZATION: "Bearer wrong-secret" },
  });
  expect(rejected.stderr).toContain("sign_in_needed");
  expect(rejected.stderr).not.toContain("wrong-secret");
});

test("an HTTP server's tools bundle for an edge runtime and run without eval; one tool does not include the others", async () => {
  const tools = [
    createToolDefinition("tag", { tags: { type: "array", uniqueItems: true } }),
    createToolDefinition(
      "other",
      { marker_of_other: { type: "string" } },
      { outputSchema: { properties: { marker_of_output: {} } } },
    ),
  ];
  const { project, server } = setUp({}, { tools });
  await project.runExpectingSuccess(["add", "--name", "s", (await server.listen()).url]);
  const contents = `import { tagTool } from "./mcps/s/index";
    const results = [[1, 2], [1, 1]].map(async (tags) => (await tagTool.inputSchema.validate({ tags })).success);
    console.log(await Promise.all(results), (await tagTool.execute({ tags: [1] })).content[0].text);`;
  const outfile = project.path("out/edge.mjs");
  await build({
    stdin: { contents, resolveDir: project.root },
    bundle: true,
    format: "esm",
    platform: "browser",
    conditions: ["workerd"],
    outfile,
  });
  expect(project.read("out/edge.mjs")).not.toMatch(/(?:from |import\(|require\()"node:|marker_of_/);
  const result = await project.startNode(["--disallow-code-generation-from-strings", outfile]).done;
  expect(result).toMatchObject({ code: 0, stdout: '[ true, false ] {"tool":"tag","arguments":{"tags":[1]}}\n' });
});

test.each([
  ["NodeNext", {}, "module", "./client.js"],
  ["a bundler", { module: "ESNext", moduleResolution: "bundler" }, "module", "./client"],
  ["Node's type stripping", { allowImportingTsExtensions: true, noEmit: true }, "module", "./client.ts"],
  ["CommonJS", { verbatimModuleSyntax: false }, "commonjs", "./client.js"],
])("imports work with %s", async (_name, compilerOptions, type, specifier) => {
  const { project, add } = setUp({ compilerOptions, manifest: { type } });
  await add();
  expect(project.read("mcps/s/index.ts")).toContain(`from "${specifier}";`);
  expect(await project.typecheck()).toBe("");
  if (!specifier.endsWith(".ts")) return;
  project.write(
    "main.ts",
    'import { listTool } from "./mcps/s/index.ts"; console.log((await listTool.execute({})).content.length);',
  );
  expect(await project.startNode(["main.ts"]).done).toMatchObject({ code: 0, stdout: "1\n" });
});

test("code that was vendored for CommonJS still calls after its package becomes a module", async () => {
  const { project, add } = setUp({ manifest: { type: "commonjs" } });
  await add();
  project.write("package.json", { ...project.readJson("package.json"), type: "module" });
  const source =
    'import { listTool } from "./mcps/s/index.js"; console.log((await listTool.execute({})).content.length);';
  expect(await project.run(source)).toMatchObject({ code: 0, stdout: "1\n" });
});

test("ai 5 gets a clear message, and can still have a lock", async () => {
  const { project, add } = setUp({ manifest: { dependencies: { ai: "^5.0.0" } } });
  expect(await add()).toMatchObject({ code: 2, stderr: expect.stringMatching(/ai 5.*6 and 7/) });
  expect((await add("--lock-only")).code).toBe(0);
  expect(Object.keys(project.snapshot())).toEqual(["mcps/s/tools.lock.json"]);
});

test("mcp-to-ai-sdk keeps the original's folder, file, export and key names", async () => {
  const { project, server } = setUp({}, { tools: [...TOOLS, createToolDefinition("getuser")] });
  const { port } = await server.listen();
  expect(
    (await project.start("mcp-to-ai-sdk", ["-y", "-H", "X-Key: abc", `http://localhost:${port}/mcp`]).done).code,
  ).toBe(0);
  const result = await project.run(
    `import { delete_userTool, mcpLocalhostTools, mcpLocalhostToolsWithClient } from "./mcps/localhost/mcp/index.js";
     import { get_teamToolWithClient } from "./mcps/localhost/mcp/get_team.js";
     import { closeMcpClient, getMcpClient } from "./mcps/localhost/mcp/client.js";
     for (const tool of [delete_userTool, mcpLocalhostTools.getuser, get_teamToolWithClient(getMcpClient), mcpLocalhostToolsWithClient(getMcpClient()).list]) {
       console.log(JSON.parse((await tool.execute({})).content[0].text).tool);
     }
     await closeMcpClient();`,
    { env: { MCP_LOCALHOST_X_KEY: "abc" } },
  );
  expect(result).toMatchObject({ code: 0, stdout: "delete_user\ngetuser\nget_team\nlist\n" });
  expect(
    project
      .readJson("mcps/localhost/mcp/tools.lock.json")
      .tools.find(({ definition }) => definition.name === "get-user").key,
  ).toMatch(/^getuser_/);

  project.write(
    "servers/my-server.mjs",
    `process.argv[2] = "servers/scripted.json"; await import(${JSON.stringify(`file://${server.entry.args[0]}`)});`,
  );
  server.rewrite({ tools: TOOLS });
  expect((await project.start("mcp-to-ai-sdk", ["servers/my-server.mjs"]).done).code).toBe(0);
  const { mcpServersmyservermjsTools } = await project.load("mcps/servers/my-server.mjs");
  expect((await mcpServersmyservermjsTools.getuser.execute({})).content[0].text).toContain('"get-user"');
});
