import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import {
  CLIENT_CREDENTIALS,
  listenOnLoopback,
  logIn,
  REGISTERED_CLIENT,
  relayRequest,
  startRemoteServer,
} from "../support/remote-server.ts";
import { createScriptedServer, getServerFilePath } from "../support/servers.ts";

// Every planted secret contains this string.
const PLANTED = "planted";

/** Runs commands and records their output. `expectNoLeak` also searches the files and the daemon's processes. */
function createLeakDetector(project) {
  const printed: Record<string, string> = {};
  const run = async (code, args, env = {}) => {
    const result = await project.mcpin(args, { env });
    expect(result.code, result.stderr).toBe(code);
    printed[`${Object.keys(printed).length} ${args[0]}`] = result.stdout + result.stderr;
    return result;
  };
  async function expectNoLeak(secrets, { excludedPaths = [] as string[] } = {}) {
    await run(0, ["status"]);
    const status = JSON.parse((await run(0, ["status", "--json"])).stdout);
    const commandLines = process.platform === "linux" ? readDaemonCommandLines(status) : {};
    await run(0, ["stop"]);
    const files = [project.path("mcps"), project.home]
      .flatMap((directory) => readdirSync(directory, { recursive: true }).map((file) => join(directory, String(file))))
      .concat(project.path("mcpin.json"))
      .filter((file) => statSync(file).isFile() && !excludedPaths.some((path) => file.includes(path)));
    expect(files.join()).toMatch(/tools\.lock\.json.*daemon\.log/);
    const contentsByLocation = {
      ...printed,
      ...commandLines,
      ...Object.fromEntries(files.map((file) => [file, readFileSync(file, "utf8")])),
    };
    const leaks = Object.entries<string>(contentsByLocation).flatMap(([location, content]) =>
      content
        .split("\n")
        .flatMap((line) =>
          secrets.some((secret) => line.includes(secret)) ? `${location}: ${line.slice(0, 600)}` : [],
        ),
    );
    expect(leaks).toEqual([]);
  }
  return { run, printed, expectNoLeak };
}

// The daemon and its watchdogs. A server's own command line is the user's.
function readDaemonCommandLines({ pid, servers }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const pids = [pid, ...children.map(Number)].filter((id) => !servers.some((server) => server.pid === id));
  return Object.fromEntries(pids.map((id) => [`process ${id}`, readFileSync(`/proc/${id}/cmdline`, "utf8")]));
}

test("a command's secrets, which its server echoes", async () => {
  const project = createProject();
  const { run, expectNoLeak } = createLeakDetector(project);
  project.write(".env", "FROM_FILE=planted-in-dotenv\n");
  const env = { FROM_SHELL: 'planted "in" the\\shell', DIE: "" };
  const secrets = {
    MCP_S_API_KEY: "planted-in-env",
    MCP_S_TOKEN: "planted-after-flag",
    MCP_S_SECRET: "planted-in-flag",
    MCP_S_PASSWORD: "planted%40in-dsn",
    MCP_S_AUTHORIZATION: "Bearer planted-in-header-argument",
  };
  const variables = ["API_KEY=planted-in-env", "A=${FROM_FILE}", "B=${FROM_SHELL}", "DIE=${DIE}"].flatMap((pair) => [
    "--env",
    pair,
  ]);
  const command = [
    ...[process.execPath, getServerFilePath("echo-secrets.mjs"), project.write("script.json", {})],
    ...[
      "--token",
      secrets.MCP_S_TOKEN,
      `--secret=${secrets.MCP_S_SECRET}`,
      `postgres://ada:${secrets.MCP_S_PASSWORD}@db/app`,
    ],
    ...["--header", `Authorization: ${secrets.MCP_S_AUTHORIZATION}`],
  ];
  const add = ["add", "--name", "s", ...variables, "--", ...command];
  expect((await run(3, add, { ...env, DIE: "1" })).stderr).toContain("${FROM_FILE}");
  await run(0, add, env);

  const all = { ...env, ...secrets };
  expect((await run(1, ["call", "s", "rpc_error"], all)).stderr).toContain("--token ${MCP_S_TOKEN}");
  expect((await run(1, ["call", "s", "fail", "--json"], all)).stdout).toContain("--token ${MCP_S_TOKEN}");
  await run(5, ["call", "s", "crash"], all);
  await run(0, ["call", "s", "echo"], all);
  await run(3, ["update", "--json"], { ...all, DIE: "1" });
  await run(0, ["validate", "--json"], all);
  await run(0, ["list"], all);
  expect((await run(0, ["logs", "s"], all)).stdout).toContain("${FROM_SHELL}");
  const script = 'import { rpcErrorTool } from "./mcps/s/index"; await rpcErrorTool.execute({});';
  const { stderr } = await project.run(script, { env: { ...all, FROM_FILE: "planted-in-dotenv" } });
  expect(stderr).toContain("${MCP_S_SECRET}");
  expect(stderr).not.toContain(PLANTED);
  await expectNoLeak([PLANTED]);
});

