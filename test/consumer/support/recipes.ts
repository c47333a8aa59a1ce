import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { repositoryDirectory } from "./paths.ts";

const EXAMPLE_URL = "https://mcp.example.com/mcp";
const CODE_BLOCK = /^```(?<language>\w+)\n(?<code>.*?)^```$/gms;
const PATH_COMMENT = /^\/\/ (?<path>[\w./[\]-]+\.\w+)\n/;

/**
 * The code blocks under a page's title or `##` heading: all `blocks`, the lines of `sh` blocks as `commands`, and as
 * `files` each block whose first line is a comment with its path, such as `// app/route.ts`.
 */
export function readRecipe(heading, page = "docs/recipes.md") {
  const sections = readFileSync(join(repositoryDirectory, page), "utf8").replace(/^# /, "").split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  if (section === undefined) throw new Error(`${page} has no heading "${heading}".`);
  const blocks = [...section.matchAll(CODE_BLOCK)].map(({ groups: { language, code } }) => ({
    language,
    code,
    path: PATH_COMMENT.exec(code)?.groups.path,
  }));
  return {
    blocks,
    commands: blocks.filter(({ language }) => language === "sh").flatMap(({ code }) => code.trim().split("\n")),
    files: Object.fromEntries(blocks.filter(({ path }) => path).map(({ path, code }) => [path, code])),
  };
}

/**
 * Runs a recipe's commands in order, each `mcpin add` with its install lines, then writes its files. `serverUrl`
 * replaces the example URL.
 */
export async function applyRecipe(project, { commands, files }, serverUrl = undefined) {
  for (const command of commands) {
    const localCommand = command.replace(EXAMPLE_URL, () => serverUrl ?? expect.fail(`"${command}" needs serverUrl.`));
    await (/\bmcpin add\b/.test(command) ? project.addServers : project.run)(localCommand);
  }
  for (const [path, code] of Object.entries(files)) project.writeFile(path, code);
}
