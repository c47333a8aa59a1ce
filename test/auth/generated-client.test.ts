import { pathToFileURL } from "node:url";
import { ClientCredentialsProvider } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProject, getInstalledPath } from "../support/project.ts";
import { CLIENT_CREDENTIALS, logIn, startRemoteServer } from "../support/remote-server.ts";
import { createScriptedServer } from "../support/servers.ts";
import { vendorScripted } from "../support/vendored.ts";

function createToolsFactory(module) {
  return (options) => {
    const connection = module.createMcpConnection(options);
    onTestFinished(connection.close);
    return module.mcpSToolsWithClient(connection.getClient);
  };
}

test("a generated client takes credentials from variables or from the application, for each of many users", async () => {
  const project = createProject();
  const remote = await startRemoteServer(project);
  const tokens = {};
  for (const user of ["ada", "bo"]) {
    await logIn(project, remote.url, user);
    tokens[user] = remote.tokens.at(-2);
  }
  await project.runExpectingSuccess(["add", "--name", "s", "--tools", "echo", remote.url]);
  const createTools = createToolsFactory(await project.load("mcps/s"));
  const callEcho = (options) => createTools(options).echo.execute({});
  const env = {
    MCP_S_OAUTH_CLIENT_ID: CLIENT_CREDENTIALS.clientId,
    MCP_S_OAUTH_CLIENT_SECRET: CLIENT_CREDENTIALS.clientSecret,
    MCP_S_OAUTH_ISSUER: remote.issuer,
  };

  const customFetch = vi.fn(fetch);
  for (const user of ["ada", "bo"])
    await callEcho({ env, fetch: customFetch, authProvider: { token: async () => tokens[user] } });
  expect(customFetch).toHaveBeenCalled();
  await callEcho({ env: { MCP_S_OAUTH_TOKEN: tokens["ada"] } });
  const clientCredentialsTools = createTools({ env });
  await clientCredentialsTools.echo.execute({});
  remote.rejectAllTokens();
  await clientCredentialsTools.echo.execute({});
  expect(remote.calls.map(({ user }) => user)).toEqual([
    "ada",
    "bo",
    "ada",
    CLIENT_CREDENTIALS.clientId,
    CLIENT_CREDENTIALS.clientId,
  ]);

  const failures = [
    [
      { env: {} },
      /MCP_S_OAUTH_TOKEN.*mcpin token.*MCP_S_OAUTH_CLIENT_ID, MCP_S_OAUTH_CLIENT_SECRET and MCP_S_OAUTH_ISSUER/,
    ],
    [{ env: { MCP_S_OAUTH_TOKEN: tokens["ada"] } }, /MCP_S_OAUTH_TOKEN/],
    [{ env: { ...env, MCP_S_OAUTH_CLIENT_SECRET: "wrong" } }, /client authentication failed/],
    [{ env: { ...env, MCP_S_OAUTH_ISSUER: `${remote.issuer}/other` } }, /Authorization server mismatch/],
    [{ env, authProvider: undefined }, /authProvider/],
    [{ authProvider: { token: () => Promise.reject(new Error("no row")) } }, /no row/],
  ] as const;
  for (const [options, message] of failures)
    await expect(callEcho(options)).rejects.toMatchObject({
      code: "sign_in_needed",
      message: expect.stringMatching(message),
    });
  expect(remote.calls).toHaveLength(5);
});

test("a configured client compiles and works, and the server's headers are not sent to its issuer", async () => {
  const project = createProject();
  const remote = await startRemoteServer(project);
  const oauth = { ...CLIENT_CREDENTIALS, issuer: remote.issuer, scope: "read", grant: "client_credentials" };
  project.write("mcpin.json", { mcpServers: { s: { url: remote.url, headers: { "X-Tenant": "${TENANT}" }, oauth } } });
  await project.runExpectingSuccess(["add", "s", "--tools", "echo"], { env: { TENANT: "acme" } });
  expect(await project.typecheck()).toBe("");
  const createTools = createToolsFactory(await project.load("mcps/s"));
  await createTools({
    env: { TENANT: "acme", MCP_S_OAUTH_CLIENT_SECRET: CLIENT_CREDENTIALS.clientSecret },
  }).echo.execute({});
  const authProvider = new ClientCredentialsProvider({ ...CLIENT_CREDENTIALS, expectedIssuer: remote.issuer });
  await createTools({ env: { TENANT: "acme" }, authProvider }).echo.execute({});
  expect(remote.calls).toHaveLength(2);
  expect(remote.issuerRequestHeaders.filter((headers) => headers["x-tenant"])).toEqual([]);
});

test("a command gets the variables of its envFile, and an optional one only when it is set", async () => {
  const project = createProject();
  const env = { OPTIONAL: "${OPTIONAL:-}", BOTH: "${BOTH:-entry}" };
  const entry = {
    ...createScriptedServer(project).entry,
    env,
    envFile: "${workspaceFolder}/server.env",
    omitIfEmpty: ["OPTIONAL"],
  };
  project.write("mcpin.json", { mcpServers: { s: entry } });
  project.write("server.env", "FILED=file\nBOTH=file\n");
  await project.runExpectingSuccess(["add", "s", "--tools", "whoami"]);
  expect(await project.typecheck()).toBe("");
  const createTools = createToolsFactory(await project.load("mcps/s"));
  const getServerEnv = async (env) =>
    JSON.parse((await createTools({ env: env }).whoami.execute({})).content[0].text).env;
  expect(await getServerEnv({ OPTIONAL: "set" })).toMatchObject({ OPTIONAL: "set", FILED: "file", BOTH: "entry" });
  expect(await getServerEnv({})).not.toHaveProperty("OPTIONAL");
});

test("Node's default fetch timeout does not end a call", async () => {
  const { project, listening } = await vendorScripted({}, "http");
  const undici = JSON.stringify(pathToFileURL(getInstalledPath("undici/index.js")).href);
  // The limit is lowered from 300 s. A plain fetch of the same call shows that it is in force.
  const { stdout } = await project.run(`import { sleepTool } from "./mcps/s/index";
    const { Agent, setGlobalDispatcher } = await import(String(${undici}));
    setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
    const body = JSON.stringify({ id: 1, method: "tools/call", params: { name: "sleep", arguments: { ms: 30000 } } });
    const plain = fetch("${listening.url}", { method: "POST", body }).catch((error) => error.cause.code);
    console.log((await sleepTool.execute({ ms: 2000 })).content[0].text, await plain);`);
  expect(stdout).toBe("slept UND_ERR_HEADERS_TIMEOUT\n");
});
