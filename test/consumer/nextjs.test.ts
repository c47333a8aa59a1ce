import { renameSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { createModelSource, parseToolOutputs } from "./support/model.ts";
import { cloneProject, createProject, expectRuntimeMode, RUNTIME_MODES, tarballPath } from "./support/project.ts";
import { applyRecipe, readRecipe } from "./support/recipes.ts";
import { ECHO_OUTPUT, findFreePort, startScriptedServer } from "./support/servers.ts";

// The settings of create-next-app. `next build` adds the remaining defaults, including the target.
const TSCONFIG = { compilerOptions: { strict: true, module: "esnext", moduleResolution: "bundler" } };

// This server is not a dependency of the project, so it runs from its package lock.
const MEMORY_ROUTE = `import { readGraphTool } from "../../../mcps/memory";
export async function POST() {
  return Response.json(await readGraphTool.execute!({}, { toolCallId: "1", messages: [] } as never));
}`;

let baseProject;
let serverUrl;

beforeAll(async () => {
  serverUrl = await startScriptedServer();
  baseProject = createProject("nextjs");
  baseProject.writeFile("package.json", { private: true });
  baseProject.writeFile("tsconfig.json", TSCONFIG);
  baseProject.writeFile("notes/hello.txt", "hello from a file");
  baseProject.writeFile("data/customers.csv", "id,name\n");
  baseProject.writeFile("model.ts", createModelSource({ read_text_file: { path: "hello.txt" }, echo: { id: 1 } }));
  await baseProject.run(`npm install ${tarballPath} next react react-dom typescript @types/react @types/node`);
});

describe.each(RUNTIME_MODES)("Next.js with the %s runtime", (mode) => {
  let project;
  let buildOutput;

  beforeAll(async () => {
    project = cloneProject(baseProject, mode);
    await applyRecipe(project, readRecipe("Next.js"), serverUrl);
    await project.run("npx mcpin add --name memory --tools read_graph -- npx -y @modelcontextprotocol/server-memory");
    project.writeFile("app/api/memory/route.ts", MEMORY_ROUTE);
    expectRuntimeMode(project, mode);
    buildOutput = await project.run("npx next build");
  });

  test("builds for the default target without a warning", () => {
    expect(JSON.parse(project.readFile("tsconfig.json")).compilerOptions.target).toBe("ES2017");
    expect(buildOutput.stderr).toBe("");
    expect(buildOutput.stdout).not.toMatch(/warn|⚠/i);
  });

  test("traces no unrelated project file", () => {
    const projectFiles = project
      .listFiles(".next/standalone")
      .map((path) => path.replace(".next/standalone/", ""))
      .filter((path) => !/^(?:node_modules|\.next)\/|^mcpin\.json$/.test(path));
    expect(projectFiles.sort()).toEqual(["package.json", "server.js"]);
  });

  test("the standalone server calls a stdio tool, an HTTP tool and, with no registry, a locked package", async () => {
    // Outside the project, a package that was not traced cannot be resolved.
    const deployment = createProject("deployment");
    renameSync(project.resolvePath(".next/standalone"), deployment.rootDirectory);
    const MCPIN_PACKAGES_DIR = deployment.resolvePath("mcp-packages");
    await project.run("npx mcpin install", { MCPIN_PACKAGES_DIR });
    const { origin } = await deployment.startServer("node server.js", /127\.0\.0\.1:(\d+).*Ready/s, {
      HOSTNAME: "127.0.0.1",
      PORT: String(await findFreePort()),
      MCPIN_ROOT: project.rootDirectory,
      MCPIN_PACKAGES_DIR,
      npm_config_offline: "true",
      npm_config_cache: deployment.resolvePath("empty-cache"),
    });
    const response = await fetch(`${origin}/api/agent`, { method: "POST", body: "What is in hello.txt?" });
    expect(response.status).toBe(200);
    expect(parseToolOutputs(await response.text())).toEqual({ read_text_file: "hello from a file", echo: ECHO_OUTPUT });
    expect(await (await fetch(`${origin}/api/memory`, { method: "POST" })).text()).toContain("entities");
  });
});
