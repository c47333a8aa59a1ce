import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/project.ts";

const page = readFileSync(join(repository, "docs/architecture.md"), "utf8");
const listMatches = (pattern) => [...page.matchAll(pattern)].map(([, match]) => match);
const paths = listMatches(/`((?:src|test|docs|\.ci|\.github)\/[^`]*)`/g);

test("every path that docs/architecture.md names exists", () => {
  expect(paths).toContain("src/tools/tool-set.ts");
  expect(paths.filter((path) => !existsSync(join(repository, path)))).toEqual([]);
});

test.each(["src", "src/runtime"])("docs/architecture.md names every directory of %s", (parent) => {
  const directories = readdirSync(join(repository, parent), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${parent}/${name}`);
  expect(paths).toEqual(expect.arrayContaining(directories));
});

test("every npm script that docs/architecture.md names exists", () => {
  const { scripts } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(listMatches(/`npm run ([\w:]+)/g)));
});
