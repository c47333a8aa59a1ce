// Clauses of the specification's authorization pages that the conformance suite does not cover.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { listenOnLoopback } from "../../test/support/remote-server.ts";
import { readOAuthSettings } from "../config/oauth-settings.ts";
import { createConnection } from "../runtime/connection.ts";
import { httpEndpoint } from "../runtime/http.ts";
import { createClientCredentialsProvider } from "../runtime/sign-in.ts";
import { createAccount } from "./account.ts";
import { recordChallenge } from "./challenge.ts";
import { authorizeClient, loginUser } from "./login.ts";
import { logoutAccount } from "./logout.ts";
import { refreshAccessToken } from "./refresh-token.ts";
import { storeGrant } from "./update-credential.ts";

const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";
const ISSUER_METADATA_PATH = "/.well-known/oauth-authorization-server";
const { signal } = new AbortController();

/** A server that rejects every token, with an authorization server on its origin. `documents` maps paths to responses. */
async function startMockServer({ path = "/mcp", oauth = {} } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url as string, origin);
    const body = await text(request);
    if (pathname === "/token") state.tokenRequests.push(Object.fromEntries(new URLSearchParams(body)));
    if (pathname === account.resource.pathname)
      return response.writeHead(401, { "www-authenticate": state.challenge }).end();
    const document = state.documents[pathname];
    const status = document ? (document.error ? 400 : 200) : 404;
    return response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(document));
  });
  const origin = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const home = mkdtempSync(join(tmpdir(), "mcpin-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const entry = { url: origin + path, headers: {}, oauth };
  const account = createAccount({ name: "s", entry, env: { MCPIN_HOME: home }, secrets: new Map() });
  const state = {
    origin,
    account,
    clientCredentials: { clientId: "machine", clientSecret: "machine-secret", issuer: origin },
    challenge: "Bearer",
    tokenRequests: [] as any[],
    authorizationRequests: [] as any[],
    documents: {
      [RESOURCE_METADATA_PATH]: { resource: entry.url, authorization_servers: [origin] },
      [ISSUER_METADATA_PATH]: {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      },
      "/register": { client_id: "registered", redirect_uris: [] },
      "/token": { access_token: "access", refresh_token: "refresh", token_type: "Bearer" },
    } as any,
    logIn(redirect = {}) {
      const openAuthorizationPage = async (authorizationUrl) => {
        state.authorizationRequests.push(Object.fromEntries(authorizationUrl.searchParams));
        return new URLSearchParams({ code: "the-code", ...redirect });
      };
      return loginUser(account, openAuthorizationPage, signal);
    },
  };
  return state;
}

/** Connects as vendored code does with client credentials, and returns the resulting error. */
async function connectWithClientCredentials(url, client, fetch?) {
  const endpoint = httpEndpoint({ url, fetch, authProvider: await createClientCredentialsProvider(client) });
  return createConnection("s", () => endpoint)
    .getClient()
    .catch((error) => error);
}

test.each([
  ["lists no method", (documents) => delete documents[ISSUER_METADATA_PATH].code_challenge_methods_supported],
  ["lists only plain", (documents) => documents[ISSUER_METADATA_PATH].code_challenge_methods_supported.fill("plain")],
  ["has no metadata", (documents) => delete documents[ISSUER_METADATA_PATH]],
])("the user is not sent to an authorization server that %s for PKCE", async (_, mutate) => {
  const { documents, logIn, authorizationRequests } = await startMockServer();
  mutate(documents);
  await expect(logIn()).rejects.toMatchObject({ code: "usage", message: expect.stringContaining("PKCE") });
  expect(authorizationRequests).toEqual([]);
});

test("a server of 2025-03-26 without any metadata can be logged in to, but is not sent another issuer's code", async () => {
  const { documents, logIn, origin, tokenRequests } = await startMockServer();
  delete documents[RESOURCE_METADATA_PATH];
  delete documents[ISSUER_METADATA_PATH];
  await expect(logIn({ iss: `${origin}/other` })).rejects.toThrow("Issuer mismatch");
  expect(tokenRequests).toEqual([]);
  await logIn({ iss: origin });
  await logIn();
});

test.each([
  ["/mcp?key=value", "/mcp"],
  ["/", ""],
  ["/planted-secret/mcp", ""],
])("without resource metadata, every request for %s still has a resource parameter", async (path, canonical) => {
  const { account, documents, logIn, clientCredentials, origin, authorizationRequests, tokenRequests } =
    await startMockServer({ path });
  delete documents[RESOURCE_METADATA_PATH];
  account.secrets.set("planted-secret", "***");
  await refreshAccessToken(account, (await logIn()).id, "access");
  await authorizeClient(account, clientCredentials, signal);
  expect([...authorizationRequests, ...tokenRequests].map(({ resource }) => resource)).toEqual(
    Array(4).fill(origin + canonical),
  );
});

test.each([
  'Basic realm="a, b", scope="basic", Bearer scope="read", resource_metadata="URL"',
  'Negotiate YWJj==, bearer Scope = "read", Resource_Metadata="URL"',
  'Bearer error_description="not \\"scope=x\\"", other_scope="y", scope=read, resource_metadata="URL"',
  "Bearer realm=My Server resource_metadata=URL scope=read",
])("the challenge is read from %s", async (header) => {
  const server = await startMockServer();
  const { documents, origin } = server;
  server.challenge = header.replace("URL", `${origin}/about`);
  documents["/about"] = { resource: origin, authorization_servers: [origin] };
  await server.logIn();
  expect(server.authorizationRequests).toMatchObject([{ scope: "read", resource: origin }]);
});

test("resource metadata in a challenge must load, and is discarded when the challenge omits it", async () => {
  const server = await startMockServer();
  server.challenge = `Bearer resource_metadata="${server.origin}/gone"`;
  await expect(server.logIn()).rejects.toThrow("/gone");
  await recordChallenge(server.account, await fetch(server.account.resource));
  server.challenge = "Bearer";
  server.documents[RESOURCE_METADATA_PATH].scopes_supported = ["read"];
  await server.logIn();
  expect(server.authorizationRequests).toMatchObject([{ scope: "read" }]);
});

test("a rejected registration and a rejected code are reported, and the code is sent once", async () => {
  const { documents, logIn, tokenRequests } = await startMockServer();
  documents["/token"] = { error: "invalid_grant", error_description: "Too late" };
  await expect(logIn()).rejects.toThrow("Too late");
  expect(tokenRequests).toHaveLength(1);
  documents["/register"] = { error: "invalid_redirect_uri" };
  await expect(logIn()).rejects.toThrow(/Registration rejected.*invalid_redirect_uri/);
});

test("a registered client stays bound to its issuer after a logout, which retains no secret", async () => {
  const oauth = { clientId: "mine", clientSecret: "planted-secret" };
  const [{ account, documents, logIn }, other] = await Promise.all([startMockServer({ oauth }), startMockServer()]);
  await logIn();
  for (const wasSignedIn of [true, false]) expect(await logoutAccount(account, signal)).toMatchObject({ wasSignedIn });
  documents[RESOURCE_METADATA_PATH].authorization_servers.unshift(other.origin);
  await expect(logIn()).rejects.toThrow("oauth.issuer");
  expect(other.tokenRequests).toEqual([]);
  expect(readFileSync(account.file, "utf8")).not.toMatch(/planted-secret|access|refresh/);
  documents[RESOURCE_METADATA_PATH].authorization_servers.shift();
  await logIn();
});

test("a client credentials grant keeps its scopes during a step-up authorization", async () => {
  const { account, documents, clientCredentials, tokenRequests } = await startMockServer();
  documents[RESOURCE_METADATA_PATH].scopes_supported = ["read"];
  await storeGrant(account, await authorizeClient(account, clientCredentials, signal));
  const headers = { "www-authenticate": 'Bearer error="insufficient_scope", scope="write"' };
  await recordChallenge(account, new Response(null, { status: 403, headers }));
  await authorizeClient(account, clientCredentials, signal);
  expect(tokenRequests.map(({ scope }) => scope)).toEqual(["read", "read write"]);
});

test("a connection finds its client's issuer among several, or without a list, and names the resource", async () => {
  const [{ account, documents, origin }, issuer] = await Promise.all([startMockServer(), startMockServer()]);
  const connect = () => connectWithClientCredentials(account.entry.url, issuer.clientCredentials);
  expect((await connect()).message).toContain("Authorization server mismatch");
  expect(issuer.tokenRequests).toEqual([]);
  documents[RESOURCE_METADATA_PATH] = { resource: origin, authorization_servers: [origin, issuer.origin] };
  await connect();
  delete documents[RESOURCE_METADATA_PATH];
  await connect();
  expect(issuer.tokenRequests.map(({ resource }) => resource)).toEqual([origin, account.entry.url]);
});

// This `fetch` is a mock, so no request leaves the process.
test.each(["http://b.invalid/about", "http://127.0.0.1:1/about"])(
  "a remote server cannot make a connection's provider fetch %s",
  async (url) => {
    const headers = { "www-authenticate": `Bearer resource_metadata="${url}"` };
    const fetch = vi.fn(async (_url) => new Response(null, { status: 401, headers }));
    const client = { clientId: "a", clientSecret: "b", issuer: "https://a.invalid" };
    expect(await connectWithClientCredentials("https://a.invalid/mcp", client, fetch)).toMatchObject({
      code: "sign_in_needed",
    });
    expect(new Set(fetch.mock.calls.map(([url]) => new URL(url).origin))).toEqual(new Set(["https://a.invalid"]));
  },
);

test("an issuer that differs from the listed URL by a trailing slash is accepted", async () => {
  const { documents, logIn, origin } = await startMockServer();
  documents[ISSUER_METADATA_PATH].issuer = `${origin}/`;
  expect(await logIn({ iss: `${origin}/` })).toMatchObject({ issuer: `${origin}/` });
});

test("a pre-registered client is not sent to a server that only claims the configured issuer", async () => {
  const issuer = await startMockServer();
  const oauth = { clientId: "mine", clientSecret: "planted-secret", issuer: issuer.origin };
  const { documents, logIn, authorizationRequests, tokenRequests } = await startMockServer({ oauth });
  documents[ISSUER_METADATA_PATH].issuer = issuer.origin;
  await expect(logIn()).rejects.toThrow("No credential was sent");
  expect([...authorizationRequests, ...tokenRequests]).toEqual([]);
  documents[ISSUER_METADATA_PATH].token_endpoint = `${issuer.origin}/token`;
  await logIn();
  expect([tokenRequests.length, issuer.tokenRequests.length]).toEqual([0, 1]);
});

test("assumePkce does not accept an authorization server that lists only plain", async () => {
  const { documents, logIn } = await startMockServer({ oauth: { assumePkce: true } });
  documents[ISSUER_METADATA_PATH].code_challenge_methods_supported = ["plain"];
  await expect(logIn()).rejects.toThrow("S256");
});

test("a resource that does not match the server's URL needs oauth.resource, which every request then uses", async () => {
  const { account, documents, logIn, authorizationRequests, tokenRequests } = await startMockServer();
  documents[RESOURCE_METADATA_PATH].resource = "api://crm";
  await expect(logIn()).rejects.toThrow("oauth.resource");
  account.settings.resource = "api://crm";
  await refreshAccessToken(account, (await logIn()).id, "access");
  const requests = [...authorizationRequests, ...tokenRequests];
  expect(requests.map(({ resource }) => resource)).toEqual(Array(3).fill("api://crm"));
});

test.each([
  [200, "bad_refresh_token", false],
  [400, "token_expired", false],
  [403, "invalid_grant", false],
  [400, "temporarily_unavailable", true],
  [403, "blocked_by_gateway", true],
  [429, "rate_limited", true],
  [503, "invalid_grant", true],
])("a refresh that gets HTTP %i with %s keeps the tokens: %s", async (status, error, isOutage) => {
  const { account, logIn } = await startMockServer();
  const { id } = await logIn();
  const fetch = async () => Response.json({ error }, { status });
  const outcome = await refreshAccessToken({ ...account, fetch }, id, "access").catch(({ code }) => code);
  expect(outcome).toBe(isOutage ? "unreachable" : undefined);
  expect(readFileSync(account.file, "utf8").includes("refreshToken")).toBe(isOutage);
});

test("a refresh is repeated without scope for an authorization server that rejects the parameter", async () => {
  const { account, logIn } = await startMockServer({ oauth: { scope: "read" } });
  const { id } = await logIn();
  const scopes: unknown[] = [];
  const fetch = async (_url, { body }: any) => {
    scopes.push(body.get("scope"));
    return body.has("scope")
      ? Response.json({ error: "invalid_request" }, { status: 400 })
      : Response.json({ access_token: "second", token_type: "Bearer" });
  };
  expect(await refreshAccessToken({ ...account, fetch }, id, "access")).toBe("second");
  expect(scopes).toEqual(["read", null]);
});

test.each([
  ["authorizationParams", "state"],
  ["authorizationParams", "code_challenge_method"],
  ["authorizationParams", "redirect_uri"],
  ["tokenParams", "code_verifier"],
])("%s cannot set %s", (key, parameter) => {
  expect(() => readOAuthSettings({ [key]: { [parameter]: "" } }, "s")).toThrow(`"${key}.${parameter}" is reserved`);
});
