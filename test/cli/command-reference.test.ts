import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROGRAMS } from "../../src/cli/programs.ts";
import { EXIT_CODES } from "../../src/ipc/exit-codes.ts";
import { repository } from "../support/project.ts";

const page = readFileSync(join(repository, "docs/commands.md"), "utf8");
const sections = page.split(/^#+ /m);
const commandSections = sections.filter((section) => section.startsWith("`mcpin "));
const listMatches = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match).sort();
const findSection = (heading) => sections.find((section) => section.startsWith(`${heading}\n`));
const getCommandName = (section) => /^`mcpin ([a-z]+)/.exec(section)[1];
const listDocumentedOptions = (section) => listMatches(section, /^\| `(-[^`]+)`/gm);

/** The first column of the list under `heading` in the output of `mcpin <argv> --help`. */
async function listHelpTerms(argv, heading) {
  let help = "";
  const stream = { write: (text) => (help += text) };
  expect(await PROGRAMS.mcpin([...argv, "--help"], { stdout: stream, stderr: stream } as any), help).toBe(0);
  const list = help.split("\n\n").find((paragraph) => paragraph.startsWith(`${heading}:\n`)) ?? "";
  return listMatches(list, /^ {2}(\S+(?: \S+)*)/gm);
}

test("the reference has exactly the commands of --help, with their arguments", async () => {
  const usages = (await listHelpTerms([], "Commands")).map((usage) =>
    // `call` declares its required arguments as optional, so that --help works without them.
    usage.replace(" [options]", "").replace("call [server] [tool]", "call <server> <tool>"),
  );
  expect(commandSections.map((section) => /^`mcpin (.*)`/.exec(section)[1]).sort()).toEqual(usages.sort());
});

test("the reference has exactly the global options of --help", async () => {
  expect(listDocumentedOptions(findSection("Global options"))).toEqual(await listHelpTerms([], "Options"));
});

test.each(commandSections.map((section) => [getCommandName(section), section]).filter(([name]) => name !== "help"))(
  "the reference has exactly the options of `mcpin %s --help`",
  async (name, section) => {
    expect([...listDocumentedOptions(section), "-h, --help"].sort()).toEqual(await listHelpTerms([name], "Options"));
  },
);

test("the reference has the exit code of every error code", () => {
  const rows = [...findSection("Exit codes").matchAll(/^\| (\d+) +\| `(\w+)`/gm)];
  expect(Object.fromEntries(rows.map(([, exitCode, code]) => [code, Number(exitCode)]))).toEqual(EXIT_CODES);
});

test("the reference has exactly the MCPIN_ variables that the source names", () => {
  const source = globSync("src/**/*.ts", { cwd: repository, exclude: ["**/*.test.ts"] })
    .map((path) => readFileSync(join(repository, path), "utf8"))
    .join("\n");
  expect(listMatches(findSection("Environment variables"), /^\| `(MCPIN_\w+)`/gm)).toEqual([
    ...new Set(listMatches(source, /["`{](MCPIN_\w+)/g)),
  ]);
});
