import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createFindTool, createPinnedProject, createStringSchema, eraseTool } from "../support/pinned-project.ts";
import { startProcess } from "../support/processes.ts";
import { repository } from "../support/project.ts";

const workflows = readFileSync(join(repository, "docs/drift.md"), "utf8").match(/(?<=^```yaml\n).*?(?=^```)/gms) ?? [];
const runActionlint = (input) => startProcess(process.env.ACTIONLINT ?? "actionlint", ["-"], { input }).done;

test("both workflows in the manual pass actionlint", async () => {
  expect(workflows).toHaveLength(2);
  for (const workflow of workflows) {
    expect(await runActionlint(workflow)).toMatchObject({ code: 0, stdout: "" });
    expect((await runActionlint(workflow.replace("runs-on", "run-on"))).code).toBe(1);
  }
});

test("the first fails on drift, and the second continues to its pull request even with a conflict", async () => {
  const { project, server } = await createPinnedProject();
  const [summary, temporary] = [project.write("../temp/summary.md", ""), project.path("../temp")];
  async function runMcpinSteps(workflow) {
    const { steps } = Object.values<any>(parse(workflow).jobs)[0];
    const script = steps.flatMap(({ run = "" }) => (run.includes("npx --no -- mcpin") ? run : [])).join("\n");
    const command = `"${process.execPath}" "${join(repository, "dist/bin/mcpin.cjs")}"`;
    const env = { ...project.env, GITHUB_STEP_SUMMARY: summary, RUNNER_TEMP: temporary };
    const args = ["-e", "-c", script.replaceAll("npx --no -- mcpin", command)];
    return (await startProcess("bash", args, { cwd: project.root, env }).done).code;
  }
  expect(await runMcpinSteps(workflows[0])).toBe(0);

  project.edit("mcps/s/find.ts", "What to find", "Local");
  server.rewrite({ tools: [createFindTool(createStringSchema("Upstream")), eraseTool] });
  expect(await runMcpinSteps(workflows[0])).toBe(6);
  expect(readFileSync(summary, "utf8")).toContain("{+Upstream+}");
  expect(await runMcpinSteps(workflows[1])).toBe(0);
  expect(project.read("../temp/drift.md")).toContain("{+Upstream+}");
  expect(project.read("mcps/s/find.ts")).toContain("<<<<<<<");

  server.rewrite({ exitAtStart: "down" });
  project.write("mcps/s/find.ts", "");
  expect(await runMcpinSteps(workflows[1])).toBe(1);
});
