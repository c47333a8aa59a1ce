import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createModelSource } from "../consumer/support/model.ts";
import { createExampleProject, listBlocks, parseTranscript, splitLines } from "../support/documented.ts";

const EXAMPLE_DIRECTORY = "/home/me/app";
const EXAMPLE_URL = "http://127.0.0.1:8080/mcp";

/** Matches the lines of a transcript's step, in which "..." stands for any number of lines. */
const createOutputPattern = (lines) =>
  new RegExp(`^${lines.map((line) => (line === "..." ? "(?:.*\\n)*" : `${RegExp.escape(line)}\\n`)).join("")}$`);

test("the README's transcripts are what one session prints", { timeout: 600_000 }, async () => {
  const { project, useRegistry, runShell, startServing } = createExampleProject();
  useRegistry();
  rmSync(project.path("tsconfig.json"));
  project.write("model.ts", createModelSource({ read_text_file: { path: "notes.txt" } }));
  let url = EXAMPLE_URL;

  async function runCommand(command) {
    if (!command.endsWith("&"))
      return runShell(command.replace(EXAMPLE_URL, url), Number(/# exit (\d+)/.exec(command)?.[1] ?? 0));
    const { urls, output } = await startServing(command);
    [url] = urls;
    return output.stderr;
  }

  // documented-vendoring.test.ts and test/consumer run the `sh` blocks.
  const blocks = listBlocks("README.md").filter(({ language }) => language !== "sh");
  expect(blocks.filter(({ language }) => language === "console").length).toBeGreaterThan(2);
  for (const { language, text } of blocks) {
    if (language !== "console") {
      project.write(/^\/\/ (\S+)\n/.exec(text)[1], text.slice(text.indexOf("\n") + 1));
      continue;
    }
    for (const { command, output } of parseTranscript(text)) {
      const printed = (await runCommand(command)).replaceAll(project.root, EXAMPLE_DIRECTORY).replace(url, EXAMPLE_URL);
      const actual = splitLines(printed).map((line) => `${line}\n`);
      expect.soft(actual.join(""), `${command}\n${printed}`).toMatch(createOutputPattern(output));
    }
  }
});
