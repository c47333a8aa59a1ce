import { spawn } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { startProcess } from "../../support/processes.ts";
import { repository } from "../../support/project.ts";
import { createToolDefinition } from "../../support/servers.ts";
import { createShellProject, waitUntil } from "../../support/shell-project.ts";

const BIN = join(repository, "dist/bin/mcpin.cjs");
const createTextBlock = (value) => ({ type: "text", text: value });
const createReplyArgs = (result) => ["reply", JSON.stringify({ result })];

describe("a call that may have run is not sent again", () => {
  test("when the server crashes after the side effect; the next call works and reports that state was lost", async () => {
    const { server, call, output } = createShellProject();
    expect(await output(["count"])).toBe("1");
    expect(await call(["crash"])).toMatchObject({
      code: 5,
      stdout: "",
      stderr: expect.stringContaining("may have run"),
    });
    expect(await call(["count"])).toEqual({
      code: 0,
      stdout: "1",
      stderr: expect.stringMatching(/state was lost.*code 9/),
    });
    expect(await call(["count"])).toEqual({ code: 0, stdout: "2", stderr: "" });
    expect(server.events("call").map(({ tool }) => tool)).toEqual(["count", "crash", "count", "count"]);
  });

  test("after a timeout, error -32603 or a near-miss name, and the server's state survives them", async () => {
    const { server, call, output } = createShellProject({
      tools: ["count", "sleep", "rpc_error", "delete_user"].map((name) => createToolDefinition(name)),
    });
    expect(await output(["count"])).toBe("1");
    expect(await call(["sleep", "ms=60000", "--timeout", "0.1"])).toMatchObject({
      code: 5,
      stderr: expect.stringContaining("timed out after 0.1 s"),
    });
    expect(await call(["rpc_error"])).toMatchObject({ code: 1, stderr: expect.stringContaining("-32603") });
    expect(await call(["undelete_user"])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no tool "undelete_user".*delete_user/),
    });
    expect(await call(["count"])).toEqual({ code: 0, stdout: "2", stderr: "" });
    expect(server.events("call").map(({ tool }) => tool)).toEqual(["count", "sleep", "rpc_error", "count"]);
    expect(server.events("cancel")).toHaveLength(1);
  });
});

