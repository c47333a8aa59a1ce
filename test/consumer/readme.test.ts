import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { createAgentSource, createModelSource, parseToolOutputs } from "./support/model.ts";
import { cloneProject, createProject, expectRuntimeMode, RUNTIME_MODES, tarballPath } from "./support/project.ts";
import { readRecipe } from "./support/recipes.ts";
import { createRepositoryCopy } from "./support/repository.ts";

const FILE_CONTENT = "hello from a file";
const STRICT_OPTIONS = {
  target: "ES2022",
  module: "NodeNext",
  types: ["node"],
  outDir: "out",
  strict: true,
  noUncheckedIndexedAccess: true,
  exactOptionalPropertyTypes: true,
  noPropertyAccessFromIndexSignature: true,
  verbatimModuleSyntax: true,
  erasableSyntaxOnly: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  declaration: true,
  skipLibCheck: true,
};
const TYPED_CALL = `import { mcpFsTools } from "./mcps/fs/index.js";

const options = { toolCallId: "1", messages: [], context: {} };
const result = await mcpFsTools.read_text_file.execute({ path: "hello.txt" }, options);
console.log(result.structuredContent.content);
`;
const PACKAGE_SOURCES = {
  "a packed tarball": () => tarballPath,
  "a git URL": async () => `git+${pathToFileURL((await createRepositoryCopy()).rootDirectory)}`,
};

function findReadmeCommand(pattern) {
  const command = readRecipe("mcpin", "README.md").commands.find((line) => pattern.test(line));
  return command ?? expect.fail(`The README has no command that matches ${pattern}.`);
}

describe.each(Object.keys(PACKAGE_SOURCES))("the README's commands, with %s", (source) => {
  let baseProject;

  beforeAll(async () => {
    baseProject = createProject("readme");
    const installCommand = findReadmeCommand(/^npm install .*git\+/);
    await baseProject.run(installCommand.replace(/git\+\S+/, await PACKAGE_SOURCES[source]()));
    await baseProject.run("npm install -D typescript @modelcontextprotocol/server-filesystem");
    baseProject.writeFile("hello.txt", FILE_CONTENT);
    baseProject.writeFile("model.ts", createModelSource({ read_text_file: { path: "hello.txt" } }));
  });

  test("the library and the voice load", async () => {
    await baseProject.run(`node --input-type=module -e 'await import("mcpin"); await import("mcpin/tutti");'`);
  });

  test("one tool adds at most 8 files and 120 lines of TypeScript with the package runtime", async () => {
    const project = cloneProject(baseProject, "package");
    await project.run(findReadmeCommand(/^npx mcpin add /).replace(" -- ", " --tools read_text_file -- "));
    const paths = project.listFiles("mcps");
    const sourceText = paths
      .filter((path) => path.endsWith(".ts"))
      .map(project.readFile)
      .join("");
    expect(paths).toContain("mcps/fs/read_text_file.ts");
    expect(paths.length, paths.join("\n")).toBeLessThanOrEqual(8);
    expect(sourceText.match(/\n/g).length).toBeLessThanOrEqual(120);
  });

  describe.each(RUNTIME_MODES)("and the %s runtime", (mode) => {
    let project;

    beforeAll(async () => {
      project = cloneProject(baseProject, mode);
      await project.addServers(findReadmeCommand(/^npx mcpin add /));
      expectRuntimeMode(project, mode);
    });

    test("an agent loop calls the filesystem server", async () => {
      project.writeFile("agent.ts", createAgentSource(["fs"], ".ts"));
      const { stdout } = await project.run("node agent.ts");
      expect(parseToolOutputs(stdout)).toEqual({ read_text_file: FILE_CONTENT });
    });

    test(`the tools compile under strict options and run${mode === "copy" ? " without mcpin" : ""}`, async () => {
      project.writeFile("tsconfig.json", { compilerOptions: STRICT_OPTIONS, include: ["main.ts", "mcps"] });
      project.writeFile("main.ts", TYPED_CALL);
      await project.run("npm pkg set type=module && npx mcpin update");
      if (mode === "copy") await project.run("npm uninstall mcpin");
      expect(project.hasFile("node_modules/mcpin")).toBe(mode === "package");
      await project.run("npx tsc");
      expect((await project.run("node out/main.js")).stdout).toBe(`${FILE_CONTENT}\n`);
    });
  });
});
