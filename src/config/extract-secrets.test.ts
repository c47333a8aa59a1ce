import * as fc from "fast-check";
import { expect, test } from "vitest";
import { extractSecrets } from "./extract-secrets.ts";
import { escapeTemplate, fillTemplate } from "./template.ts";

const TOKEN = "q8Zr3LmN0pXw7Yt2Vb9K";
const extractFromArgs = (...args) => extractSecrets({ command: "server", args, env: {} }, "s") as any;
const expandVariables = (text, values) => fillTemplate(text, ({ name }) => values.get(name) ?? `\${${name}}`);

test.each([
  [["--api-key", "hunter2"]],
  [["--password", "./hunter2"]],
  [["--password=a hunter2"]],
  [["--user", "ada:hunter2"]],
  [["-e", "PGPASSWORD=hunter2"]],
  [["--env=GITHUB_TOKEN=hunter2"]],
  [["postgres://ada:hunter2@db:5432/app"]],
  [["postgres://ada:p@ss#hunter2@db/app"]],
  [["postgres://ada:a/hunter2@db/app"]],
  [["redis://:hunter2@cache"]],
  [["Server=db;User Id=ada;Password=hunter2;"]],
  [["jdbc:sqlserver://db:1433;user=ada;password=hunter2"]],
  [["--header", "Authorization: Bearer hunter2"]],
  [["--header", "Authorization:Bearer hunter2"]],
  [["--header=X-Api-Key: hunter2"]],
  [["--config", '{"url":"https://example.com","apiKey":"hunter2"}']],
  [["-c", String.raw`run "{\"token\":\"hunter2\"}"`]],
  [["-c", 'npx proxy https://example.com/mcp --header "Authorization: Bearer hunter2"']],
  [["-c", "TOKEN='a hunter2' server --secret hunter2"]],
  [["-c", "server ghp_hunter2Abcdefghijk1234"]],
  [["https://example.com/mcp?tenant=${TENANT}&key=hunter2"]],
  [["https://example.com/mcp#access_token=hunter2"]],
  [[`https://example.com/hunter2${TOKEN}/mcp`]],
  [[`https://example.com/mcp?hunter2${TOKEN}`]],
  [["--anything", `hunter2${TOKEN}`]],
  [["Server=h;Password=a&hunter2;Encrypt=true"]],
  [["Server=h;Password=a;b=hunter2;Encrypt=true"]],
  [['Server=h;Password="a;Server=hunter2";Encrypt=true']],
  [["Driver={SQL};Pwd = {a}};Uid=hunter2};Uid=ada"]],
  [["host=db password='a port=hunter2' dbname=app"]],
  [["Password=hunter2;Server=${HOST}"]],
  [["postgres://ada@srv:hunter2@${HOST}/app"]],
  [["jdbc:sqlserver://db:1433;user=ada@srv;password=a@hunter2"]],
  [["scott/hunter2@db:1521/orcl"]],
  [["-u", "ada", "-p", "hunter2"]],
  [["--password", "-hunter2"]],
  [["eyJhbGci.hunter2.c2ln"]],
])("the secret in %j is extracted, and expanding the variables restores it", (args) => {
  const { entry, values } = extractFromArgs(...args);
  expect(JSON.stringify(entry)).not.toContain("hunter2");
  expect(entry.args.map((arg) => expandVariables(arg, values))).toEqual(args);
});

test.each([
  [["-y", "@modelcontextprotocol/server-filesystem@2026.8.31", "/home/ada/projects/secret"]],
  [["npm-check-updates-server", "secret-manager-mcp", "hf-mcp-server-tools"]],
  [["run", "-e", "GITHUB_TOKEN", "-v", "auth:/data", "ghcr.io/acme/auth:latest"]],
  [["run", "auth:login", "--user", "1000:1000"]],
  [["--auth", "none", "--auth=oauth", "--no-auth", "start"]],
  [["--key", "./server.key", "--credentials", "service-account.json", "--token-file", "tokens"]],
  [["--sort-key", "name", "--max-token", "4096", "--project-key=OPS"]],
  [["--rev", "9fceb02d0ae598e95dc970b74767f19372d61af8", "--tenant-id=123e4567-e89b-12d3-a456-426614174000"]],
  [["git+https://github.com/acme/server@v1.2.0", "ssh://git@example.com/repo", "http://localhost:3000/@scope/mcp"]],
  [["npm:server@1.2.0", "github:acme/server@main", "acme/db:16@sha256:ab", "mailto:ada@example.com"]],
  [["postgres://db:5432/app?user=ada@example.com", "-u", "1000", "-p", "8080:80"]],
  [["https://auth:8443/mcp?transport=sse&read_only=true"]],
  [["--token", "${TOKEN}", "--key=${env:KEY:-fallback}", "postgres://token:${PASSWORD}@db"]],
  [["--header", "Authorization: Bearer ${TOKEN}", "--header", "Accept: text/plain"]],
])("nothing is extracted from %j", (args) => {
  expect(extractFromArgs(...args)).toMatchObject({ entry: { args }, values: new Map() });
});

