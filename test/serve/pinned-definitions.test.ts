import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../support/servers.ts";
import { createServedProject } from "./support.ts";

test("an older lock is not in drift, update fills it in, and check reports a changed prompt or template", async () => {
  const { project, editLock } = await createServedProject();
  const { prompts, resourceTemplates } = project.readJson("mcps/full/tools.lock.json");
  expect([prompts.length, resourceTemplates.length]).toEqual([5, 1]);
  editLock((lock) => Object.assign(lock, { prompts: undefined, resourceTemplates: undefined }));
  expect((await project.runExpectingSuccess(["check"])).stdout).toContain("prompts.test_simple_prompt");
  expect((await project.runExpectingSuccess(["update", "-y"])).stdout).toContain("prompts.test_simple_prompt");
  expect(project.readJson("mcps/full/tools.lock.json")).toMatchObject({ prompts, resourceTemplates });

  editLock((lock) => {
    lock.prompts.find(({ name }) => name === "test_simple_prompt").description = "Reviewed";
    lock.prompts.find(({ name }) => name === "test_prompt_with_arguments").arguments.pop();
    lock.resourceTemplates.push({ uriTemplate: "old://{id}", name: "old" });
  });
  const { code, stdout } = await project.mcpin(["check", "--json"]);
  expect(code).toBe(6);
  expect(JSON.parse(stdout)[0].changes).toMatchObject([
    { path: ["prompts", "test_prompt_with_arguments", "arguments"], class: "breaking" },
    { path: ["prompts", "test_simple_prompt", "description"], class: "prompt" },
    { path: ["resourceTemplates", "old://{id}"], kind: "removed" },
  ]);

  editLock((lock) => Object.assign(lock, { prompts: [{}] }));
  expect(await project.mcpin(["check", "--offline"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("`prompts` must be"),
  });
});

test("the catalog of an unpinned 2026 server is fetched again after its ttlMs", async () => {
  const project = createProject();
  const createScript = (...values) => ({
    era: "modern",
    tools: [createToolDefinition("pick", { value: { enum: values } })],
  });
  const server = createScriptedServer(project, createScript("a"));
  project.write("mcpin.json", { mcpServers: { s: server.entry } });
  await project.runExpectingSuccess(["call", "s", "pick", "value=a"]);
  server.rewrite(createScript("a", "b"));
  await project.runExpectingSuccess(["call", "s", "pick", "value=b"]);
  expect(server.events("start")).toHaveLength(1);
});
