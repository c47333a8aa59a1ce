import { beforeAll, describe, expect, test } from "vitest";
import { AWKWARD_TOOLS } from "./support/awkward-tools.ts";
import { cloneProject, createInstalledProject, expectRuntimeMode, RUNTIME_MODES } from "./support/project.ts";
import { createScriptedCommand, startScriptedServer } from "./support/servers.ts";

const ESLINT_CONFIG = `import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

export default defineConfig(js.configs.recommended, tseslint.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
});
`;

let baseProject;
let serverUrl;

beforeAll(async () => {
  serverUrl = await startScriptedServer();
  // typescript-eslint does not support TypeScript 6.1 or later.
  const packages = ["eslint", "@eslint/js", "typescript-eslint", "typescript@~6.0", "@biomejs/biome"];
  baseProject = await createInstalledProject("lint", [...packages, "@modelcontextprotocol/server-filesystem"]);
  baseProject.writeFile("eslint.config.js", ESLINT_CONFIG);
  baseProject.writeFile("tsconfig.json", {
    compilerOptions: { target: "esnext", module: "nodenext", types: ["node"], strict: true, skipLibCheck: true },
  });
});

describe.each(RUNTIME_MODES)("vendored code with the %s runtime", (mode) => {
  let project;

  beforeAll(async () => {
    project = cloneProject(baseProject, mode);
    const awkwardCommand = createScriptedCommand({ tools: AWKWARD_TOOLS, instructions: "Use `${name}` with care." });
    await project.addServers(
      "npx mcpin add --name fs -- npx @modelcontextprotocol/server-filesystem .",
      `npx mcpin add --name awkward --env 'LOG=\${LOG:-warn}' -- ${awkwardCommand}`,
      `npx mcpin add --name oauth --tools echo,typed ${serverUrl}`,
      `npx mcpin add --name bearer --tools echo -H 'Authorization: Bearer token' ${serverUrl}/bearer`,
    );
    expectRuntimeMode(project, mode);
    expect(JSON.parse(project.readFile("mcps/awkward/tools.lock.json")).tools).toHaveLength(AWKWARD_TOOLS.length);
  });

  test("has no typescript-eslint strictTypeChecked finding", async () => {
    const { stdout } = await project.runUnchecked("npx eslint --report-unused-disable-directives --format json mcps");
    const results = JSON.parse(stdout);
    const findings = results.flatMap(({ filePath, messages }) =>
      messages.map(({ line, ruleId, message }) => `${filePath}:${line} ${ruleId} ${message}`),
    );
    expect(findings).toEqual([]);
    expect(results).toHaveLength(project.listFiles("mcps").filter((path) => path.endsWith(".ts")).length);
  });

  test("has no finding of Biome's default rules, at any severity", async () => {
    const { stdout, stderr } = await project.runUnchecked("npx biome lint --max-diagnostics=none mcps");
    expect(stderr + stdout).toMatch(/^Checked \d{2,} files in \S+ No fixes applied\.\n$/);
  });
});
