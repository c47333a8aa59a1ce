import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { getExampleSkillPath, readDocumentedCommands } from "../support/config.ts";
import { createProject, getInstalledPath } from "../support/project.ts";

/** Copies an example skill into a project in which `npx` finds the installed packages, and runs its commands. */
async function runExample(name, env, rewriteArgument = (argument) => argument) {
  const project = createProject();
  cpSync(getExampleSkillPath(name), project.path(`.claude/skills/${name}`), { recursive: true });
  rmSync(project.path("node_modules"), { recursive: true });
  symlinkSync(getInstalledPath(), project.path("node_modules"), "junction");
  project.write("../home/.npmrc", "offline=true\nupdate-notifier=false\n");
  const printed = [];
  for (const args of readDocumentedCommands(name))
    printed.push((await project.runExpectingSuccess(args.map(rewriteArgument), { env })).stdout);
  return { project, printed };
}

test("the postgres example queries a real database", async () => {
  const DATABASE_URL = process.env.MCPIN_TEST_POSTGRES_URL;
  expect(DATABASE_URL, "Set MCPIN_TEST_POSTGRES_URL to the URL of a PostgreSQL database").toBeTruthy();
  const env = { DATABASE_URL };
  const { project, printed } = await runExample("postgres", env);
  expect(JSON.parse(printed[0])).toEqual([{ name: new URL(DATABASE_URL).pathname.slice(1) }]);
  const write = await project.mcpin(["call", "postgres", "query", "sql=create table t (n int)"], { env });
  expect([write.code, write.stdout + write.stderr]).toEqual([1, expect.stringContaining("read-only")]);
});

test("the browser example keeps a page open across calls", async () => {
  const candidatePaths = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
  const CHROMIUM = process.env.CHROMIUM ?? candidatePaths.find(existsSync);
  expect(CHROMIUM, "Put chromium on the PATH, or set CHROMIUM").toBeTruthy();
  const requests = [];
  const site = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader("content-type", "text/html");
    response.end(`<button onclick="fetch('/clicked')">Press me</button>`);
  });
  await new Promise<void>((resolve) => site.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void site.close().closeAllConnections());

  const env = { CHROMIUM, CHROMIUM_SANDBOX: String(process.getuid?.() !== 0) };
  const { printed } = await runExample("browser", env, (argument) =>
    argument.replace("localhost:3000", `127.0.0.1:${site.address().port}`),
  );
  expect(printed[1]).toContain('button "Press me"');
  const [, screenshot] = /^\[image\/png, \d+ bytes\] (.+)$/m.exec(printed[3]);
  expect(readFileSync(screenshot, "latin1").slice(1, 4)).toBe("PNG");
  expect(requests.filter((path) => path !== "/favicon.ico")).toEqual(["/", "/clicked"]);
}, 120_000);
