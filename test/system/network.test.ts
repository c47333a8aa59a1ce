import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { text } from "node:stream/consumers";
import { createProxy } from "proxy";
import { expect, onTestFinished, test } from "vitest";
import { createProjectWithMcpin, loadEntry } from "../support/package.ts";
import { createProject } from "../support/project.ts";
import {
  grantConsent,
  listenOnLoopback,
  relayRequest,
  startRemoteServer,
  waitForAuthorizationUrl,
} from "../support/remote-server.ts";
import { createScriptedServer } from "../support/servers.ts";

/** Starts a forward proxy that requires a password. `targets` lists the requested hosts. */
async function startProxy() {
  const targets: string[] = [];
  const proxy = createProxy(createServer());
  proxy.authenticate = ({ url, headers }) => {
    // A tunnel names a host, and a plain HTTP request the whole URL.
    targets.push(url.includes("://") ? new URL(url).host : url);
    return headers["proxy-authorization"] === `Basic ${btoa("ada:proxy-password")}`;
  };
  return { targets, url: `http://ada:proxy-password@127.0.0.1:${await listenOnLoopback(proxy)}` };
}

/** Starts the scripted server behind TLS, with a certificate from a temporary authority. */
async function startTlsServer(project) {
  const createCertificate = (name, ...extraArguments) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const certificate = ["-subj", `/CN=${name}`, "-days", "1", "-out", `${name}.pem`];
    execFileSync("openssl", ["req", "-x509", ...key, ...certificate, ...extraArguments], {
      cwd: project.root,
      stdio: "pipe",
    });
  };
  createCertificate("authority");
  createCertificate(
    "server",
    "-CA",
    "authority.pem",
    "-CAkey",
    "authority.key",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
  );
  const { origin } = await createScriptedServer(project).listen();
  const server = createSecureServer(
    { key: project.read("server.key"), cert: project.read("server.pem") },
    async (request, response) => relayRequest(request, await text(request), response, origin),
  );
  const host = `127.0.0.1:${await listenOnLoopback(server)}`;
  return { host, url: `https://${host}/mcp`, certificateEnv: { NODE_EXTRA_CA_CERTS: project.path("authority.pem") } };
}

test("in one daemon, each client has its own certificates and proxy", async () => {
  const project = createProject();
  const [{ url, host, certificateEnv }, proxy] = await Promise.all([startTlsServer(project), startProxy()]);
  const call = (env) => project.mcpin(["call", url, "count"], { env });
  expect(await call(certificateEnv)).toMatchObject({ code: 0, stdout: "1" });
  expect(await call({})).toMatchObject({ code: 3, stderr: expect.stringContaining("NODE_EXTRA_CA_CERTS") });
  expect(await call({ ...certificateEnv, HTTPS_PROXY: proxy.url, NO_PROXY: "example.com,127.0.0.1" })).toMatchObject({
    code: 0,
  });
  expect(proxy.targets).toEqual([]);
  expect(await call({ ...certificateEnv, https_proxy: proxy.url })).toMatchObject({ code: 0, stdout: "3" });
  expect(new Set(proxy.targets)).toEqual(new Set([host]));

  const rejectedCall = await call({
    ...certificateEnv,
    HTTPS_PROXY: proxy.url.replace("proxy-password", "wrong-password"),
  });
  expect(rejectedCall).toMatchObject({ code: 3, stderr: expect.stringContaining("407") });
  expect(rejectedCall.stderr).not.toContain("wrong-password");
  expect(await call({ HTTPS_PROXY: "ftp://proxy" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("HTTPS_PROXY"),
  });
});

// Elsewhere the system store is not a file.
test.runIf(process.platform === "linux")("in one daemon, each client's NODE_USE_SYSTEM_CA is followed", async () => {
  const project = createProject();
  const { url } = await startTlsServer(project);
  const call = (env) =>
    project.mcpin(["call", url, "count"], { env: { SSL_CERT_FILE: project.path("authority.pem"), ...env } });
  expect(await call({ NODE_USE_SYSTEM_CA: "1" })).toMatchObject({ code: 0, stdout: "1" });
  expect(await call({ NODE_OPTIONS: "--use-system-ca" })).toMatchObject({ code: 0, stdout: "2" });
  expect(await call({})).toMatchObject({ code: 3, stderr: expect.stringContaining("certificate") });
  expect(await call({ NODE_USE_SYSTEM_CA: "1", SSL_CERT_FILE: undefined })).toMatchObject({ code: 3 });
});

test("the library and the voice go through a proxy to a private authority's server, and their script ends", async () => {
  const project = createProjectWithMcpin();
  const [{ url, certificateEnv }, proxy] = await Promise.all([startTlsServer(project), startProxy()]);
  const library = await loadEntry("mcpin").connect(url, {
    cwd: project.root,
    env: { ...project.env, ...certificateEnv, ALL_PROXY: proxy.url },
  });
  onTestFinished(() => library.close());
  expect((await library.call("count")).content[0].text).toBe("1");
  expect(proxy.targets.splice(0)).not.toEqual([]);

  const script = project.write(
    "voice.mjs",
    `import { McpVoice } from "mcpin/tutti";
    const voice = new McpVoice({ server: "${url}" });
    await voice.setup({});
    console.log((await voice.tools.find(({ name }) => name === "count").execute({}, {})).content);`,
  );
  const { done } = project.startNode([script], { env: { ...certificateEnv, HTTPS_PROXY: proxy.url } });
  expect(await done).toMatchObject({ code: 0, stdout: "2\n" });
  expect(proxy.targets).not.toEqual([]);
});

test("a login also uses the proxy", async () => {
  const project = createProject();
  const [remoteServer, proxy] = await Promise.all([startRemoteServer(project), startProxy()]);
  const login = project.start("mcpin", ["login", remoteServer.url, "--no-browser"], { env: { HTTP_PROXY: proxy.url } });
  await fetch(await grantConsent(await waitForAuthorizationUrl(login), "ada"));
  expect((await login.done).code).toBe(0);
  expect(new Set(proxy.targets)).toEqual(
    new Set([remoteServer.url, remoteServer.issuer].map((url) => new URL(url).host)),
  );
});
