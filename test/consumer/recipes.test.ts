import { beforeAll, expect, test } from "vitest";
import { expectStrictSchema } from "../support/strict-mode.ts";
import { createChatCompletion, startModelServer } from "./support/model-server.ts";
import { createInstalledProject } from "./support/project.ts";
import { applyRecipe, readRecipe } from "./support/recipes.ts";

const HEADINGS = [
  "Setup for the agent recipes",
  "Tool approval",
  "Tool search",
  "OpenAI strict mode",
  "Testing without the server",
  "Mastra",
  "Other frameworks",
  "LangChain.js",
  "OpenAI Agents SDK",
];
const MODEL_FILES = {
  "model.ts": `import { createOpenAI } from "@ai-sdk/openai";
    export const model = createOpenAI({ baseURL: process.env.MODEL_URL, apiKey: "unused" }).chat("gpt-5");`,
  "langchain-model.ts": `import { ChatOpenAICompletions } from "@langchain/openai";
    const configuration = { baseURL: process.env.MODEL_URL };
    export const model = new ChatOpenAICompletions({ model: "gpt-5", apiKey: "unused", configuration });`,
  "agents-model.ts": `import { OpenAIProvider } from "@openai/agents";
    const provider = new OpenAIProvider({ baseURL: process.env.MODEL_URL, apiKey: "unused", useResponses: false });
    export const model = await provider.getModel("gpt-5");`,
};
const TEST_PACKAGES = ["@ai-sdk/openai", "@langchain/openai", "typescript", "@types/node"];
const READ_CALL = ["read_text_file", { path: "todo.txt" }];
// The server would accept it, so only the vendored validation can reject it.
const UNDECLARED_CALL = ["write_file", { path: "undeclared.txt", content: "", force: true }];

let project;

beforeAll(async () => {
  const recipes = HEADINGS.map((heading) => readRecipe(heading));
  // One installation for all recipes is several times faster.
  const { install, other } = Object.groupBy(
    recipes.flatMap(({ commands }) => commands),
    (command) => (command.startsWith("npm install ") ? "install" : "other"),
  );
  const recipePackages = install.map((command) => command.replace("npm install ", ""));
  project = await createInstalledProject("recipes", [...recipePackages, ...TEST_PACKAGES]);
  Object.assign(project.env, {
    MASTRA_TELEMETRY_DISABLED: "1",
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    LANGSMITH_TRACING: "false",
  });
  project.writeFile("notes/todo.txt", "Buy milk");
  const compilerOptions = { strict: true, module: "nodenext", types: ["node"], skipLibCheck: true };
  project.writeFile("tsconfig.json", {
    compilerOptions: { ...compilerOptions, noEmit: true, allowImportingTsExtensions: true },
  });
  const files = Object.assign({}, MODEL_FILES, ...recipes.map((recipe) => recipe.files));
  await applyRecipe(project, { commands: other, files });
});

/** Calls a recipe's `runAgent` with a model that makes the calls of each step in turn. */
async function runRecipe(fileName, steps, confirmCallSource = "undefined") {
  const { baseUrl, requestBodies } = await startModelServer((index) => createChatCompletion(steps[index], index));
  project.writeFile(
    "run.mjs",
    `import { runAgent } from "./${fileName}"; console.log(await runAgent("Go", ${confirmCallSource}));`,
  );
  const { stdout } = await project.run("node run.mjs", { MODEL_URL: baseUrl });
  expect(stdout).toMatch(/done\n$/);
  const toolMessages = requestBodies.at(-1).messages.filter(({ role }) => role === "tool");
  return {
    stdout,
    toolsByStep: requestBodies.map(({ tools }) =>
      Object.fromEntries(tools.map((tool) => [tool.function.name, tool.function])),
    ),
    outputs: toolMessages
      .toSorted((a, b) => a.tool_call_id.localeCompare(b.tool_call_id))
      .map(({ content }) => content),
  };
}

test("the recipes compile", async () => {
  await project.run("npx tsc");
});

test("the approval policy pauses before a destructive tool, and applies the user's decision", async () => {
  const writeCalls = ["approved.txt", "denied.txt"].map((path) => ["write_file", { path, content: "x" }]);
  const { stdout, outputs } = await runRecipe(
    "approval.ts",
    [[READ_CALL, ...writeCalls]],
    `(name, { path }) => (console.log(name, path), path === "approved.txt")`,
  );
  expect(stdout).toBe("write_file approved.txt\nwrite_file denied.txt\ndone\n");
  expect(outputs).toEqual(["Buy milk", expect.stringContaining("approved.txt"), expect.stringContaining("denied")]);
  expect([project.hasFile("notes/approved.txt"), project.hasFile("notes/denied.txt")]).toEqual([true, false]);
});

test("a deferred tool is sent to the model only after a search matches it", async () => {
  const searchCall = ["search", { query: "read text file" }];
  const { toolsByStep, outputs } = await runRecipe("tool-search.ts", [[searchCall], [READ_CALL]]);
  expect(toolsByStep.slice(0, 2).map(Object.keys)).toEqual([["search"], ["search", "read_text_file"]]);
  expect(outputs[1]).toBe("Buy milk");
});

test("strict mode sends strict schemas, and the server receives no null", async () => {
  const call = ["read_text_file", { path: "todo.txt", head: null, tail: null }];
  const { toolsByStep, outputs } = await runRecipe("strict-mode.ts", [[call]]);
  const tools = Object.values(toolsByStep[0]);
  expect(tools.map(({ strict }) => strict)).toEqual([true, true, true]);
  for (const { parameters } of tools) expectStrictSchema(parameters);
  expect(outputs).toEqual(["Buy milk"]);
});

test("the example test passes where the server's command cannot start", async () => {
  const { stdout } = await project.run(`"${process.execPath}" --test --test-reporter=tap agent.test.ts`, { PATH: "" });
  expect(stdout).toContain("# pass 1");
});

test.each(["mastra.ts", "langchain.ts", "openai-agents.ts"])(
  "%s sends the schemas, validates arguments, and returns results and errors",
  async (fileName) => {
    const missingFileCall = ["read_text_file", { path: "missing.txt" }];
    const { toolsByStep, outputs } = await runRecipe(fileName, [[READ_CALL, missingFileCall, UNDECLARED_CALL]]);
    expect(Object.keys(toolsByStep[0].read_text_file.parameters.properties)).toContain("path");
    expect(outputs).toEqual([
      "Buy milk",
      expect.stringContaining("ENOENT"),
      expect.stringMatching(/unrecognized_keys|force/),
    ]);
    expect(project.hasFile("notes/undeclared.txt")).toBe(false);
  },
);

test("Mastra calls a bound tool, and rejects a value for the bound argument", async () => {
  const calls = [{}, { path: ".." }].map((input) => ["list_directory", input]);
  const { toolsByStep, outputs } = await runRecipe("mastra.ts", [calls]);
  expect(toolsByStep[0].list_directory.parameters).toMatchObject({ type: "object", additionalProperties: false });
  expect(toolsByStep[0].list_directory.parameters.properties).toEqual({});
  expect(outputs).toEqual([expect.stringContaining("[FILE] todo.txt"), expect.stringContaining("unrecognized_keys")]);
});