describe("arguments", () => {
  const order = createToolDefinition("order", {
    zip: { type: "string" },
    pkg: { type: "string" },
    amount: { type: "integer" },
  });
  order.inputSchema.required = ["zip"];

  test("take their types from the schema, and invalid ones print the signature", async () => {
    const { server, call, output } = createShellProject({ tools: [order] });
    const getSentArguments = async (args) => JSON.parse(await output(["order", ...args])).arguments;
    expect(await getSentArguments(["zip=01234", "pkg=@scope/x", "amount=3"])).toEqual({
      zip: "01234",
      pkg: "@scope/x",
      amount: 3,
    });
    for (const invalidArgs of [["zip=1", "amount=many"], ["zip=1", "zap=2"], []]) {
      expect(await call(["order", ...invalidArgs])).toMatchObject({
        code: 2,
        stdout: "",
        stderr: expect.stringMatching(/nothing was sent.*zip: string.*--no-check/s),
      });
    }
    expect(server.events("call")).toHaveLength(1);
    expect(await getSentArguments(["amount=many", "--no-check"])).toEqual({ amount: "many" });
  });

  test.each([[[]], [["--no-daemon"]]])("come from JSON, stdin and the CLI client's files %j", async (flags) => {
    const { project, call, output } = createShellProject({ tools: [order] });
    const getSentArguments = async (args, options) =>
      JSON.parse(await output(["order", ...args, ...flags], options)).arguments;
    const longText = `\uFEFF${"é\r\n".repeat(100_000)}`;
    project.write("deep/zip.txt", longText);
    project.write("binary", Buffer.of(0xff, 0xfe));
    expect(await getSentArguments(["-"], { input: '{"zip": "1"}' })).toEqual({ zip: "1" });
    expect(await getSentArguments(["zip@=zip.txt", "pkg@=-"], { cwd: project.path("deep"), input: "42" })).toEqual({
      zip: longText,
      pkg: "42",
    });
    expect(await call(["order", "zip@=binary", ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not UTF-8"),
    });
    expect(await call(["order", "zip@=absent", ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/"absent".*ENOENT/),
    });
    expect(await call(["order", "{zip: 1}", ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("JSON object"),
    });
  });

  test.skipIf(process.platform === "win32")(
    "may come from a descriptor of the shell, and stdin is read only when an argument names it",
    async () => {
      const { project } = createShellProject({ tools: [order] });
      const script = 'echo piped | "$@" zip@=/dev/stdin; printf "a\\nb\\n" | while read zip; do "$@" "zip=$zip"; done';
      const shell = startProcess("sh", ["-c", script, "sh", process.execPath, BIN, "call", "s", "order"], {
        cwd: project.root,
        env: project.env,
      });
      expect((await shell.done).stdout.match(/"zip":"[^"]*"/g)).toEqual(['"zip":"piped\\n"', '"zip":"a"', '"zip":"b"']);
    },
  );

  test.each(["stdio", "JSON over HTTP", "events over HTTP"])(
    "and results keep the digits of a long number: %s",
    async (transport) => {
      const tools = [
        createToolDefinition("wire", { id: { type: "integer" }, sum: { type: "number" } }),
        createToolDefinition("reply"),
      ];
      const { server, declare, output } = createShellProject({ tools, sse: transport.startsWith("events") });
      if (transport !== "stdio") declare({ s: { url: (await server.listen()).url } });
      expect(await output(["wire", "id=9007199254740993", "sum=12345678.123456789"])).toContain(
        '{"id":9007199254740993,"sum":12345678.123456789}',
      );
      expect(await output(["wire", '{"id": -9007199254740993, "sum": 1e-400}'])).toContain(
        '{"id":-9007199254740993,"sum":1e-400}',
      );
      const reply = (result) => ["reply", JSON.stringify({ json: result })];
      const longText = `{"padding":"${"x".repeat(20_000)}","sum":12345678.123456789}`;
      expect(await output(reply(`{"content":[],"structuredContent":${longText}}`))).toBe(`${longText}\n`);
      const unknownBlock = reply('{"content":[{"type":"row","id":9007199254740993}]}');
      expect(await output([...unknownBlock, "--json"])).toContain('"id": 9007199254740993\n');
    },
  );
});

describe("results", () => {
  test("are complete: an error, a warning beside JSON, control characters, one that violates its output schema", async () => {
    const { call, output } = createShellProject();
    expect(await call(["fail"])).toEqual({ code: 1, stdout: "", stderr: "it went wrong\n" });
    expect(JSON.parse((await call(["fail", "--json"])).stdout)).toEqual({
      content: [createTextBlock("it went wrong")],
      isError: true,
    });
    expect(
      await output(
        createReplyArgs({
          content: [createTextBlock("Warning: stale"), createTextBlock('{"a":1}')],
          structuredContent: { a: 1 },
        }),
      ),
    ).toBe('Warning: stale\n{"a":1}\n');
    const raw = "\u001b[2J\0\r\n\u202e 搜索 ";
    expect(await output(createReplyArgs({ content: [createTextBlock(raw)] }))).toBe(raw);
    const invalidResult = await call([
      "typed",
      JSON.stringify({ result: { content: [], structuredContent: { id: "seven" } } }),
    ]);
    expect(invalidResult).toEqual({ code: 1, stdout: '{"id":"seven"}\n', stderr: expect.stringContaining("did run") });
  });

  test("put media, and what --max-output truncates, in private files", async () => {
    const { output } = createShellProject();
    const bytes = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 255]);
    const createImageBlock = (mimeType) => ({ type: "image", mimeType, data: bytes.toString("base64") });
    const printed = await output(
      createReplyArgs({ content: [createImageBlock("image/png"), createImageBlock("x/../../run.sh")] }),
    );
    const paths = [...printed.matchAll(/bytes\] (.*)/g)].map((match) => match[1]);
    expect(paths).toEqual([expect.stringMatching(/results.\w+\.png$/), expect.stringMatching(/results.\w+\.bin$/)]);
    expect(printed).not.toContain(bytes.toString("base64"));
    expect(readFileSync(paths[0])).toEqual(bytes);
    if (process.platform !== "win32") expect(statSync(paths[0]).mode & 0o777).toBe(0o600);

    const [preview, truncationNotice] = (await output(["large", "bytes=5000", "--max-output", "10"])).split("\n");
    expect(preview).toBe("x".repeat(10));
    expect(readFileSync(/5,000 characters are in\] (.*)/.exec(truncationNotice)[1], "utf8")).toBe("x".repeat(5000));
    expect(await output(["large", "bytes=10", "--max-output", "10"])).toBe("x".repeat(10));
    const truncated = JSON.parse(await output(["large", "bytes=5000", "--max-output", "10", "--json"]));
    expect(JSON.parse(readFileSync(truncated.path, "utf8")).content[0].text).toHaveLength(5000);
  });

  test("that cannot be saved are exit 1, not a usage error, because the tool has run", async () => {
    const { project, call } = createShellProject();
    const file = project.write("not-a-directory", "");
    const env = { MCPIN_HOME: file, TMPDIR: file, TEMP: file };
    expect(await call(["large", "bytes=50", "--max-output", "10", "--no-daemon"], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("The request completed, but its result could not be saved"),
    });
  });

  test.each([[[]], [["--no-daemon"]]])(
    "of 20 MB reach a slow reader, and one that closes the pipe gets no error %j",
    async (flags) => {
      const { project, server, output } = createShellProject();
      const spawnCall = () => {
        const child = spawn(process.execPath, [BIN, "call", "s", "large", "bytes=20000000", ...flags], {
          cwd: project.root,
          env: project.env,
        });
        onTestFinished(() => void child.kill("SIGKILL"));
        return { child, exit: new Promise((resolve) => child.on("close", resolve)), stderr: buffer(child.stderr) };
      };
      const slowReader = spawnCall();
      await waitUntil(() => slowReader.child.stdout.readableLength > 0);
      // The stalled reader blocks no other client.
      expect(await output(["count", ...flags])).toBe("1");
      await delay(200);
      expect((await buffer(slowReader.child.stdout)).equals(Buffer.alloc(20_000_000, "x"))).toBe(true);
      expect(await slowReader.exit).toBe(0);

      const closingReader = spawnCall();
      closingReader.child.stdout.once("data", () => closingReader.child.stdout.destroy());
      expect([await closingReader.exit, String(await closingReader.stderr)]).toEqual([141, ""]);
      expect(server.events("call")).toHaveLength(3);
    },
  );
});

