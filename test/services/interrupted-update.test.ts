import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createFindTool, createPinnedProject, createStringSchema } from "../support/pinned-project.ts";
import { repository } from "../support/project.ts";
import { createToolDefinition } from "../support/servers.ts";

const FIND = "mcps/s/find.ts";
const PRELOADED = ["--require", join(import.meta.dirname, "failing-disk.cjs"), join(repository, "dist/bin/mcpin.cjs")];
const runWithFault = (project, fault, args) =>
  project.startNode([...PRELOADED, ...args], { env: { DISK_FAULT: fault } }).done;

test("a run that is killed or fails on a full disk at any step loses nothing, and can be run again", async () => {
  const { project, server } = await createPinnedProject();
  project.edit(FIND, "z.string()", "z.string().max(5)");
  const before = project.snapshot();
  server.rewrite({
    tools: [
      createFindTool(createStringSchema("Upstream description"), {}, { page: {} }),
      createToolDefinition("added"),
    ],
  });
  const args = ["update", "--add", "added"];
  await project.runExpectingSuccess(args);
  const after = project.snapshot();

  const renames = [1, 2, 3, 4, 5].map((callNumber) => `renameSync ${callNumber} kill`);
  for (const fault of ["writeFileSync 3 ENOSPC", "writeFileSync 3 kill", "renameSync 3 EPERM", ...renames]) {
    rmSync(project.path("mcps"), { recursive: true });
    for (const [file, content] of Object.entries(before)) project.write(file, content);
    const { code, stderr } = await runWithFault(project, fault, args);
    expect(code, fault).not.toBe(0);
    if (!fault.endsWith("kill")) expect(stderr).toMatch(/the disk failed.*run the command again/);
    if (fault.endsWith("ENOSPC")) expect(project.snapshot()).toEqual(before);
    expect([before[FIND], after[FIND]]).toContain(project.read(FIND));
    expect(project.read("mcps/s/tools.lock.json"), "The lock is written last").toBe(before["mcps/s/tools.lock.json"]);
    await project.runExpectingSuccess(args);
    expect(project.snapshot(), fault).toEqual(after);
  }
});

test("a failed removal keeps the runtime for the files that import it", async () => {
  const { project } = await createPinnedProject();
  const runtime = project.snapshot("mcps/_runtime");
  expect((await runWithFault(project, "rmSync 2 EACCES", ["remove", "s"])).code).toBe(1);
  expect(project.snapshot("mcps/_runtime")).toEqual(runtime);
  await project.runExpectingSuccess(["remove", "s"]);
  expect(Object.keys(project.snapshot())).toEqual(["mcps/.gitattributes"]);
});
