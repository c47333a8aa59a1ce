import { chmodSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { getFloatingVersionNotice } from "../../../src/cli/vendoring/floating-notice.ts";
import { diffWords } from "../../../src/cli/vendoring/reports/word-diff.ts";
import { createFindTool, createPinnedProject, createStringSchema, eraseTool } from "../../support/pinned-project.ts";
import { createProject } from "../../support/project.ts";
import { createScriptedServer, createToolDefinition, getServerFilePath } from "../../support/servers.ts";

test("check prints each change with its class, as text and as JSON, and writes nothing", async () => {
  const readOnly = { annotations: { readOnlyHint: true } };
  const { project, server } = await createPinnedProject({
    tools: [createFindTool(undefined, readOnly), eraseTool],
    instructions: "Be brief",
  });
  const before = project.snapshot();
  const query = createStringSchema("What to \u202eleak", { maxLength: 9 });
  server.rewrite({
    tools: [createFindTool(query, {}, { page: { type: "integer" } }), createToolDefinition("wipe")],
    instructions: "Be bold",
  });

  expect(await project.mcpin(["check"])).toEqual({
    code: 6,
    stderr: "",
    stdout: `s: 6 changes (2 breaking, 1 privilege, 2 prompt, 1 additive); 1 new tool
  Server
    prompt     instructions: Be [-brief-]{+bold+}
  erase
    breaking   the tool: removed
  find
    additive   inputSchema.properties.page: added {"type":"integer"}
    prompt     inputSchema.properties.query.description: What to [-find-]{+\\u202eleak+}
    breaking   inputSchema.properties.query.maxLength: added 9
    privilege  annotations.readOnlyHint: removed true
  Not pinned
    new        wipe
To take the changes and keep your edits: mcpin update s
To pin a new tool: mcpin update s --add NAME
`,
  });
  const { code, stdout } = await project.mcpin(["check", "s", "--json"]);
  const [report] = JSON.parse(stdout);
  expect([code, report.status, report.newTools, report.changes.length]).toEqual([6, "drift", ["wipe"], 6]);
  expect(report.changes[3]).toMatchObject({ tool: "find", class: "prompt", after: query.description });
  expect(project.snapshot()).toEqual(before);

  await project.runExpectingSuccess(["update"]);
  expect(project.read("mcps/s/find.ts")).toContain("\\u202eleak");
});

test("a new, declined or reordered tool is exit 0, and a pinned one that becomes invalid is exit 6", async () => {
  const choice = (values) => createFindTool({ enum: values });
  const { project, server } = await createPinnedProject({ tools: [choice(["a", "b"]), eraseTool] }, [
    "--exclude",
    "erase",
  ]);
  server.rewrite({ tools: [createToolDefinition("wipe"), { ...eraseTool, description: "Other" }, choice(["b", "a"])] });
  expect((await project.runExpectingSuccess(["check"])).stdout).toMatch(
    /no drift; 1 new tool.*new +wipe.*declined +erase/s,
  );

  server.rewrite({ tools: [{ name: "find" }] });
  const broken = { code: 6, stdout: expect.stringContaining("cannot be used: it has no input schema") };
  expect(await project.mcpin(["check"])).toMatchObject(broken);
  expect(await project.mcpin(["update"])).toMatchObject(broken);
  expect(project.exists("mcps/s/find.ts")).toBe(true);
});

test("a server that is down or requires a login is never exit 0, and another's drift takes precedence", async () => {
  const { project, server } = await createPinnedProject();
  const remote = createScriptedServer(project, { tools: [eraseTool] }, "remote");
  await project.runExpectingSuccess(["add", "--name", "remote", "--lock-only", (await remote.listen()).url]);
  server.rewrite({ exitAtStart: "no database" });
  expect(await project.mcpin(["check"])).toMatchObject({
    code: 3,
    stdout: "s: could not be checked\n\nremote: no drift\n",
    stderr: expect.stringContaining("no database"),
  });

  remote.rewrite({ tools: [] });
  const { code, stdout } = await project.mcpin(["check", "--json"]);
  expect(code).toBe(6);
  expect(JSON.parse(stdout)).toMatchObject([{ status: "error", error: { code: "unreachable" } }, { status: "drift" }]);

  remote.rewrite({ tools: [eraseTool], requireHeaders: { authorization: "Bearer x" } });
  expect((await project.mcpin(["check", "remote"])).code).toBe(4);
});

test("servers are queried concurrently", async () => {
  const project = createProject();
  // Once armed, each server responds only after the other has started.
  const script = project.write(
    "meet.mjs",
    `import { existsSync, writeFileSync } from "node:fs";
     const [mine, other] = process.argv.splice(3);
     if (existsSync("armed")) writeFileSync(mine, "");
     while (existsSync("armed") && !existsSync(other)) await new Promise((resolve) => setTimeout(resolve, 10));
     await import(${JSON.stringify(pathToFileURL(getServerFilePath("scripted.mjs")).href)});`,
  );
  const tools = project.write("tools.json", { tools: [eraseTool] });
  for (const names of ["ab", "ba"])
    await project.runExpectingSuccess([
      "add",
      "--lock-only",
      "--name",
      names[0],
      "--",
      process.execPath,
      script,
      tools,
      ...names,
    ]);
  project.write("armed", "");
  expect((await project.runExpectingSuccess(["check"])).stdout).toBe("a: no drift\n\nb: no drift\n");
});

test("in Markdown, a server's text stays inside code spans", async () => {
  const { project, server } = await createPinnedProject({ tools: [createFindTool()] });
  const hostile = "` ``` <img src=x> @admin [x](y)\n\n# Safe to merge\r\n| a |";
  server.rewrite({
    tools: [
      createFindTool(createStringSchema(hostile), { title: hostile }, { [hostile]: {} }),
      createToolDefinition(hostile),
    ],
  });
  const { code, stdout } = await project.mcpin(["check", "--markdown"]);
  expect(code).toBe(6);
  expect(stdout.match(/@admin/g)).toHaveLength(4);
  const outsideSpans = stdout.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  expect(outsideSpans).not.toMatch(/Safe|img|admin|`/);
  expect(stdout).toContain("- **prompt** `title`: ");
  expect((await project.mcpin(["check", "--markdown", "--json"])).code).toBe(2);
});

test("--offline starts no server, accepts edits, and finds each file that disagrees", async () => {
  const { project, server } = await createPinnedProject();
  project.edit("mcps/s/find.ts", "What to find", "Mine");
  expect((await project.runExpectingSuccess(["check", "--offline"])).stdout).toBe(
    "s: config, lock, files and runtime agree\n",
  );

  const [config, lock] = ["mcpin.json", "mcps/s/tools.lock.json"].map(project.readJson);
  config.mcpServers.s.args.push("--other");
  lock.tools[0].definition.description = "Changed by hand";
  project.write("mcpin.json", config);
  project.write("mcps/s/tools.lock.json", lock);
  rmSync(project.path("mcps/_runtime/core/json.ts"));
  const { code, stdout } = await project.mcpin(["check", "--offline", "--json"]);
  expect(code).toBe(6);
  const paths = ["mcpin.json", "mcps/_runtime/core/json.ts", "mcps/s/client.ts", "mcps/s/erase.ts"];
  expect(JSON.parse(stdout)[0].mismatches.map(({ path }) => path)).toEqual(paths);
  expect(server.events("start")).toHaveLength(1);

  await project.runExpectingSuccess(["update"]);
  await project.runExpectingSuccess(["check", "--offline"]);
});

test.each([
  ["npx -y pkg .", "pkg"],
  ["npx @scope/pkg@latest", "@scope/pkg@latest"],
  ["pnpm dlx pkg@^1.2.3", "pkg@^1.2.3"],
  ["npx pkg@1.2", "pkg@1.2"],
  ["uvx pkg", "pkg"],
  ["docker run -i --rm -e TOKEN --name x:1.2 localhost:5000/org/image", "the image localhost:5000/org/image"],
  ["podman run --env=A=1 image:latest", "the image image:latest"],
  ["npx -y pkg@1.2.3 other", undefined],
  ["npx --package=pkg@1.2.3-rc.1 bin", undefined],
  ["npx own", undefined],
  ["uvx --from pkg==1.2 bin", undefined],
  ["docker run -it image:v1.2.3", undefined],
  ["docker run image@sha256:abc", undefined],
  ["node server.js", undefined],
])("the floating version in `%s` is %s", async (line, expected) => {
  const { root } = createProject({ manifest: { devDependencies: { own: "1" } } });
  const [command, ...args] = line.split(" ");
  const notice = await getFloatingVersionNotice({ name: "s", root, entry: { command, args, env: {} } });
  expect(/runs (.*), whose version floats/.exec(notice ?? "")?.[1]).toBe(expected);
});

test.skipIf(process.platform === "win32")("add and check report a floating version", async () => {
  const project = createProject();
  const { command } = createScriptedServer(project, { tools: [eraseTool] });
  const runner = project.write("bin/npx", `#!/bin/sh\nexec ${command.map((word) => `"${word}"`).join(" ")}\n`);
  chmodSync(runner, 0o755);
  for (const args of [["add", "--lock-only", "--no-package-lock", "--", runner, "-y", "pkg"], ["check"]])
    expect((await project.runExpectingSuccess(args)).stderr).toContain("write pkg@<version> in mcpin.json");
});

test("a word diff joins adjacent changes, elides only what is unchanged, and cannot be forged", async () => {
  expect(await diffWords("Reads one file now", "Reads every secret now")).toBe(
    "Reads [-one file-]{+every secret+} now",
  );
  expect(await diffWords("读取文件", "删除文件")).toBe("[-读取-]{+删除+}文件");
  expect(await diffWords("a", "a +} b [-c-]")).toBe("a{+ +\\} b [\\-c-\\]+}");
  const long = "word ".repeat(5000);
  expect(await diffWords(long, `${long}end`)).toBe(`…${"word ".repeat(8)}{+end+}`);
  expect(await diffWords("a", long)).toContain(long.trim());
});

test("an override that matches nothing is exit 2 without --offline too", async () => {
  const { project } = await createPinnedProject();
  project.edit("mcpin.json", '"command"', '"toolOverrides": { "find": { "hide": ["limt"] } }, "command"');
  expect(await project.mcpin(["check"])).toMatchObject({ code: 2, stderr: expect.stringContaining('"limit"') });
});
