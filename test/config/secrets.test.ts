import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createConfigProject } from "../support/config.ts";
import { createToolDefinition } from "../support/servers.ts";

const readWrittenFiles = (project) =>
  JSON.stringify([project.read("mcpin.json"), ...["mcps", ".claude", "../home"].map(project.snapshot)]);

test("no part of a password in an argument reaches a written file", async () => {
  const { project, server } = createConfigProject();
  const fillers = await fc.sample(fc.array(fc.string({ maxLength: 4 }), { minLength: 3, maxLength: 3 }), {
    seed: 13,
    numRuns: 24,
  });
  // A marker after each random chunk makes any leaked part recognizable.
  const passwords = fillers.map((chunks) => chunks.map((chunk) => `${chunk.replaceAll("${", "$")}Hunter`).join(""));
  const formats = [
    "Server=h;Password=PW;Encrypt=true",
    "postgres://ada:PW@db/app",
    "ada:PW@tcp(db)/app",
    "--password=PW",
  ];
  const args = passwords.map((password, index) => formats[index % formats.length].replace("PW", () => password));
  const { stdout } = await project.runExpectingSuccess([
    "add",
    "--json",
    "--name",
    "s",
    "--",
    ...server.command,
    ...args,
  ]);
  await project.runExpectingSuccess(["skill", "s"]);
  expect(readWrittenFiles(project)).not.toContain("Hunter");
  expect(JSON.parse(stdout).variables).toHaveLength(args.length);
});

test("a variable's value in a catalog is replaced by its name, and a new value is not drift", async () => {
  const createTools = (url) => [
    createToolDefinition(
      "query",
      {},
      {
        description: `Runs a verbose postgres query on ${url} in us-east-1`,
        inputSchema: {
          type: "object",
          properties: {
            database: { type: "string", default: url },
            level: { enum: ["verbose", "quiet"] },
            region: { enum: ["us-east-1", "eu-west-1"] },
          },
        },
      },
    ),
  ];
  const [firstUrl, secondUrl] = ["postgres://ada:Hunter2x@db/app", "postgres://other/app"];
  const { project, server } = createConfigProject({ tools: createTools(firstUrl), instructions: `Uses ${firstUrl}.` });
  const variables = { DATABASE_URL: firstUrl, LOG: "verbose", REGION: "us-east-1", PGPASSWORD: "postgres" };
  const env = Object.fromEntries(Object.keys(variables).map((name) => [name, `\${${name}}`]));
  project.write(".mcp.json", { mcpServers: { s: { ...server.entry, env } } });
  for (const args of [
    ["list", "s"],
    ["add", "s"],
    ["skill", "s", "--name", "copy"],
  ])
    await project.runExpectingSuccess(args, { env: variables });
  expect(readWrittenFiles(project)).not.toContain("Hunter2x");
  const lock = project.readJson("mcps/s/tools.lock.json");
  const [expected] = createTools("${DATABASE_URL}");
  delete expected.inputSchema.properties.database.default;
  expect([lock.tools[0].definition, lock.instructions]).toEqual([expected, "Uses ${DATABASE_URL}."]);

  server.rewrite({ tools: createTools(secondUrl), instructions: `Uses ${secondUrl}.` });
  await project.runExpectingSuccess(["check"], { env: { ...variables, DATABASE_URL: secondUrl, LOG: "quiet" } });
});
