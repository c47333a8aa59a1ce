import { expect, test } from "vitest";
import { waitUntil } from "../support/shell-project.ts";
import { startReplica } from "./in-process.ts";
import { acceptForm, connectHttp, connectStdio, createServedProject, ERAS, getText, postCall } from "./support.ts";

const PAIRS = ERAS.flatMap((era) => ERAS.map((upstreamEra) => [era, upstreamEra]));
const SAMPLE = { role: "assistant", model: "m", content: { type: "text", text: "Paris" } };
const WATCHED_URI = "test://watched-resource";

test.each([...PAIRS.map((pair) => [...pair, "HTTP"]), ["legacy", "legacy", "stdio"], ["modern", "modern", "stdio"]])(
  "a %s client reaches every feature of a %s server over %s",
  async (era, upstreamEra, transport) => {
    const toolOverrides = { test_input_required_result_multi_round: { requireApproval: true } };
    const entry = { era: upstreamEra, sampling: true, toolOverrides, env: { API_KEY: "${KEY}" } };
    const { project, events } = await createServedProject({ full: entry });
    project.env.KEY = "key-of-the-upstream";
    const messages: string[] = [];
    let approve = true;
    function onElicitation({ message }) {
      messages.push(message);
      return acceptForm(message.startsWith("Allow") ? { approve } : { name: "name-1", color: "color-2" });
    }
    const options = { era, onElicitation, onSampling: () => SAMPLE };
    const client = await (transport === "HTTP"
      ? connectHttp(await startReplica(project), options)
      : connectStdio(project, ["--no-daemon"], options));

    // The approval is requested once, however many rounds follow.
    expect(getText(await client.call("test_input_required_result_multi_round"))).toMatch(/name-1.*color-2/);
    expect(messages).toEqual([
      expect.stringMatching(/^Allow .*multi_round/),
      "What is your name?",
      "What is your favorite color?",
    ]);
    expect(events("call").filter(({ isRetry }) => !isRetry)).toHaveLength(1);
    approve = false;
    expect((await client.call("test_input_required_result_multi_round"))._meta["mcpin/error"]).toMatchObject({
      code: "denied",
      mayHaveRun: false,
    });
    expect(events("call").filter(({ isRetry }) => !isRetry)).toHaveLength(1);
    expect(getText(await client.call("test_sampling", { prompt: "Capital?" }))).toContain("Paris");
    expect(JSON.stringify(await client.getPrompt({ name: "test_input_required_result_prompt" }))).toContain("name-1");

    const steps: number[] = [];
    await client.call("test_tool_with_progress", {}, { onprogress: ({ progress }) => steps.push(progress) });
    expect(steps).toEqual([0, 50, 100]);

    if (era === "legacy") await client.setLoggingLevel("error");
    const _meta = era === "modern" ? { "io.modelcontextprotocol/logLevel": "error" } : {};
    await client.callTool({ name: "test_logging_tool", _meta });
    const error = await client.callTool({ name: "leak_secret", _meta }).catch((caught) => caught);
    expect(error).toMatchObject({
      code: -32050,
      data: { key: "${KEY}" },
      message: expect.not.stringContaining(project.env.KEY),
    });
    expect(client.received("message")).toEqual([{ level: "error", data: { key: "${KEY}" } }]);

    if (era === "legacy") await client.subscribeResource({ uri: WATCHED_URI });
    else await client.listen({ resourceSubscriptions: [WATCHED_URI] });
    await waitUntil(
      async () => (await client.call("update_resources")) && client.received("resources/updated").length > 0,
    );
    expect(client.received("resources/updated")[0].uri).toBe(WATCHED_URI);

    const controller = new AbortController();
    const pendingCall = client
      .call("inspect", { delayMs: 50_000 }, { signal: controller.signal })
      .catch(() => "cancelled");
    await waitUntil(() => events("call").some(({ tool }) => tool === "inspect"));
    controller.abort();
    expect(await pendingCall).toBe("cancelled");
    await waitUntil(() => events("cancel").length === 1);
  },
);

