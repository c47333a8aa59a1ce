import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { repository } from "../support/project.ts";

const readFile = (file) => readFileSync(join(repository, file), "utf8");
const validateConfig = new Ajv({ strict: false }).compile(JSON.parse(readFile("dist/mcpin.schema.json")));

test("the documented examples of mcpin.json are valid", () => {
  // These pages show other clients' files.
  const pages = globSync(["README.md", "docs/*.md"], { cwd: repository }).filter((page) => !/clients|serve/.test(page));
  const examples = pages
    .flatMap((page) => [...readFile(page).matchAll(/```jsonc?\n([\s\S]*?)```/g)])
    .map(([, text]) => parse(text))
    .filter((config) => config?.mcpServers);
  expect(examples.length).toBeGreaterThanOrEqual(4);
  for (const example of examples)
    expect(validateConfig(example), JSON.stringify([example, validateConfig.errors])).toBe(true);
});

const createConfig = (fields) => ({ mcpServers: { notes: { command: "node", ...fields } } });

test.each([
  { requirePined: true },
  createConfig({ url: "https://example.com/mcp" }),
  createConfig({ requireAproval: "all" }),
  createConfig({ requireApproval: "destructiv" }),
  createConfig({ oauth: { clientID: "a" } }),
  createConfig({ vendor: { out: "mcps", folder: "notes", runtime: "packaged" } }),
  createConfig({ toolOverrides: { find: { hdie: [] } } }),
  createConfig({ toolOverrides: { find: { constraints: { tags: { items: { maxLenght: 1 } } } } } }),
])("%j is invalid", (config) => {
  expect(validateConfig(config)).toBe(false);
});
