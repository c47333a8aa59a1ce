import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { createProject, repository } from "./project.ts";
import { createScriptedServer } from "./servers.ts";

/** A project with the scripted server, and helpers that identify the process a server name resolves to. */
export function createConfigProject(script = {}) {
  const project = createProject();
  const server = createScriptedServer(project, script);
  return {
    project,
    server,
    /** The server's entry, identified by its variable `WHO`. */
    entry: (who, overrides = {}) => ({ ...server.entry, env: { WHO: who }, ...overrides }),
    /** The `pid`, `cwd`, `env` and `argv` of the server that the arguments name. */
    whoami: async (args, options = {}) =>
      JSON.parse((await project.runExpectingSuccess(["call", ...[args].flat(), "whoami"], options)).stdout),
    /** Runs `mcpin`, expects exit 2, and returns its stderr. */
    async runExpectingUsageError(args, options = {}) {
      const { code, stdout, stderr } = await project.mcpin(args, options);
      expect(code, stdout + stderr).toBe(2);
      return stderr;
    },
  };
}

/** A SKILL.md that declares servers in its frontmatter. */
export const renderSkillFile = (servers, description = "A skill") =>
  `---\nname: skill\ndescription: ${description}\nmcp-servers:\n${Object.entries<object>(servers)
    .map(([name, entry]) => `  - ${JSON.stringify({ name, ...entry })}\n`)
    .join("")}---\n\n# Skill\n`;

export const getExampleSkillPath = (name) => join(repository, "examples/skills", name);

/** The arguments of each `mcpin` line in an example skill. */
export const readDocumentedCommands = (name) =>
  [...readFileSync(join(getExampleSkillPath(name), "SKILL.md"), "utf8").matchAll(/^mcpin (.*)$/gm)].map(([, line]) =>
    line.match(/(?:[^ ']|'[^']*')+/g).map((arg) => arg.replaceAll("'", "")),
  );