test("sampling reaches no client unless the server's entry allows it", async () => {
  const { project } = await createServedProject({ legacy: {}, modern: { era: "modern" } });
  const url = await startReplica(project);
  let requestCount = 0;
  for (const [era, upstreamEra] of PAIRS) {
    const client = await connectHttp(url, { era, onSampling: () => ++requestCount && SAMPLE });
    expect(
      await client.call(`${upstreamEra}__test_sampling`, { prompt: "?" }).then(
        ({ isError }) => isError,
        () => true,
      ),
    ).toBe(true);
  }
  expect(requestCount).toBe(0);
});

test("an elicitation or a log message that may belong to another client's call reaches nobody", async () => {
  const { project, events } = await createServedProject();
  const url = await startReplica(project);
  let elicitationCount = 0;
  const options = { onElicitation: () => ++elicitationCount && acceptForm({}) };
  const [first, second] = [await connectHttp(url, options), await connectHttp(url, options)];
  const controller = new AbortController();
  first.call("inspect", { delayMs: 50_000 }, { signal: controller.signal }).catch(() => {});
  await waitUntil(() => events("call").length === 1);
  expect(getText(await second.call("test_elicitation", { message: "?" }))).toContain('"action":"decline"');
  await second.call("test_logging_tool");
  expect([elicitationCount, first.received("message"), second.received("message")]).toEqual([0, [], []]);
  controller.abort();
  // The replica would otherwise wait for that call until its drain timeout.
  await waitUntil(() => events("cancel").length === 1);
});

test("request state is valid on every replica, and only for the call that it was made for", async () => {
  const { project, events } = await createServedProject({ full: { era: "modern", requireApproval: "all" } });
  const [firstUrl, secondUrl] = [await startReplica(project), await startReplica(project)];
  const call = { name: "test_elicitation", arguments: { message: "Who?" } };
  const inputResponses = { "mcpin-approval": acceptForm({ approve: true }) };
  // A response without the state of its request approves nothing.
  const { result } = await postCall(firstUrl, { ...call, inputResponses });
  expect(Object.keys(result.inputRequests)).toEqual(["mcpin-approval"]);
  const { requestState } = result;
  for (const changes of [{ arguments: { message: "Other" } }, { name: "crash" }, { requestState: `${requestState}A` }])
    expect((await postCall(secondUrl, { ...call, inputResponses, requestState, ...changes })).error.code).toBe(-32602);
  expect((await postCall(secondUrl, call, { capabilities: {} })).result._meta["mcpin/error"].reason).toBe(
    "approval_unavailable",
  );
  expect(events("call")).toEqual([]);

  const second = await postCall(secondUrl, { ...call, inputResponses, requestState });
  const third = await postCall(firstUrl, {
    ...call,
    inputResponses: { user: acceptForm({ username: "u-1" }) },
    requestState: second.result.requestState,
  });
  expect(getText(third.result)).toContain("u-1");
});

test("a call that waits in a 2025 server is continued once, and never sent again", async () => {
  const { project, events } = await createServedProject();
  const [firstUrl, secondUrl] = [await startReplica(project), await startReplica(project)];
  const call = { name: "test_elicitation", arguments: { message: "Who?" } };
  const { inputRequests, requestState } = (await postCall(firstUrl, call)).result;
  const retry = {
    ...call,
    requestState,
    inputResponses: { [Object.keys(inputRequests)[0] as string]: acceptForm({ username: "u-1" }) },
  };
  expect((await postCall(secondUrl, retry)).result._meta["mcpin/error"].mayHaveRun).toBe(true);
  expect(getText((await postCall(firstUrl, retry)).result)).toContain("u-1");
  expect((await postCall(firstUrl, retry)).result.isError).toBe(true);
  expect(events("call")).toHaveLength(1);
});