test.skipIf(process.platform === "win32").each([[[]], [["--no-daemon"]]])(
  "Ctrl-C cancels the call and returns at once %j",
  async (flags) => {
    const { project, server } = createShellProject();
    const { child, done } = project.start("mcpin", ["call", "s", "sleep", "ms=600000", ...flags]);
    await waitUntil(() => server.events("call").length === 1);
    child.kill("SIGINT");
    expect((await done).code).toBe(130);
    await waitUntil(() => server.events("cancel").length === 1);
  },
);

test("only pinned tools can be called, and a URL can replace a name", async () => {
  const { project, server } = createShellProject();
  const { url } = await server.listen();
  expect((await project.runExpectingSuccess(["call", url, "count"])).stdout).toBe("1");
  await project.runExpectingSuccess(["add", url, "--tools", "echo", "--lock-only", "-y"]);
  expect(await project.mcpin(["call", url, "count"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no pinned tool"),
  });
  await project.runExpectingSuccess(["call", url, "echo"]);
});

test.each([
  ["call s echo --text hello", "key=value"],
  ["call localhost:3000/mcp echo", "start it with http://"],
  ["search echo", "No server was searched."],
])("`mcpin %s` prints a hint", async (line, hint) => {
  const { project } = createShellProject();
  expect((await project.mcpin([...line.split(" "), "--no-daemon"])).stderr).toContain(hint);
});
