import { expect, test } from "vitest";
import { createProject } from "../../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../../support/servers.ts";

test("at the root of a workspace, check and update cover every package", async () => {
  const project = createProject({ manifest: { workspaces: ["packages/*", "!packages/ignored"] } });
  const servers = {};
  for (const name of ["a", "b"]) {
    servers[name] = createScriptedServer(project, { tools: [createToolDefinition("find")] }, name);
    project.write(`packages/${name}/package.json`, {});
    const cwd = project.path(`packages/${name}`);
    await project.runExpectingSuccess(["add", "--name", "s", "--lock-only", "--", ...servers[name].command], { cwd });
  }
  project.write("packages/ignored/mcpin.json", "invalid");
  servers["b"].rewrite({ tools: [createToolDefinition("find", {}, { description: "Changed" })] });

  const { code, stdout } = await project.mcpin(["check", "--json"]);
  expect(code).toBe(6);
  expect(JSON.parse(stdout)).toMatchObject([
    { project: "packages/a", status: "ok" },
    { project: "packages/b", status: "drift" },
  ]);
  await project.runExpectingSuccess(["check"], { cwd: project.path("packages/a") });
  expect(await project.mcpin(["remove", "s"])).toMatchObject({ code: 2, stderr: expect.stringContaining("-c") });

  project.write("package.json", {});
  project.write("pnpm-workspace.yaml", "packages:\n  - packages/{a,b}\n");
  await project.runExpectingSuccess(["update", "s"]);
  expect((await project.runExpectingSuccess(["check"])).stdout).toMatch(
    /packages\/a.*no drift.*packages\/b.*no drift/s,
  );
});
