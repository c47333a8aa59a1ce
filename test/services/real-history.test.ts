// This installs from the npm registry.
import { expect, test } from "vitest";
import { runAgent } from "../support/agent.ts";
import { resolveConflicts } from "../support/conflicts.ts";
import { startProcess } from "../support/processes.ts";
import { createProject } from "../support/project.ts";
import { getOfficialServerCommand } from "../support/servers.ts";

const PACKAGE = "@modelcontextprotocol/server-filesystem";

test("edits to release 2025.7.1 of the filesystem server survive an update to the latest release", async () => {
  const project = createProject();
  // That release lists empty schemas unless it runs with Zod 3.
  project.write("../old/package.json", { dependencies: { [PACKAGE]: "2025.7.1", zod: "3.25.76" } });
  const npm = await startProcess("npm", ["install", "--ignore-scripts", "--no-audit"], { cwd: project.path("../old") })
    .done;
  expect(npm.code, npm.stderr).toBe(0);
  const oldScript = project.path(`../old/node_modules/${PACKAGE}/dist/index.js`);
  await project.runExpectingSuccess(["add", "--name", "fs", "--", process.execPath, oldScript, "."]);

  project.edit("mcps/fs/search_files.ts", "pattern: z.string()", 'pattern: z.string().max(20).describe("A glob")');
  project.edit("mcps/fs/write_file.ts", "    toModelOutput,", "    needsApproval: true,\n    toModelOutput,");
  project.edit("mcps/fs/edit_file.ts", /dryRun: .*?optional\(\),/s.exec(project.read("mcps/fs/edit_file.ts"))?.[0], "");
  project.edit("mcps/fs/read_file.ts", "Read the complete contents of a file", "Read one of our notes");
  await project.runExpectingSuccess(["check"]);

  project.edit("mcpin.json", JSON.stringify(oldScript), JSON.stringify(getOfficialServerCommand("filesystem")[1]));
  const check = await project.mcpin(["check"]);
  expect(check.code).toBe(6);
  expect(check.stdout).toMatch(/ {2}read_file\n {4}prompt +description:.*\n.*DEPRECATED/);
  expect(check.stdout).toMatch(/privilege +annotations.destructiveHint: added true/);
  expect(check.stdout).toMatch(/additive +inputSchema.properties.excludePatterns/);
  expect(check.stdout).toMatch(/new +read_text_file: read-only/);

  const update = await project.mcpin(["update", "--add", "read_text_file"]);
  expect(update.code).toBe(6);
  expect(update.stdout.match(/conflict .*\.ts/g)).toEqual(["conflict mcps/fs/read_file.ts"]);
  expect(update.stdout.match(/(?<=merge +mcps\/fs\/)\w+/g)).toEqual(["edit_file", "search_files", "write_file"]);
  expect((await project.mcpin(["check"])).code).toBe(6);

  project.write("mcps/fs/read_file.ts", resolveConflicts(project.read("mcps/fs/read_file.ts"), "local"));
  await project.runExpectingSuccess(["check"]);
  await project.runExpectingSuccess(["check", "--offline"]);
  expect(await project.typecheck()).toBe("");
  const { mcpFsTools: tools } = await project.load("mcps/fs");
  expect(tools.read_file.description).toContain("Read one of our notes");
  expect(tools.write_file.needsApproval).toBe(true);
  expect(tools.read_media_file).toBeUndefined();
  expect(project.read("mcps/fs/edit_file.ts").match(/.*dryRun.*/g)).toEqual([
    expect.stringContaining('hide: ["dryRun"]'),
  ]);
  const { outputs } = await runAgent(tools, [
    ["search_files", { path: ".", pattern: "mcpin.*", excludePatterns: ["node_modules"] }],
    ["search_files", { path: ".", pattern: "x".repeat(21) }],
  ]);
  expect(outputs).toMatchObject([{ value: expect.stringContaining("mcpin.json") }, { type: "error-text" }]);
}, 240_000);
