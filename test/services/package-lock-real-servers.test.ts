import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, repository } from "../support/project.ts";

const readNpmSetting = (key) =>
  execFileSync("npm", ["config", "get", key], { cwd: repository, encoding: "utf8" }).trim();

const BROWSER_ARGS = [
  `--config=${join(repository, "examples/skills/browser/playwright.json")}`,
  "--no-sandbox",
  `--executable-path=${process.env.CHROMIUM ?? "/usr/bin/chromium"}`,
];

test.each([
  ["@modelcontextprotocol/server-filesystem", ["."], ["list_directory", "path=."], "[FILE] mcpin.json"],
  ["@modelcontextprotocol/server-memory", [], ["read_graph"], "entities"],
  ["@playwright/mcp@latest", BROWSER_ARGS, ["browser_evaluate", "function=() => 6 * 7000"], "42000"],
])("%s works from its package lock with no registry", { timeout: 600_000 }, async (specifier, args, call, expected) => {
  const project = createProject();
  const settings = ["registry", "cache", "cafile"].map((key) => `${key}=${readNpmSetting(key)}\n`);
  project.write(".npmrc", settings.filter((line) => !line.endsWith("=null\n")).join(""));
  await project.runExpectingSuccess(["add", "--name", "s", "--lock-only", "--", "npx", "-y", specifier, ...args]);
  expect(project.read("mcps/s/package/package-lock.json")).not.toContain('"resolved"');

  project.write(".npmrc", "offline=true\ncache=empty-cache\n");
  expect((await project.runExpectingSuccess(["call", "s", ...call])).stdout).toContain(expected);
  await project.runExpectingSuccess(["check"]);
  expect(project.exists("empty-cache")).toBe(false);
});