const PASSWORD_TEMPLATES = [
  ["postgres://ada:PW@db.example.com:5432/app?sslmode=require"],
  ["--dsn=mongodb+srv://ada:PW@db/app"],
  ["-e", "REDIS_URL=redis://:PW@cache"],
  ["https://ada:PW@example.com/mcp"],
  ["postgres://db/app?user=ada&password=PW&sslmode=require"],
  ["jdbc:sqlserver://db:1433;user=ada;password=PW;encrypt=true"],
  ["jdbc:oracle:thin:ada/PW@//db:1521/app"],
  ["ada:PW@tcp(db:3306)/app"],
  ["Server=h;Password=PW;Encrypt=true"],
  ["--connection=Pwd=PW;Server=h"],
  ["host=db password=PW dbname=app"],
  ["--password", "PW"],
  ["--db-password=PW"],
  ["--env=PGPASSWORD=PW"],
  ["--user", "ada:PW"],
  ["--header", "X-Api-Key: PW"],
];

test("a password of arbitrary printable characters is extracted whole, and expands to the original", async () => {
  const unit = fc.oneof(fc.constantFrom(..."@:/?#&;=\"'{}\\$ -"), fc.string({ minLength: 1, maxLength: 1 }));
  await fc.assert(
    fc.property(
      fc.constantFrom(...PASSWORD_TEMPLATES),
      fc.string({ unit, minLength: 3, maxLength: 24 }).filter((password) => !password.startsWith(" ")),
      (template, password) => {
        const plant = (text) => template.map((arg) => arg.replace("PW", () => text));
        const { entry, values } = extractFromArgs(...plant(password).map(escapeTemplate));
        expect(entry.args.map((arg) => expandVariables(arg, values))).toEqual(plant(password));
        // Only a value's enclosing quotes and its final separator are syntax.
        const remainder = entry.args.map((arg) => arg.replace(/["'{]?\$\{MCP_\w+\}["'}]?(?:;(?=$))?/g, "PW"));
        expect(remainder).toEqual(template);
      },
    ),
    { seed: 13, numRuns: 5000 },
  );
});

test("headers, URL credentials and the client secret are extracted from an HTTP entry", () => {
  const { entry, values } = extractSecrets(
    {
      url: "https://ada:pw@example.com/mcp?key=a'b;c&page=2",
      headers: { "X-Tenant": "a${$}{b}", Cookie: "id=${ID}; session_token=abc" },
      oauth: { clientId: "app", clientSecret: "shh" },
    },
    "s",
  );
  expect(entry).toEqual({
    url: "https://ada:${MCP_S_PASSWORD}@example.com/mcp?key=${MCP_S_KEY}&page=2",
    headers: { "X-Tenant": "${MCP_S_X_TENANT}", Cookie: "id=${ID}; session_token=${MCP_S_SESSION_TOKEN}" },
    oauth: { clientId: "app", clientSecret: "${MCP_S_OAUTH_CLIENT_SECRET}" },
  });
  expect([...values.values()]).toEqual(["pw", "a'b;c", "a${b}", "abc", "shh"]);
  expect(extractSecrets(entry, "s").entry).toEqual(entry);
});

test("two secrets under one name get two variables", () => {
  const { entry } = extractFromArgs("--token", "one", "--token", "two", "--token", "one");
  expect(entry.args.filter((arg) => arg !== "--token")).toEqual([
    "${MCP_S_TOKEN}",
    "${MCP_S_TOKEN_2}",
    "${MCP_S_TOKEN}",
  ]);
});

// A quadratic search takes some 30 billion steps over one of these, far beyond the test's timeout.
test.each([
  "a=",
  "a",
  "a://",
  "a://a:",
  "a://a/",
  "a: ",
  "key: ${A} ",
  " ",
  "--a ",
  '"a":',
  '"a":"\\',
  "${",
  "a=' ",
  "?a&",
  "; ",
  "1",
  "x-",
])("250,000 characters of %j are scanned in linear time", (chunk) => {
  const text = chunk.repeat(250_000 / chunk.length);
  for (const arg of [text, `key=${text}`, `https://host/${text}`])
    expect(extractFromArgs(arg).entry.args).toHaveLength(1);
});
