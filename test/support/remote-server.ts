import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request as sendRequest } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { expect, onTestFinished, vi } from "vitest";
import { createScriptedServer } from "./servers.ts";

export const CLIENT_CREDENTIALS = { clientId: "machine-client", clientSecret: "machine-secret-planted" };
export const REGISTERED_CLIENT = { clientId: "registered-client", clientSecret: "registered-secret-planted" };
const signingKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

/** Listens on loopback until the test ends. Returns its port. */
export async function listenOnLoopback(server) {
  const sockets = new Set<any>();
  server.on("connection", (socket) => sockets.add(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** Proxies a request to the loopback server at `origin`. */
export function relayRequest(request, body, response, origin) {
  const { method, headers, url } = request;
  const forwarded = sendRequest(origin + url, { method, headers, agent: false }, (upstreamResponse) => {
    response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers).flushHeaders();
    upstreamResponse.pipe(response);
  });
  forwarded.on("error", () => response.destroy()).end(body);
  response.on("close", () => forwarded.destroy());
}

/**
 * The scripted server behind a real authorization server, with rotating refresh tokens.
 * `behavior` makes it act as a particular identity provider (see identity-providers.ts).
 * Its tool `reply` needs the scope `write`, and it echoes the tokens that it rejects.
 */
export async function startRemoteServer(project, script = {}, behavior: any = {}) {
  const scripted = createScriptedServer(project, script);
  const upstream = await scripted.listen();
  const [gateway, authorization] = [createServer(), createServer()];
  const origin = `http://127.0.0.1:${await listenOnLoopback(gateway)}`;
  const issuer = `http://127.0.0.1:${await listenOnLoopback(authorization)}`;
  const remote = {
    url: `${origin}/mcp`,
    issuer,
    /** The user, token, scope and session of each call. */
    calls: [] as any[],
    /** The type of each successful token request. */
    grants: [] as string[],
    /** Every token that was issued. */
    tokens: [] as string[],
    /** Access tokens that the server no longer accepts. */
    rejectedTokens: new Set<string>(),
    /** The headers of each request to the authorization server. */
    issuerRequestHeaders: [] as any[],
    /** The parameters of each authorization request and, with a `behavior.middleware`, each token request. */
    authorizationRequests: [] as any[],
    tokenRequests: [] as any[],
    lifetimeSeconds: 3600,
    tokenDelayMs: 0,
    isDown: false,
    rejectAllTokens: () => remote.tokens.map((token) => remote.rejectedTokens.add(token)),
    countRefreshes: () => remote.grants.filter((type) => type === "refresh_token").length,
  };

  // It warns that it keeps its data in memory.
  const warnings = vi.spyOn(console, "warn").mockReturnValue();
  const provider = createProvider(remote, behavior);
  warnings.mockRestore();
  const serveProvider = provider.callback();
  authorization.on("request", async (request, response) => {
    remote.issuerRequestHeaders.push(request.headers);
    if (remote.isDown) return response.writeHead(503).end("down");
    if (request.url.startsWith("/interaction/")) return handleInteraction(provider, remote.url, request, response);
    if (request.url === "/token") await new Promise((resolve) => setTimeout(resolve, remote.tokenDelayMs));
    const { pathname, searchParams } = new URL(request.url, issuer);
    if (pathname === "/auth") remote.authorizationRequests.push(Object.fromEntries(searchParams));
    return serveProvider(request, response);
  });

  gateway.on("request", async (request, response) => {
    if (request.url === "/resource-metadata") {
      const resourceMetadata = {
        resource: remote.url,
        authorization_servers: [remote.issuer + (behavior.listedPath ?? "")],
        scopes_supported: ["read", "write"],
      };
      return response.setHeader("content-type", "application/json").end(JSON.stringify(resourceMetadata));
    }
    const body = await text(request);
    const value = request.headers.authorization?.replace("Bearer ", "") ?? "";
    const token: any = (await provider.AccessToken.find(value)) ?? (await provider.ClientCredentials.find(value));
    const sendChallenge = (status, details) =>
      response
        .writeHead(status, { "www-authenticate": `Bearer ${details}, resource_metadata="${origin}/resource-metadata"` })
        .end(`Rejected ${value}`);
    if (!token || remote.rejectedTokens.has(value) || token.aud !== remote.url)
      return sendChallenge(401, 'scope="read"');
    const { method, params } = JSON.parse(body || "{}");
    if (params?.name === "reply" && !token.scopes.has("write"))
      return sendChallenge(403, 'error="insufficient_scope", scope="write"');
    const session = request.headers["mcp-session-id"];
    if (method === "tools/call")
      remote.calls.push({ user: token.accountId ?? token.clientId, token: value, scope: token.scope, session });
    return relayRequest(request, body, response, upstream.origin);
  });
  return remote;
}

function createProvider(remote, behavior) {
  const createClient = ({ clientId, clientSecret }, overrides) => ({
    client_id: clientId,
    client_secret: clientSecret,
    ...overrides,
  });
  const getLifetime = () => remote.lifetimeSeconds;
  const provider = new Provider(remote.issuer, {
    jwks: { keys: [signingKey] },
    cookies: { keys: ["test"] },
    scopes: ["openid", "offline_access", "read", "write"],
    clients: [
      createClient(CLIENT_CREDENTIALS, { grant_types: ["client_credentials"], response_types: [], redirect_uris: [] }),
      createClient(REGISTERED_CLIENT, {
        application_type: "native",
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: ["http://127.0.0.1/callback"],
      }),
    ],
    features: {
      // Its own pages load a font from the internet.
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true, allowedPolicy: () => true },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        ...(behavior.ignoresResource && { defaultResource: () => remote.url, useGrantedResource: () => true }),
        getResourceServerInfo: (_context, audience) => ({ audience, scope: "read write", accessTokenFormat: "opaque" }),
      },
    },
    renderError(context, details) {
      context.body = JSON.stringify(details);
    },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ...(behavior.issuesRefreshToken && { issueRefreshToken: () => behavior.issuesRefreshToken(remote) }),
    rotateRefreshToken: true,
    clockTolerance: 0,
    ttl: {
      AccessToken: getLifetime,
      ClientCredentials: getLifetime,
      RefreshToken: 3600,
      Grant: 3600,
      Interaction: 600,
      Session: 3600,
    },
  });
  if (behavior.middleware) {
    provider.use(async (context, next) => {
      if (context.path === "/token") {
        context.req.body = Object.fromEntries(new URLSearchParams(await text(context.req)));
        remote.tokenRequests.push(context.req.body);
      }
      // It also warns that the body was already parsed.
      using _warnings = vi.spyOn(console, "warn").mockReturnValue();
      await behavior.middleware(context, next, remote);
    });
  }
  provider.on("grant.success", ({ oidc, body }) => {
    remote.grants.push(oidc.params.grant_type);
    remote.tokens.push(...[body.access_token, body.refresh_token].filter(Boolean));
  });
  return provider;
}

