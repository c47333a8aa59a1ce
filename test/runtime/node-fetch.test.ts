import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { createSecureServer } from "node:http2";
import { text } from "node:stream/consumers";
import { Agent, getGlobalDispatcher, interceptors, RetryAgent, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { invokeTool } from "../../src/runtime/call/invoke-tool.ts";
import { createConnection } from "../../src/runtime/connection.ts";
import { httpEndpoint } from "../../src/runtime/http.ts";
import { fetchWithoutTimeout } from "../../src/runtime/http-fetch/fetch-without-timeout.ts";
import { createInterceptedListener, EVENT_STREAM, TOOL_RESULT } from "../support/intercepted-server.ts";
import { createProject } from "../support/project.ts";
import { listenOnLoopback } from "../support/remote-server.ts";

test("fetchWithoutTimeout overrides the timeouts of the global dispatcher", async () => {
  const originalDispatcher = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(originalDispatcher));
  const server = createServer(({ url }, response) => {
    if (url === "/body") response.write("");
    setTimeout(() => response.end("done"), 2500);
  });
  const origin = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const readBody = (send, path) =>
    send(origin + path)
      .then((response) => response.text())
      .catch((error) => error.cause.code);
  const results = [fetch, fetchWithoutTimeout].flatMap((send) => [readBody(send, "/headers"), readBody(send, "/body")]);
  expect(await Promise.all(results)).toEqual(["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT", "done", "done"]);
});

const RETRY_OPTIONS = { methods: ["POST"], minTimeout: 1 };

test.each([
  ["an agent", () => new Agent()],
  ["a RetryAgent", () => new RetryAgent(new Agent(), RETRY_OPTIONS)],
  ["a retry interceptor", () => new Agent().compose(interceptors.retry(RETRY_OPTIONS))],
])("with %s as the global dispatcher, a body arrives intact and only once", async (_name, createDispatcher) => {
  const originalDispatcher = getGlobalDispatcher();
  setGlobalDispatcher(createDispatcher());
  onTestFinished(() => setGlobalDispatcher(originalDispatcher));
  const bodies = [];
  const server = createServer(async (request) => {
    bodies.push(await text(request));
    request.socket.destroy();
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  await expect(fetchWithoutTimeout(url, { method: "POST", body: "é😀" })).rejects.toThrow("fetch failed");
  expect(bodies).toEqual(["é😀"]);
});

test("a redirect that starts within a session is followed with its cookie, but only within the origin", async () => {
  const requests = [];
  let location;
  const listener = createInterceptedListener(({ method, request, response }) => {
    if (method !== "tools/call") return false;
    requests.push([request.url, request.headers.cookie]);
    return location && request.url === "/mcp" && response.writeHead(307, { location, "set-cookie": "node=b" }).end();
  });
  const [port, otherPort] = await Promise.all([listener, listener].map((each) => listenOnLoopback(createServer(each))));
  const connection = createConnection("s", () => httpEndpoint({ url: `http://127.0.0.1:${port}/mcp` }));
  onTestFinished(connection.close);
  const callWithRedirect = (target) => {
    location = target;
    return invokeTool(connection.getClient, "run", {});
  };
  for (const target of [undefined, "/moved", undefined]) expect(await callWithRedirect(target)).toEqual(TOOL_RESULT);
  await expect(callWithRedirect(`http://127.0.0.1:${otherPort}/other`)).rejects.toThrow("not followed");
  expect(requests).toEqual([
    ["/mcp", undefined],
    ["/mcp", undefined],
    ["/moved", "node=b"],
    ["/mcp", "node=b"],
    ["/mcp", "node=b"],
  ]);
});

test("over HTTP/2, an open GET stream lets a script exit, but only after the script's own requests", async () => {
  const project = createProject();
  const keyOptions = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"];
  const subjectOptions = ["-subj", "/CN=server", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", ...keyOptions, ...subjectOptions, "-days", "1", "-out", "cert.pem"], {
    cwd: project.root,
    stdio: "pipe",
  });
  const streamVersions = [];
  const listener = createInterceptedListener(({ method, request, response, result, respond }) => {
    if (request.url === "/slow") return setTimeout(() => response.end("slow"), 500);
    // The delay lets the GET stream open first.
    if (method === "tools/call") return setTimeout(respond, 200, { result });
    if (method !== "GET") return false;
    streamVersions.push(request.httpVersion);
    response.writeHead(200, EVENT_STREAM).write(":\n\n");
    return true;
  });
  const tls = { key: project.read("key.pem"), cert: project.read("cert.pem"), allowHTTP1: true };
  const origin = `https://127.0.0.1:${await listenOnLoopback(createSecureServer(tls, listener))}`;
  const options = { env: { NODE_EXTRA_CA_CERTS: project.path("cert.pem") } };
  await project.runExpectingSuccess(["add", "--name", "s", `${origin}/mcp`], options);
  const script = `import { mcpSTools } from "./mcps/s/index";
    console.log((await mcpSTools.run.execute({})).content[0].text);
    console.log(await (await fetch("${origin}/slow")).text());`;
  expect(await project.run(script, options)).toMatchObject({ code: 0, stdout: "done\nslow\n" });
  expect(streamVersions.at(-1)).toBe("2.0");
  await project.runExpectingSuccess(["call", "s", "run", "--no-daemon"], options);
});
