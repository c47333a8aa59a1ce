import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, getInstalledPath, repository } from "../support/project.ts";
import { logIn, startRemoteServer } from "../support/remote-server.ts";

const page = readFileSync(join(repository, "docs/sign-in.md"), "utf8");
const listCodeBlocks = (language) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\\r?\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

// Declarations for the names that the examples expect from the application.
const APPLICATION = `import type { generateText as generate, LanguageModel } from "ai";
declare global {
  const generateText: typeof generate;
  const createMcpConnection: typeof import("./mcps/linear/client.js").createMcpConnection;
  const model: LanguageModel;
  const prompt: string;
  const user: { id: string };
  function loadAccessToken(id: string): Promise<string>;
  function showForm(message: string, schema: object, signal: AbortSignal): Promise<Record<string, string> | undefined>;
}`;

test("the commands of docs/sign-in.md run, and its code compiles", async () => {
  const project = createProject({ compilerOptions: { noUnusedLocals: false, lib: ["ES2022"], types: ["node"] } });
  symlinkSync(getInstalledPath("undici"), project.path("node_modules/undici"), "junction");
  const remote = await startRemoteServer(project);
  // Without a terminal, `add` does not start a login.
  await logIn(project, remote.url, "ada");
  const commands = listCodeBlocks("sh").join("").replace(/ +#.*/g, "").trim().split(/\r?\n/);
  expect(commands).toHaveLength(4);
  for (const command of commands) {
    const [, ...args] = command.split(" ").map((argument) => (argument.includes("://") ? remote.url : argument));
    if (args[0] === "login") await logIn(project, args[1], "ada");
    else await project.runExpectingSuccess(args);
  }
  expect(await project.mcpin(["token", "linear"])).toMatchObject({ code: 4 });

  expect(listCodeBlocks("ts")).toHaveLength(3);
  for (const [index, source] of listCodeBlocks("ts").entries()) project.write(`example${index}.ts`, source);
  project.write("application.d.ts", APPLICATION);
  expect(await project.typecheck()).toBe("");
});

test("the config of docs/sign-in.md is valid", async () => {
  const project = createProject();
  project.write("mcpin.json", listCodeBlocks("json")[0]);
  await project.runExpectingSuccess(["validate"], { env: { CRM_SECRET: "secret" } });
});
