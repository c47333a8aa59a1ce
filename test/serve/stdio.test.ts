import { expect, test } from "vitest";
import { isAlive } from "../support/processes.ts";
import { createProject } from "../support/project.ts";
import { createScriptedServer, getOfficialServerCommand } from "../support/servers.ts";
import { waitUntil, waitUntilExited } from "../support/shell-project.ts";
import { connectStdio, createServedProject, ERAS, getText } from "./support.ts";

const listNames = async (client) =>
  (await client.listTools(undefined, { cacheMode: "refresh" })).tools.map(({ name }) => name);
const getPid = async (client, tool) => (await client.call(tool)).structuredContent.pid;

test.each(ERAS)(
  "a %s client gets the lock's lists without a start, and a changed lock or policy without a restart",
  async (era) => {
    const { project, events, editLock, declare } = await createServedProject();
    editLock((lock) => {
      lock.tools = lock.tools.filter(({ key }) => key !== "crash");
      lock.tools.find(({ key }) => key === "inspect").definition.description = "Reviewed.";
      lock.prompts = lock.prompts.filter(({ name }) => name === "test_simple_prompt");
    });
    const client = await connectStdio(project, [], { era });
    if (era === "modern") await client.listen({ toolsListChanged: true });
    expect(client.getInstructions()).toBe("Use the test tools.");
    expect((await client.listTools()).tools).toContainEqual(
      expect.objectContaining({ name: "inspect", description: "Reviewed." }),
    );
    expect((await client.listPrompts()).prompts).toMatchObject([{ name: "test_simple_prompt" }]);
    expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(1);
    await expect(client.call("crash")).rejects.toMatchObject({ code: -32602 });
    await expect(client.getPrompt({ name: "test_prompt_with_image" })).rejects.toMatchObject({ code: -32602 });
    expect(events("start")).toEqual([]);

    const pid = await getPid(client, "inspect");
    declare({ full: { includeTools: ["inspect", "route"], toolOverrides: { inspect: { name: "examine" } } } });
    await waitUntil(() => client.received("tools/list_changed").length > 0);
    await expect.poll(() => listNames(client)).toEqual(["examine", "route"]);
    editLock((lock) => (lock.tools = lock.tools.filter(({ key }) => key !== "route")));
    await expect.poll(() => listNames(client)).toEqual(["examine"]);

    // A file that cannot be read fails closed, and the server keeps its state meanwhile.
    const config = project.read("mcpin.json");
    project.write("mcpin.json", "{");
    await expect.poll(() => listNames(client)).toEqual([]);
    expect(await client.call("examine")).toMatchObject({ isError: true });
    project.write("mcpin.json", config);
    await expect.poll(() => listNames(client)).toEqual(["examine"]);
    expect(await getPid(client, "examine")).toBe(pid);
  },
);

test("a server is private to its client and stops with it, unless it is shared", async () => {
  const { project } = await createServedProject({ own: {}, common: { shared: true } });
  const [first, second] = [await connectStdio(project), await connectStdio(project)];
  const [firstPid, secondPid, sharedPid] = await Promise.all([
    getPid(first, "own__inspect"),
    getPid(second, "own__inspect"),
    getPid(first, "common__inspect"),
  ]);
  expect(firstPid).not.toBe(secondPid);
  expect(await getPid(second, "common__inspect")).toBe(sharedPid);
  await first.call("common__test_logging_tool");
  await second.ping();
  expect([first, second].map((client) => client.received("message").length)).toEqual([1, 0]);

  await first.close();
  await waitUntilExited(firstPid);
  expect([secondPid, sharedPid].every(isAlive)).toBe(true);
  await project.runExpectingSuccess(["stop", "common"]);
  expect(await getPid(second, "common__inspect")).not.toBe(sharedPid);
  process.kill((second.transport as any).pid, "SIGKILL");
  await waitUntilExited(secondPid);
});

test("with several servers, a failing one affects only its own calls, which say whether they may have run", async () => {
  const { project, events } = await createServedProject({
    full: {},
    secondary_server: { era: "modern" },
    dead: { env: { NODE_OPTIONS: "--unknown" } },
  });
  const client = await connectStdio(project, ["--no-daemon"]);
  expect(await listNames(client)).toEqual(
    expect.arrayContaining(["full__crash", "dead__crash", "secondary_server__crash"]),
  );
  expect(client.getInstructions()).toContain("For the tools named secondary_server__*:\nUse the test tools.");
  const [unsent, crashed] = [await client.call("dead__inspect"), await client.call("full__crash")];
  expect([getText(unsent), unsent._meta["mcpin/error"].mayHaveRun]).toEqual([
    expect.stringContaining("did not run"),
    false,
  ]);
  expect([getText(crashed), crashed._meta["mcpin/error"].mayHaveRun]).toEqual([
    expect.stringContaining("may have run"),
    true,
  ]);
  expect(events("call")).toHaveLength(1);
  expect((await client.call("full__inspect")).isError).toBeUndefined();
  expect(client.received("message")).toMatchObject([{ level: "warning", data: expect.stringContaining("restarted") }]);

  const shortenedName = (await listNames(client)).find((name) =>
    /^secondary_server__test_input.*-[0-9a-f]{8}$/.test(name),
  );
  await client.call(shortenedName);
  expect(events("call", "secondary_server")).toMatchObject([{ tool: "test_input_required_result_capabilities" }]);
  await expect(client.call("inspect")).rejects.toThrow("full__, secondary_server__, dead__");
  expect((await client.getPrompt({ name: "secondary_server__test_simple_prompt" })).messages).toHaveLength(1);
  const completion = await client.complete({
    ref: { type: "ref/prompt", name: "secondary_server__test_simple_prompt" },
    argument: { name: "a", value: "b" },
  });
  expect(completion.completion.values).toEqual(["test_simple_prompt:b"]);
  for (const uri of ["test://static-text", "test://template/7/data"])
    expect((await client.readResource({ uri })).contents).toMatchObject([{ uri }]);
  await expect(client.readResource({ uri: "test://missing" })).rejects.toMatchObject({
    data: { uri: "test://missing" },
  });
});