async function handleInteraction(provider, resource, request, response) {
  if (request.method === "GET") {
    const form = '<form method="post"><input name="user"><button>Allow</button></form>';
    return response.setHeader("content-type", "text/html").end(form);
  }
  const accountId = new URLSearchParams(await text(request)).get("user");
  if (!accountId)
    return provider.interactionFinished(request, response, {
      error: "access_denied",
      error_description: "The user denied consent",
    });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(resource, params.scope);
  return provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

/** Waits for a running command to print the authorization URL. */
export function waitForAuthorizationUrl({ output }) {
  return vi.waitFor(() => {
    const authorizationUrl = /http:\S+code_challenge\S+(?=\s)/.exec(output.stderr + output.stdout)?.[0];
    expect(authorizationUrl, output.stderr + output.stdout).toBeDefined();
    return authorizationUrl as string;
  }, 30_000);
}

/** Submits the consent form as `user`, and returns the redirect URL without requesting it. */
export async function grantConsent(authorizationUrl, user) {
  const cookies = new Map();
  let url = authorizationUrl;
  while (new URL(url).origin === new URL(authorizationUrl).origin) {
    const form = url.includes("/interaction/") && { method: "POST", body: new URLSearchParams({ user }) };
    const response = await fetch(url, {
      ...form,
      redirect: "manual",
      headers: { cookie: [...cookies.values()].join("; ") },
    });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    expect(response.status, await response.text()).toBe(303);
    url = new URL(response.headers.get("location") as string, url).href;
  }
  return url;
}

/** Runs `mcpin login` to completion, consenting as `user`. */
export async function logIn(project, server, user, ...flags) {
  const login = project.start("mcpin", ["login", server, "--no-browser", ...flags]);
  await fetch(await grantConsent(await waitForAuthorizationUrl(login), user));
  const result = await login.done;
  expect(result.code, result.stderr).toBe(0);
  return result;
}

export function listCredentialFiles(project) {
  const directory = join(project.env.MCPIN_HOME, "credentials");
  return readdirSync(directory).map((name) => join(directory, name));
}

/** Expires the stored access token, both in the credential file and on the server. */
export function expireTokens(project, remote) {
  remote.rejectAllTokens();
  const [file] = listCredentialFiles(project);
  const stored = JSON.parse(readFileSync(file, "utf8"));
  Object.assign(stored.grant.tokens, { renewAt: Date.now() - 2, expiresAt: Date.now() - 1 });
  writeFileSync(file, JSON.stringify(stored));
}
