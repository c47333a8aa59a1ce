import { chownSync, mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { createConfigProject, renderSkillFile } from "../support/config.ts";

test("the nearest declaration wins, and its server starts in its project or its skill", async () => {
  const { project, entry, whoami } = createConfigProject();
  const locations = [
    ["app/mcpin.json", "app"],
    ["app/.mcp.json", "app"],
    ["app/.agents/skills/a/SKILL.md", "app/.agents/skills/a"],
    ["mcpin.json", ""],
    ["../home/.claude/skills/mine/mcp.json", "../home/.claude/skills/mine"],
  ];
  project.write("../home/.claude/skills/mine/SKILL.md", "---\nname: mine\n---\n");
  project.write("app/src/.mcp.json", { mcpServers: { other: entry("other") } });
  for (const [file] of locations)
    project.write(
      file,
      file.endsWith(".md") ? renderSkillFile({ s: entry(file) }) : { mcpServers: { s: entry(file) } },
    );
  for (const [file, root] of locations) {
    const { env, cwd } = await whoami("s", { cwd: project.path("app/src") });
    expect([env.WHO, cwd]).toEqual([file, project.path(root)]);
    rmSync(project.path(file));
  }
});

test("each project and each tenant gets a server with its own variable values", async () => {
  const { project, entry, whoami } = createConfigProject();
  for (const name of ["a", "b"]) project.write(`${name}/.mcp.json`, { mcpServers: { s: entry(`${name}-\${TENANT}`) } });
  const getWho = async (directory, TENANT) =>
    (await whoami("s", { cwd: project.path(directory), env: { TENANT } })).env.WHO;
  expect([await getWho("a", "1"), await getWho("b", "1"), await getWho("a", "2")]).toEqual(["a-1", "b-1", "a-2"]);
});

test("of several skills, the one that declares the server is used, and two that differ are both named", async () => {
  const { project, entry, whoami, runExpectingUsageError } = createConfigProject();
  const local = { command: "node", args: ["server.js"] };
  project.write(".claude/skills/0/SKILL.md", "---\nname: none\n---\n");
  const first = project.write(
    ".claude/skills/a/SKILL.md",
    renderSkillFile({ same: entry("x"), conflicting: entry("a"), local }),
  );
  const second = project.write(
    ".agents/skills/b/SKILL.md",
    renderSkillFile({ same: entry("x"), conflicting: entry("b"), only: entry("b"), local }),
  );
  expect((await whoami("only")).env.WHO).toBe("b");
  expect((await whoami("same")).env.WHO).toBe("x");
  for (const name of ["conflicting", "local"])
    expect(await runExpectingUsageError(["list", name])).toContain(`${first} and ${second}`);
  expect(await runExpectingUsageError(["list", "onyl"])).toContain('Did you mean "only"?');
});

test("an unset variable blocks its own server only, and the error names it and the file", async () => {
  const { project, entry, whoami, runExpectingUsageError } = createConfigProject();
  const file = project.write(".mcp.json", { mcpServers: { a: entry("a"), b: entry("${MISSING}"), c: { args: 1 } } });
  expect((await whoami("a")).env.WHO).toBe("a");
  const message = await runExpectingUsageError(["call", "b", "whoami"]);
  expect(message).toContain("MISSING");
  expect(message).toContain(file);
});

test("an unparsable file blocks the servers that it may declare, and no others", async () => {
  const { project, entry, whoami, runExpectingUsageError } = createConfigProject();
  project.write(
    "../home/.agents/skills/far/SKILL.md",
    renderSkillFile({ a: entry("far"), b: entry("far"), c: entry("far") }),
  );
  const json = project.write(".mcp.json", '{\n"mcpServers": { "a": { "command": }}}');
  const skill = project.write(".claude/skills/x/SKILL.md", "---\nmcp-servers:\n  - name: b\n   command: x\n---\n");
  expect(await runExpectingUsageError(["list", "a"])).toContain(`${json}:2 `);
  expect(await runExpectingUsageError(["list", "b"])).toContain(`${skill}:4 `);
  expect((await whoami("c")).env.WHO).toBe("far");
});

test("an edit takes effect immediately, even with the same size and mtime", async () => {
  const { project, entry, whoami } = createConfigProject();
  const files = [project.write(".mcp.json", { mcpServers: { s: entry("1${V}") } }), project.write(".env", "V=1")];
  for (const file of files) utimesSync(file, 1000, 1000);
  // A recently modified file is not cached.
  await vi.waitFor(() => expect(Date.now() - statSync(files[1]).ctimeMs).toBeGreaterThan(100));
  expect((await whoami("s")).env.WHO).toBe("11");
  project.edit(".mcp.json", "1${V}", "2${V}");
  project.write(".env", "V=2");
  for (const file of files) utimesSync(file, 1000, 1000);
  expect((await whoami("s")).env.WHO).toBe("22");
});

test("a directory named .env is ignored", async () => {
  const { project, entry, whoami } = createConfigProject();
  mkdirSync(project.path(".env"));
  project.write(".mcp.json", { mcpServers: { s: entry("${V:-default}") } });
  expect((await whoami("s")).env.WHO).toBe("default");
});

test.runIf(process.geteuid?.() === 0)(
  "a discovered file owned by another user is not trusted, unless -c names it",
  async () => {
    const { project, server, entry, whoami, runExpectingUsageError } = createConfigProject();
    await project.runExpectingSuccess(["add", "--lock-only", "--name", "pinned", "--", ...server.command]);
    project.write("a/.mcp.json", { mcpServers: { theirs: entry("theirs") } });
    project.write("b/.mcp.json", { mcpServers: { mine: entry("${V}") } });
    project.write("b/.env", "V=theirs");
    const starts = server.events("start").length;
    for (const [file, args, directory] of [
      ["a/.mcp.json", ["list", "theirs"], "a"],
      ["b/.env", ["call", "mine", "whoami"], "b"],
      ["mcps/pinned/tools.lock.json", ["list", "pinned"], ""],
      ["mcpin.json", ["update"], ""],
    ] as const) {
      chownSync(project.path(file), 12345, 12345);
      expect(await runExpectingUsageError(args, { cwd: project.path(directory) })).toContain(
        `${project.path(file)} belongs to another user`,
      );
    }
    expect(server.events("start")).toHaveLength(starts);
    expect((await whoami(["-c", "a/.mcp.json", "theirs"])).env.WHO).toBe("theirs");
  },
);

test("validate reports every server and every error, and starts nothing", async () => {
  const { project, server, entry, runExpectingUsageError } = createConfigProject();
  expect(await runExpectingUsageError(["validate"])).toContain("No server is declared");
  const file = project.write(".mcp.json", { mcpServers: { a: entry("${V}"), off: { disabled: true } } });
  expect((await project.runExpectingSuccess(["validate"], { env: { V: "1" } })).stdout).toBe(`a (stdio) ${file}\n`);
  project.write("mcpin.json", { mcpServers: { b: { url: "example.test" }, c: { command: "x", args: "y" } } });
  const { code, stdout } = await project.mcpin(["validate", "--json"]);
  expect(code).toBe(2);
  expect(JSON.parse(stdout).problems.map(({ name, message }) => [name, message])).toEqual([
    ["c", expect.stringContaining('"args" must be an array')],
    ["b", expect.stringContaining("https://")],
    ["a", expect.stringContaining("needs the environment variable V")],
  ]);
  expect(server.events("start")).toEqual([]);
});
