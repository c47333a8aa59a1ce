import { expect, onTestFinished, test } from "vitest";
import { ENTRA, SELF_HOSTED } from "../support/identity-providers.ts";
import { createProject } from "../support/project.ts";
import { CLIENT_CREDENTIALS, startRemoteServer } from "../support/remote-server.ts";

const { clientId, clientSecret } = CLIENT_CREDENTIALS;

async function callVendoredTool(project, env) {
  expect(await project.typecheck()).toBe("");
  const module = await project.load("mcps/s");
  const connection = module.createMcpConnection({ env });
  onTestFinished(connection.close);
  await module.mcpSToolsWithClient(connection.getClient).echo.execute({});
}

test("a configured client's resource and tokenParams apply in the shell and in vendored code", async () => {
  const project = createProject();
  const remote = await startRemoteServer(project, {}, ENTRA);
  const oauth = {
    ...CLIENT_CREDENTIALS,
    grant: "client_credentials",
    issuer: `${remote.issuer}/tenant-1/v2.0`,
    resource: false,
    tokenParams: { api_key: "planted-parameter" },
  };
  project.write(".mcp.json", { mcpServers: { s: { url: remote.url, oauth } } });
  await project.runExpectingSuccess(["login", "s"]);
  await project.runExpectingSuccess(["add", "s", "--tools", "echo"]);
  expect(project.read("mcps/s/client.ts") + project.read("mcpin.json")).not.toContain("planted");
  await callVendoredTool(project, {
    MCP_S_OAUTH_CLIENT_SECRET: clientSecret,
    MCP_S_OAUTH_TOKENPARAMS_API_KEY: "planted-parameter",
  });
  expect(remote.calls).toMatchObject([{ user: clientId }]);
  expect(remote.tokenRequests.map(({ api_key }) => api_key)).toEqual(Array(3).fill("planted-parameter"));
});

test("tokenParams applies to a client from the environment, whose provider sends HTML and null members", async () => {
  const project = createProject();
  const remote = await startRemoteServer(project, {}, SELF_HOSTED);
  project.write("mcpin.json", { mcpServers: { s: { url: remote.url, oauth: { tokenParams: { audience: "crm" } } } } });
  const env = {
    MCP_S_OAUTH_CLIENT_ID: clientId,
    MCP_S_OAUTH_CLIENT_SECRET: clientSecret,
    MCP_S_OAUTH_ISSUER: remote.issuer,
  };
  await project.runExpectingSuccess(["login", "s"], { env });
  await project.runExpectingSuccess(["add", "s", "--tools", "echo"]);
  await callVendoredTool(project, env);
  expect(remote.calls).toMatchObject([{ user: clientId }]);
  expect(remote.tokenRequests.map(({ audience }) => audience)).toEqual(["crm", "crm"]);
});
