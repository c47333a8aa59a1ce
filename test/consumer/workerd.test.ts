import { beforeAll, describe, expect, test } from "vitest";
import { createModelSource, parseToolOutputs } from "./support/model.ts";
import { cloneProject, createInstalledProject, expectRuntimeMode, RUNTIME_MODES } from "./support/project.ts";
import { applyRecipe, readRecipe } from "./support/recipes.ts";
import { ECHO_OUTPUT, startScriptedServer, startSseServer } from "./support/servers.ts";
import { startStallingProxy } from "./support/stalling-proxy.ts";
import { bundleWorker } from "./support/workerd.ts";

const SEARCH_TOKEN = "search-token";
const REQUEST_TIMEOUT_MS = 30_000;
const CONCURRENT_MESSAGES = ["a", "b", "c", "d", "e", "f"];

// It uses the module-level tools, which all requests of an isolate share.
const SHARED_WORKER = `import { echoTool as legacy } from "./mcps/legacy/index.ts";
import { echoTool as modern } from "./mcps/modern/index.ts";
import { echoTool as sse } from "./mcps/sse/index.ts";

export default {
  async fetch(request) {
    const [, route, message] = new URL(request.url).pathname.split("/");
    if (route === "globals") return Response.json([typeof process, typeof Buffer]);
    const options = { toolCallId: "1", messages: [], context: {} };
    if (message === "aborted") options.abortSignal = AbortSignal.timeout(500);
    try {
      const { content } = await { legacy, modern, sse }[route].execute({ message }, options);
      return new Response(content[0].text);
    } catch (error) {
      return new Response(\`\${error.code}: \${error.message}\`, { status: 500 });
    }
  },
};
`;

const formatEcho = (server, message) =>
  server === "sse" ? `Echo: ${message}` : JSON.stringify({ tool: "echo", arguments: { message } });

async function fetchText(url, options = {}) {
  const response = await fetch(url, { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...options });
  return response.text();
}

let baseProject;
let searchUrl;
const proxies = {};

beforeAll(async () => {
  searchUrl = await startScriptedServer({ requireHeaders: { authorization: `Bearer ${SEARCH_TOKEN}` } });
  proxies.legacy = await startStallingProxy(await startScriptedServer({ sse: true }));
  proxies.modern = await startStallingProxy(await startScriptedServer({ era: "modern" }));
  proxies.sse = await startStallingProxy(await startSseServer());
  baseProject = await createInstalledProject("workerd", ["workerd", "esbuild"]);
  baseProject.writeFile("model.ts", createModelSource({ echo: { id: 1 } }));
  baseProject.writeFile("shared-worker.ts", SHARED_WORKER);
  return () => Promise.all(Object.values(proxies).map((proxy) => proxy.close()));
});

describe.each(RUNTIME_MODES)("workerd with the %s runtime", (mode) => {
  let startRecipeWorker;
  let startSharedWorker;

  beforeAll(async () => {
    const project = cloneProject(baseProject, mode);
    project.env.SEARCH_TOKEN = SEARCH_TOKEN;
    await applyRecipe(project, readRecipe("Cloudflare Workers"), searchUrl);
    await project.addServers(
      ...Object.entries(proxies).map(([name, { url }]) => `npx mcpin add --name ${name} --tools echo ${url}`),
    );
    expectRuntimeMode(project, mode);
    const wranglerConfig = JSON.parse(project.readFile("wrangler.jsonc").replace(/^\/\/.*/, ""));
    startRecipeWorker = await bundleWorker(project, wranglerConfig);
    startSharedWorker = await bundleWorker(project, { ...wranglerConfig, main: "shared-worker.ts" });
  });

  test("the Worker has no Node.js globals", async () => {
    const origin = await startSharedWorker();
    expect(JSON.parse(await fetchText(`${origin}/globals`))).toEqual(["undefined", "undefined"]);
  });

  test("the recipe serves concurrent requests with a secret from env", async () => {
    const origin = await startRecipeWorker();
    const replies = await Promise.all(CONCURRENT_MESSAGES.map((body) => fetchText(origin, { method: "POST", body })));
    expect(replies.map(parseToolOutputs)).toEqual(CONCURRENT_MESSAGES.map(() => ({ echo: ECHO_OUTPUT })));
  });

  describe.each(["legacy", "modern", "sse"])("a shared tool of the %s server", (server) => {
    const expectEcho = async (origin, message) =>
      expect(await fetchText(`${origin}/${server}/${message}`)).toBe(formatEcho(server, message));

    test("serves sequential requests", async () => {
      const origin = await startSharedWorker();
      for (const message of ["first", "second", "third"]) await expectEcho(origin, message);
    });

    test("serves concurrent requests", async () => {
      const origin = await startSharedWorker();
      await Promise.all(CONCURRENT_MESSAGES.map((message) => expectEcho(origin, message)));
    });

    test("serves a request after an abortSignal interrupted the handshake", async () => {
      const origin = await startSharedWorker();
      const stalled = proxies[server].stallNextRequest();
      expect(await fetchText(`${origin}/${server}/aborted`)).toMatch(/^interrupted: /);
      (await stalled).resume();
      await expectEcho(origin, "second");
    });

    test("serves a request after a client disconnected during the handshake", async () => {
      const origin = await startSharedWorker();
      const controller = new AbortController();
      const stalled = proxies[server].stallNextRequest();
      const firstResponse = fetchText(`${origin}/${server}/first`, { signal: controller.signal });
      const { resume } = await stalled;
      controller.abort();
      await expect(firstResponse).rejects.toThrow("aborted");
      // A round trip, so that workerd has processed the disconnection.
      await fetchText(`${origin}/globals`);
      resume();
      await expectEcho(origin, "second");
    });
  });
});