test("a URL's secrets, which its server echoes", async () => {
  const project = createProject();
  const { run, expectNoLeak } = createLeakDetector(project);
  const { origin } = await createScriptedServer(project).listen();
  let status = 500;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (status === 200 && !body.includes('"rpc_error"')) return relayRequest(request, body, response, origin);
    const { url = "", headers } = request;
    const basic = atob(headers.authorization?.slice("Basic ".length) ?? "");
    response
      .writeHead(Math.max(status, 400))
      .end(`${url} ${decodeURIComponent(url)} ${basic} ${headers.authorization} ${headers["x-key"]}`);
  });
  const secrets = {
    MCP_S_PASSWORD: "planted%21password",
    MCP_S_TOKEN: "planted0in1the2path3abcd",
    MCP_S_API_KEY: "planted%2Fin%2Bquery",
    MCP_S_X_KEY: "planted-in-header",
  };
  const url = `http://ada:${secrets.MCP_S_PASSWORD}@127.0.0.1:${await listenOnLoopback(server)}/${secrets.MCP_S_TOKEN}/mcp?api_key=${secrets.MCP_S_API_KEY}`;
  const add = ["add", "--name", "s", "-H", `X-Key: ${secrets.MCP_S_X_KEY}`, url];
  expect((await run(3, add)).stderr).toContain("${MCP_S_X_KEY}");
  status = 200;
  await run(0, add);
  expect((await run(1, ["call", "s", "rpc_error"], secrets)).stderr).toContain("${MCP_S_API_KEY}");
  await run(1, ["call", url, "rpc_error"]);
  const script = 'import { rpcErrorTool } from "./mcps/s/index"; await rpcErrorTool.execute({});';
  const { stderr } = await project.run(script, { env: secrets });
  const encodings = [PLANTED, btoa("ada:planted!password")];
  expect(stderr).toContain("rejected the request");
  for (const encoding of encodings) expect(stderr).not.toContain(encoding);
  status = 401;
  await run(4, ["update"], secrets);
  await run(4, ["call", url, "echo"]);
  await run(2, ["login", url]);
  await expectNoLeak(encodings);
});

test("client secrets and tokens stay in the credential store", async () => {
  const project = createProject();
  const { run, printed, expectNoLeak } = createLeakDetector(project);
  const remote = await startRemoteServer(project);
  const oauth = { ...CLIENT_CREDENTIALS, issuer: remote.issuer, grant: "client_credentials" };
  project.write(".mcp.json", {
    mcpServers: {
      user: { url: remote.url, oauth: REGISTERED_CLIENT },
      machine: { url: `${remote.url}/machine`, oauth },
    },
  });
  printed.login = JSON.stringify(await logIn(project, "user", "ada", "--json"));
  await run(0, ["add", "user"]);
  await run(0, ["add", "machine"]);
  const env = {
    MCP_USER_OAUTH_CLIENT_SECRET: REGISTERED_CLIENT.clientSecret,
    MCP_MACHINE_OAUTH_CLIENT_SECRET: CLIENT_CREDENTIALS.clientSecret,
  };
  await run(0, ["call", "machine", "echo"], env);
  await run(0, ["call", "user", "echo"], env);
  remote.rejectedTokens.has = () => true;
  expect((await run(4, ["call", "user", "echo"], env)).stderr).toContain("Rejected ***");
  await run(4, ["update"], env);
  await expectNoLeak([PLANTED, ...remote.tokens], { excludedPaths: ["credentials"] });
});
