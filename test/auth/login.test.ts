import { mkdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadEntry } from "../support/package.ts";
import { createProject } from "../support/project.ts";
import {
  CLIENT_CREDENTIALS,
  expireTokens,
  grantConsent,
  listCredentialFiles,
  logIn,
  REGISTERED_CLIENT,
  startRemoteServer,
  waitForAuthorizationUrl,
} from "../support/remote-server.ts";
import { createVoice, startRun } from "../support/tutti.ts";

const mcpin = loadEntry("mcpin");

async function createDeclaredServer(getOverrides = (_remote) => ({})) {
  const project = createProject();
  const remote = await startRemoteServer(project);
  project.write("mcpin.json", { mcpServers: { s: { url: remote.url, ...getOverrides(remote) } } });
  const library = await mcpin.connect("s", { cwd: project.root, env: project.env });
  onTestFinished(() => library.close());
  return { project, remote, library };
}

test("after a rejected add, one login serves the shell, the voice and the generated tools", async () => {
  const project = createProject();
  const remote = await startRemoteServer(project);
  const add = ["add", "--name", "s", remote.url];
  expect(await project.mcpin(add)).toMatchObject({
    code: 4,
    stderr: expect.stringContaining(`Run: mcpin login ${remote.url}`),
  });
  await logIn(project, remote.url, "ada");
  await project.runExpectingSuccess(add);

  await project.runExpectingSuccess(["call", "s", "echo", "--no-daemon"]);
  vi.stubEnv("MCPIN_HOME", project.env.MCPIN_HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  const run = await startRun([createVoice({ server: remote.url, cwd: project.root })]);
  expect(await run.call("echo")).toMatchObject({ is_error: false });
  const token = (await project.runExpectingSuccess(["token", "s"])).stdout;
  const script = 'import { echoTool } from "./mcps/s/index"; await echoTool.execute({});';
  expect(await project.run(script, { env: { MCP_S_OAUTH_TOKEN: token } })).toMatchObject({ code: 0 });
  expect(remote.calls.map(({ user }) => user)).toEqual(["ada", "ada", "ada"]);

  const [file, ...others] = listCredentialFiles(project);
  expect(others).toEqual([]);
  if (process.platform !== "win32")
    expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("twelve processes with one expired rotating token refresh it once", async () => {
  const { project, remote, library } = await createDeclaredServer();
  await logIn(project, "s", "ada");
  expireTokens(project, remote);
  remote.tokenDelayMs = 500;
  // `token` refreshes as a call does, without the cost of a connection.
  const [printed] = await Promise.all([
    Promise.all(
      Array.from({ length: 10 }, async () => (await project.runExpectingSuccess(["token", "s"])).stdout.trim()),
    ),
    ...Array.from({ length: 2 }, () => project.runExpectingSuccess(["call", "s", "echo", "--no-daemon"])),
  ]);
  expect(remote.countRefreshes()).toBe(1);
  expect([...printed, ...remote.calls.map(({ token }) => token)]).toEqual(Array(12).fill(remote.tokens.at(-2)));

  // The rotated refresh token was stored, and an access token that is rejected before its expiry is refreshed too.
  await library.call("echo");
  remote.rejectAllTokens();
  remote.tokenDelayMs = 0;
  await Promise.all(Array.from({ length: 12 }, () => library.call("echo")));
  expect(remote.countRefreshes()).toBe(2);
  expect(remote.calls).toHaveLength(15);
});

test("a login survives an outage and a killed lock holder, but not its revocation", async () => {
  const { project, remote, library } = await createDeclaredServer();
  await logIn(project, "s", "ada");
  const [file] = listCredentialFiles(project);
  expireTokens(project, remote);
  const before = readFileSync(file, "utf8");
  remote.isDown = true;
  await expect(library.call("echo")).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining("refreshed"),
  });
  expect(readFileSync(file, "utf8")).toBe(before);

  remote.isDown = false;
  mkdirSync(`${file}.lock`);
  utimesSync(`${file}.lock`, 0, 0);
  await library.call("echo");

  const { client, tokens } = JSON.parse(readFileSync(file, "utf8")).grant;
  const body = new URLSearchParams({ client_id: client.client_id, token: tokens.refreshToken });
  await fetch(`${remote.issuer}/token/revocation`, { method: "POST", body });
  await expect(library.call("echo")).rejects.toMatchObject({
    code: "sign_in_needed",
    message: expect.stringContaining("mcpin login s"),
  });
  expect((await project.mcpin(["token", "s"])).code).toBe(4);
});

test("a step-up scope, another user and a logout each apply to the daemon's open connection", async () => {
  const { project, remote } = await createDeclaredServer();
  const reply = ["call", "s", "reply", '{"result":{"content":[]}}'];
  await logIn(project, "s", "ada");
  await project.runExpectingSuccess(["call", "s", "echo"]);
  expect(await project.mcpin(reply)).toMatchObject({ code: 4, stderr: expect.stringContaining("mcpin login s") });
  await logIn(project, "s", "bo");
  await project.runExpectingSuccess(reply);
  expect(remote.calls).toMatchObject([
    { user: "ada", scope: "read" },
    { user: "bo", scope: "read write" },
  ]);
  expect(remote.calls[1].session).not.toBe(remote.calls[0].session);

  expect((await project.runExpectingSuccess(["logout", "s"])).stdout).toContain("were revoked");
  expect(listCredentialFiles(project)).toEqual([]);
  expect((await project.mcpin(["call", "s", "echo"])).code).toBe(4);
  const headers = { authorization: `Bearer ${remote.calls[1].token}` };
  expect((await fetch(remote.url, { method: "POST", headers })).status).toBe(401);
});

test("a redirect can be pasted; another state is ignored; another issuer gets nothing; a denial stores nothing", async () => {
  const { project, remote, library } = await createDeclaredServer(() => ({
    oauth: REGISTERED_CLIENT,
    headers: { "X-Tenant": "acme" },
  }));
  const startLogin = async (user) => {
    const login = project.start("mcpin", ["login", "s", "--no-browser"], { input: null });
    return { ...login, redirect: new URL(await grantConsent(await waitForAuthorizationUrl(login), user)) };
  };
  const setQueryParameter = (url, name, value) => {
    const copy = new URL(url);
    copy.searchParams.set(name, value);
    return copy.href;
  };
  const [mixedUp, denied] = await Promise.all([startLogin("ada"), startLogin("")]);
  await fetch(setQueryParameter(mixedUp.redirect, "iss", `${remote.issuer}/other`));
  await fetch(denied.redirect);
  expect(await mixedUp.done).toMatchObject({ code: 4, stderr: expect.stringContaining("Issuer mismatch") });
  expect(await denied.done).toMatchObject({ code: 4, stderr: expect.stringContaining("The user denied consent") });
  expect(remote.grants).toEqual([]);

  const { redirect, child, done } = await startLogin("ada");
  expect((await fetch(setQueryParameter(redirect, "state", "other"))).status).toBe(400);
  child.stdin.write(`${setQueryParameter(redirect, "state", "other")}\n${redirect}\n`);
  expect(await done).toMatchObject({ code: 0, stderr: expect.stringContaining("not the redirect URL") });
  await library.call("echo");
  expect(remote.issuerRequestHeaders.filter((headers) => headers["x-tenant"])).toEqual([]);

  // The registered client's secret does not follow the server to another issuer.
  const other = await startRemoteServer(project);
  remote.issuer = other.issuer;
  expect(await project.mcpin(["login", "s", "--no-browser"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("oauth.issuer"),
  });
  const env = {
    MCP_S_OAUTH_CLIENT_ID: "a",
    MCP_S_OAUTH_CLIENT_SECRET: "b",
    MCP_S_OAUTH_ISSUER: `${other.issuer}/mine`,
  };
  expect(await project.mcpin(["login", "s"], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("No credential was sent"),
  });
  expect(other.issuerRequestHeaders.filter((headers) => headers.authorization)).toEqual([]);
});

test("client credentials come from the config, or from the environment through login", async () => {
  const configured = await createDeclaredServer(({ issuer }) => ({
    oauth: { ...CLIENT_CREDENTIALS, issuer, grant: "client_credentials" },
  }));
  await configured.library.call("echo");
  configured.remote.rejectAllTokens();
  await configured.library.call("echo");
  expect((await configured.project.runExpectingSuccess(["token", "s"])).stdout).toBe(
    `${configured.remote.tokens[2]}\n`,
  );

  const { project, remote, library } = await createDeclaredServer();
  const env = {
    MCP_S_OAUTH_CLIENT_ID: CLIENT_CREDENTIALS.clientId,
    MCP_S_OAUTH_CLIENT_SECRET: CLIENT_CREDENTIALS.clientSecret,
    MCP_S_OAUTH_ISSUER: remote.issuer,
  };
  await project.runExpectingSuccess(["login", "s"], { env });
  expireTokens(project, remote);
  await library.call("echo");
  expect(remote.grants).toEqual(["client_credentials", "client_credentials"]);
});
