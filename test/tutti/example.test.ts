import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProjectWithMcpin } from "../support/package.ts";
import { getInstalledPath, repository } from "../support/project.ts";

test("the example score's voices and hook work", async () => {
  const project = createProjectWithMcpin();
  cpSync(join(repository, "examples/tutti"), project.root, { recursive: true });
  for (const name of [".bin", ...["filesystem", "memory"].map((kind) => `@modelcontextprotocol/server-${kind}`)])
    symlinkSync(getInstalledPath(name), project.path(`node_modules/${name}`), "junction");
  // The servers are installed, so npx has nothing to fetch.
  project.write(".npmrc", "offline=true\nupdate-notifier=false\n");
  project.write("node_modules/@tuttiai/core/package.json", { type: "module", main: "index.js" });
  project.write(
    "node_modules/@tuttiai/core/index.js",
    "export const defineScore = (score) => score; export class AnthropicProvider {}",
  );
  const { stdout, stderr } = await project.run(`
    import score from "./tutti.score.ts";
    const { voices, hooks } = score.agents.assistant;
    const run = { session_id: "s", agent_name: "assistant" };
    await Promise.all(voices.map((voice) => voice.setup(run)));
    const tools = Object.fromEntries(voices.flatMap((voice) => voice.tools).map((tool) => [tool.name, tool]));
    const request = await hooks.beforeLLMCall(run, { tools: [{ name: "memory_search_nodes", input_schema: {} }] });
    const { content } = await tools.read_text_file.execute({ path: "todo.md" }, run);
    console.log(JSON.stringify({ names: Object.keys(tools), content, schema: request.tools[0].input_schema }));`);
  expect(stderr).toBe("");
  const { names, content, schema } = JSON.parse(stdout);
  expect(names).toEqual(expect.arrayContaining(["list_directory", "memory_create_entities"]));
  expect(names.join(" ")).not.toMatch(/write|delete/);
  expect([content, schema.required]).toEqual([project.read("notes/todo.md"), ["query"]]);
});
