import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { renderSignature } from "../../src/catalog/signature.ts";
import { createProject } from "../support/project.ts";
import { createScriptedServer } from "../support/servers.ts";
import { listCatalogNames, readCatalog, readShared } from "../support/shared.ts";

function createProjectWithServers(names) {
  const project = createProject();
  const entries = names.map((name) => [name, createScriptedServer(project, readCatalog(name), name).entry]);
  project.write(".mcp.json", { mcpServers: Object.fromEntries(entries) });
  return project;
}

test("list on github-official takes at most a tenth of its definitions' tokens", async () => {
  const { stdout } = await createProjectWithServers(["github-official"]).runExpectingSuccess([
    "list",
    "github-official",
  ]);
  // The server reserves one of its 117 tools for its UI.
  expect(stdout.trimEnd().split("\n")).toHaveLength(116);
  console.log(`list: ${encode(stdout).length} tokens`);
  expect(encode(stdout).length).toBeLessThanOrEqual(2510);
});

test("search has an expected tool in its top 5 for 92% of the queries", async () => {
  const project = createProjectWithServers(listCatalogNames().filter((name) => !name.includes("/")));
  await project.runExpectingSuccess(["list", "--all"]);
  const { queries } = readShared("search-queries.json");
  const missedQueries = [];
  for (const { query, answers: expectedTools } of queries) {
    const results = JSON.parse((await project.runExpectingSuccess(["search", "--json", "--limit", "5", query])).stdout);
    if (!results.some(({ server, tool }) => expectedTools.includes(`${server}/${tool}`))) missedQueries.push(query);
  }
  console.log(`search: ${queries.length - missedQueries.length} of ${queries.length}`);
  expect(missedQueries.length / queries.length, missedQueries.join("\n")).toBeLessThanOrEqual(0.08);
}, 180_000);

test.each(listCatalogNames())("the signatures of %s contain every description", (name) => {
  const stripFormatting = (text) => text.replace(/[\s/*]+/g, "");
  const listDescriptions = (node) =>
    Object.entries(typeof node === "object" ? (node ?? {}) : {}).flatMap(([key, value]) => {
      if (key === "description" && typeof value === "string") return [value];
      return ["$defs", "definitions", "default", "examples"].includes(key) ? [] : listDescriptions(value);
    });
  for (const tool of readCatalog(name).tools) {
    const signature = stripFormatting(renderSignature(tool));
    const expectedDescriptions = [tool.description ?? "", ...listDescriptions([tool.inputSchema, tool.outputSchema])];
    expect(
      expectedDescriptions.filter((text) => !signature.includes(stripFormatting(text))),
      tool.name,
    ).toEqual([]);
  }
});
