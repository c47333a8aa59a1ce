import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createProject } from "../support/project.ts";
import { listenOnLoopback, relayRequest } from "../support/remote-server.ts";
import { createScriptedServer } from "../support/servers.ts";

const SECRET = "application-secret";

test.each([
  ["a header", (url) => [url, "-H", `Authorization: Bearer ${SECRET}`]],
  ["the URL", (url) => [url.replace("//", `//application:${SECRET}@`)]],
])(
  "an authProvider replaces the application's credential in %s, even without a token",
  async (_source, getArguments) => {
    const project = createProject();
    const upstream = await createScriptedServer(project).listen();
    const received: (string | undefined)[] = [];
    const port = await listenOnLoopback(
      createServer(async (request, response) => {
        received.push(request.headers.authorization);
        if (request.headers.authorization) relayRequest(request, await buffer(request), response, upstream.origin);
        else response.writeHead(401).end();
      }),
    );
    await project.runExpectingSuccess([
      "add",
      "--name",
      "s",
      "--tools",
      "echo",
      ...getArguments(`http://127.0.0.1:${port}/mcp`),
    ]);
    expect(await project.typecheck()).toBe("");
    const module = await project.load("mcps/s");
    const callEcho = (options) => {
      const connection = module.createMcpConnection(options);
      onTestFinished(connection.close);
      return module.mcpSToolsWithClient(connection.getClient).echo.execute({});
    };

    const readVariables: unknown[] = [];
    const env = new Proxy({}, { get: (_target, name) => readVariables.push(name) && SECRET });
    received.length = 0;
    for (const authProvider of [undefined, { token: async () => undefined }])
      await expect(callEcho({ env, authProvider })).rejects.toMatchObject({ code: "sign_in_needed" });
    await callEcho({ env, authProvider: { token: async () => "user-token" } });
    expect(new Set(received)).toEqual(new Set([undefined, "Bearer user-token"]));
    expect(readVariables).toEqual([]);

    await callEcho({ env });
    expect(readVariables).toHaveLength(1);
  },
);

test.each([
  ["another header", (url) => [url, "-H", `X-API-Key: ${SECRET}`]],
  ["the query", (url) => [`${url}?api_key=${SECRET}`]],
])("a user without a token sends nothing with the application's credential in %s", async (_source, getArguments) => {
  const project = createProject();
  const server = createScriptedServer(project);
  const { url } = await server.listen();
  await project.runExpectingSuccess(["add", "--name", "s", "--tools", "echo", ...getArguments(url)]);
  const module = await project.load("mcps/s");
  const callEcho = (options) => {
    const env = { MCP_S_X_API_KEY: SECRET, MCP_S_API_KEY: SECRET };
    const connection = module.createMcpConnection({ env, ...options });
    onTestFinished(connection.close);
    return module.mcpSToolsWithClient(connection.getClient).echo.execute({});
  };
  for (const authProvider of [undefined, { token: async () => undefined }])
    await expect(callEcho({ authProvider })).rejects.toMatchObject({ code: "sign_in_needed" });
  expect(server.events("call")).toEqual([]);
  await callEcho({ authProvider: { token: async () => "user-token" } });
  await callEcho({});
});