test("numbers, unknown fields and trace context pass through, and a malformed line gets an error", async () => {
  const { project } = await createServedProject();
  const traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
  const lines = [
    '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a","version":"1"}}}',
    "not JSON",
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":[]}',
    '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":7}}',
    `{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"inspect","arguments":{"n":18446744073709551617},"_meta":{"traceparent":"${traceparent}"}}}`,
  ];
  const { child, output, done } = project.start("mcpin", ["serve", "--no-daemon"], { input: null });
  child.stdin.write(`${lines.join("\n")}\n`);
  await waitUntil(() => output.stdout.includes('"id":4'));
  child.stdin.end();
  expect((await done).code).toBe(0);
  const responses = new Map(
    output.stdout
      .trim()
      .split("\n")
      .map((line) => [JSON.parse(line).id, JSON.parse(line)]),
  );
  expect([null, 2, 3].map((id) => responses.get(id).error.code)).toEqual([-32700, -32600, -32602]);
  const { result } = responses.get(4);
  expect(getText(result)).toContain('{"n":18446744073709551617}');
  expect(JSON.parse(getText(result)).params._meta.traceparent).toBe(traceparent);
  expect(result.custom).toBe(true);
  expect(output.stdout).toContain('"id":9007199254740993');
  const audit = JSON.parse((await project.runExpectingSuccess(["audit", "--json"])).stdout);
  expect(audit).toMatchObject({ entryPoint: "serve", server: "full", tool: "inspect", outcome: "ok" });
});

test("--search offers three tools, under the same policy", async () => {
  const policy = { excludeTools: ["crash"], toolOverrides: { route: { bind: { region: "eu" } } } };
  const { project, events } = await createServedProject({ full: policy });
  const client = await connectStdio(project, ["--search", "--no-daemon"]);
  expect(await listNames(client)).toEqual(["search", "describe", "call"]);
  expect(JSON.parse(getText(await client.call("search", { query: "audio content", limit: 1 }))).tool).toBe(
    "test_audio_content",
  );
  expect(getText(await client.call("search", { query: "crash" }))).not.toContain("crash");
  expect(getText(await client.call("describe", { tool: "route" }))).not.toContain("region");
  for (const [name, args] of [
    ["describe", { tool: "crash" }],
    ["call", { tool: "crash" }],
    ["call", { tool: "route", arguments: { region: "us" } }],
    ["search", {}],
  ])
    expect(await client.call(name, args)).toMatchObject({ isError: true });
  await expect(client.call("route")).rejects.toMatchObject({ code: -32602 });
  expect(events("start")).toEqual([]);
  expect(getText(await client.call("call", { tool: "route" }))).toBe("eu");
});

test("a tool that requires a task is an ordinary call, whose status is progress", async () => {
  const project = createProject();
  await project.runExpectingSuccess([
    "add",
    "--name",
    "e",
    "--lock-only",
    "--",
    ...getOfficialServerCommand("everything"),
  ]);
  const client = await connectStdio(project, ["--no-daemon"]);
  const tool = (await client.listTools()).tools.find(({ name }) => name === "simulate-research-query");
  expect(tool?.execution).toEqual({ taskSupport: "optional" });
  const messages: unknown[] = [];
  const result = await client.call(
    tool?.name,
    { topic: "pins" },
    { onprogress: ({ message }) => messages.push(message) },
  );
  expect(getText(result)).toContain("pins");
  expect(messages.length).toBeGreaterThan(1);
});

test("an unpinned server is served only by name, and usage errors are exit 2", async () => {
  const project = createProject();
  project.write("mcpin.json", { mcpServers: { s: createScriptedServer(project).entry } });
  const cases = [
    [[], "No server is pinned"],
    [["t"], '"t"'],
    [["s", "--no-auth"], "only with --http"],
    [["s", "--http", "0"], "MCPIN_SERVE_TOKEN"],
    [["s", "--http", "192.0.2.1:0", "--no-auth"], "loopback"],
    [["s", "--http=70000"], "HOST:PORT"],
  ] as const;
  for (const [args, message] of cases)
    expect(await project.mcpin(["serve", "--no-daemon", ...args])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  expect(getText(await (await connectStdio(project, ["s", "--no-daemon"])).call("count"))).toBe("1");
});
