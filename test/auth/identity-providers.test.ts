import { expect, test } from "vitest";
import { ATLASSIAN, COGNITO, ENTRA, GITHUB, GOOGLE, SELF_HOSTED } from "../support/identity-providers.ts";
import { createProject } from "../support/project.ts";
import {
  expireTokens,
  grantConsent,
  logIn,
  REGISTERED_CLIENT,
  startRemoteServer,
  waitForAuthorizationUrl,
} from "../support/remote-server.ts";

const LOGIN = ["login", "s", "--no-browser"];
const CALL = ["call", "s", "echo", "--no-daemon"];

async function startProvider(behavior) {
  const project = createProject();
  const remote = await startRemoteServer(project, {}, behavior);
  const configure = (oauth) => project.write("mcpin.json", { mcpServers: { s: { url: remote.url, oauth } } });
  configure(undefined);
  return {
    project,
    remote,
    configure,
    async expectLoginRejectedBeforeConsent(text) {
      expect(await project.mcpin(LOGIN)).toMatchObject({ code: 2, stderr: expect.stringContaining(text) });
      expect(remote.authorizationRequests).toEqual([]);
    },
    async expectLoginRejectedAfterConsent(text) {
      const login = project.start("mcpin", LOGIN);
      await fetch(await grantConsent(await waitForAuthorizationUrl(login), "ada"));
      expect(await login.done).toMatchObject({ code: 4, stderr: expect.stringContaining(text) });
    },
    async expectLoginAndRefresh() {
      await logIn(project, "s", "ada");
      expect(remote.authorizationRequests.at(-1)).toMatchObject({
        code_challenge_method: "S256",
        state: expect.stringMatching(/.{20}/),
      });
      expect(remote.tokenRequests.at(-1).code_verifier).toMatch(/.{43}/);
      expireTokens(project, remote);
      await project.runExpectingSuccess(CALL);
      expect(remote.countRefreshes()).toBe(1);
      expect(remote.calls).toMatchObject([{ user: "ada" }]);
    },
  };
}

test("Entra: each error names the missing key, and the login sends neither resource nor prompt=consent", async () => {
  const provider = await startProvider(ENTRA);
  const issuer = `${provider.remote.issuer}/{tenantid}/v2.0`;
  provider.configure(REGISTERED_CLIENT);
  await provider.expectLoginRejectedBeforeConsent(`set "oauth.issuer" of "s" to "${issuer}"`);
  provider.configure({ ...REGISTERED_CLIENT, issuer });
  await provider.expectLoginRejectedBeforeConsent("oauth.assumePkce");
  provider.configure({ ...REGISTERED_CLIENT, issuer, assumePkce: true });
  await provider.expectLoginRejectedAfterConsent("oauth.resource");
  provider.configure({ ...REGISTERED_CLIENT, issuer, assumePkce: true, resource: false });
  await provider.expectLoginAndRefresh();
});

test("Cognito: assumePkce accepts metadata that does not list PKCE", async () => {
  const provider = await startProvider(COGNITO);
  provider.configure({ ...REGISTERED_CLIENT, assumePkce: true });
  await provider.expectLoginAndRefresh();
});

test("Atlassian: issuer accepts metadata whose issuer is not the listed URL", async () => {
  const provider = await startProvider(ATLASSIAN);
  await provider.expectLoginRejectedBeforeConsent("oauth.issuer");
  provider.configure({ issuer: provider.remote.issuer });
  await provider.expectLoginAndRefresh();
});

test("Google: a refresh token is obtained by default, and authorizationParams adds parameters", async () => {
  const provider = await startProvider(GOOGLE);
  provider.configure({ ...REGISTERED_CLIENT, authorizationParams: { login_hint: "${USER_HINT:-ada}" } });
  await provider.expectLoginAndRefresh();
  expect(provider.remote.authorizationRequests).toMatchObject([{ login_hint: "ada" }]);
});

test("GitHub: a refresh token rejected with HTTP 200 is exit 4, and is not sent again", async () => {
  const { project, remote, expectLoginAndRefresh } = await startProvider(GITHUB);
  await expectLoginAndRefresh();
  // Reusing a rotated refresh token revokes the whole grant.
  await fetch(`${remote.issuer}/token`, { method: "POST", body: new URLSearchParams(remote.tokenRequests.at(-1)) });
  expireTokens(project, remote);
  remote.tokenRequests.length = 0;
  for (const args of [CALL, ["token", "s"]])
    expect(await project.mcpin(args)).toMatchObject({ code: 4, stderr: expect.stringContaining("mcpin login s") });
  expect(remote.tokenRequests).toHaveLength(1);
});

test("HTML at the RFC 8414 URL and a null id_token are tolerated, and tokenParams reaches every token request", async () => {
  const provider = await startProvider(SELF_HOSTED);
  await provider.expectLoginRejectedAfterConsent("oauth.tokenParams");
  provider.configure({ tokenParams: { scope: "read" } });
  await provider.expectLoginAndRefresh();
});
