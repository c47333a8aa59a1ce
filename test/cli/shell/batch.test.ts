import { expect, test } from "vitest";
import { createToolDefinition } from "../../support/servers.ts";
import { createShellProject, waitUntil } from "../../support/shell-project.ts";

const createCallLine = (tool, args, server = "s") => JSON.stringify({ server, tool, arguments: args });
const parseResponses = (stdout) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((response) => JSON.parse(response));
const createTextResult = (text) => ({ content: [{ type: "text", text }] });
const expectErrorResponse = (code, message) => ({
  isError: true,
  error: { code, reason: expect.any(String), message: expect.stringContaining(message) },
});

test.each([[[]], [["--no-daemon"]]])(
  "batch responds to each line in order, continues after errors and exits with the first error's code %j",
  async (flags) => {
    const { project, server } = createShellProject();
    const cases = [
      [createCallLine("sleep", { ms: 50 }), createTextResult("slept")],
      [`${createCallLine("count")}\r\n`, createTextResult("1")],
      [createCallLine("crash"), expectErrorResponse("outcome_unknown", "may have run")],
      ["not json", expectErrorResponse("usage", "Line 5")],
      ['{"server":"s","tool":"echo","args":{"a":1}}', expectErrorResponse("usage", 'unknown key "args"')],
      [createCallLine("echo", [1]), expectErrorResponse("usage", "must have the form")],
      [createCallLine("count", {}, "absent"), expectErrorResponse("usage", '"absent"')],
      [createCallLine("fail"), { ...createTextResult("it went wrong"), isError: true }],
      [
        createCallLine("typed", { result: createTextResult("kept") }),
        { ...createTextResult("kept"), ...expectErrorResponse("tool_error", "did run") },
      ],
      [
        '{"server":"s","tool":"wire","arguments":{"id":9007199254740993}}',
        createTextResult(expect.stringContaining(":9007199254740993}")),
      ],
      [createCallLine("count"), createTextResult("1")],
    ];
    const { code, stdout, stderr } = await project.mcpin(["batch", ...flags], {
      input: cases.map(([input]) => input).join("\n"),
    });
    expect(parseResponses(stdout)).toEqual(cases.map(([, response]) => response));
    expect([code, stderr.match(/state was lost/g)?.length, server.events("start").length]).toEqual([5, 1, 2]);
  },
);

test("batch keeps thousands of responses in order", async () => {
  const { project } = createShellProject({ tools: [createToolDefinition("count")] });
  const { stdout } = await project.runExpectingSuccess(["batch"], {
    input: `${createCallLine("count")}\n`.repeat(3000),
  });
  expect(parseResponses(stdout)).toEqual(
    Array.from({ length: 3000 }, (_, index) => createTextResult(String(index + 1))),
  );
});

test.skipIf(process.platform === "win32").each([
  ["Ctrl-C", [], 130],
  ["Ctrl-C", ["--no-daemon"], 130],
  ["stop", [], 3],
])("batch responds to a line before the next arrives, and %s ends its wait %j", async (ending, flags, code) => {
  const { project } = createShellProject();
  const { child, output, done } = project.start("mcpin", ["batch", ...flags], { input: null });
  for (const count of [1, 2]) {
    child.stdin.write(`${createCallLine("count")}\n`);
    await waitUntil(() => parseResponses(output.stdout).length === count);
  }
  if (ending === "stop") await project.runExpectingSuccess(["stop"]);
  else child.kill("SIGINT");
  expect((await done).code).toBe(code);
  expect(parseResponses(output.stdout)).toEqual([createTextResult("1"), createTextResult("2")]);
});
