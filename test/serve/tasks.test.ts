import { expect, test } from "vitest";
import { z } from "zod";
import { waitUntil } from "../support/shell-project.ts";
import { startReplica } from "./in-process.ts";
import { acceptForm, connectHttp, connectStdio, createServedProject, getText } from "./support.ts";

const sendRequest = (client, method, params = {}) => client.request({ method, params }, z.any());
const createTask = async (client, name, args = {}) => ({
  taskId: (await sendRequest(client, "tools/call", { name, arguments: args, task: {} })).task.taskId,
});
const getStatus = async (client, task) => (await sendRequest(client, "tasks/get", task)).status;

test.each(["HTTP", "stdio"])("a 2025 client runs a call as a task over %s, under the policy", async (transport) => {
  const toolOverrides = { test_elicitation: { requireApproval: true } };
  const { project, events } = await createServedProject({ full: { toolOverrides } });
  const onElicitation = ({ message }) =>
    acceptForm(message.startsWith("Allow") ? { approve: true } : { username: "u-1" });
  const client = await (transport === "HTTP"
    ? connectHttp(await startReplica(project), { onElicitation })
    : connectStdio(project, ["--no-daemon"], { onElicitation }));
  expect(client.getServerCapabilities()).toMatchObject({ tasks: { requests: { tools: { call: {} } } } });

  const task = await createTask(client, "test_elicitation", { message: "Who?" });
  await waitUntil(async () => (await getStatus(client, task)) === "input_required");
  expect(events("call")).toEqual([]);
  const result = await sendRequest(client, "tasks/result", task);
  expect(getText(result)).toContain("u-1");
  expect(result._meta["io.modelcontextprotocol/related-task"]).toEqual(task);
  expect(await sendRequest(client, "tasks/result", task)).toEqual(result);
  expect(events("call")).toHaveLength(1);
  await expect(sendRequest(client, "tasks/cancel", task)).rejects.toMatchObject({ code: -32602 });

  const slowTask = await createTask(client, "inspect", { delayMs: 50_000 });
  await waitUntil(() => events("call").length === 2);
  expect(await getStatus(client, slowTask)).toBe("working");
  await sendRequest(client, "tasks/cancel", slowTask);
  await waitUntil(() => events("cancel").length === 1);

  await expect(sendRequest(client, "tasks/result", await createTask(client, "absent"))).rejects.toThrow("absent");
  const { tasks } = await sendRequest(client, "tasks/list");
  expect(tasks.map(({ status }) => status)).toEqual(["completed", "cancelled", "failed"]);
});

test("a session has at most 100 unread tasks, which only it can reach and which end with it", async () => {
  const { project, events } = await createServedProject();
  const url = await startReplica(project);
  const [owner, other] = [await connectHttp(url), await connectHttp(url)];
  const slowTask = await createTask(owner, "inspect", { delayMs: 50_000 });
  for (const method of ["tasks/get", "tasks/result", "tasks/cancel"])
    await expect(sendRequest(other, method, slowTask)).rejects.toMatchObject({ code: -32602 });
  const [failedTask] = await Promise.all(Array.from({ length: 99 }, () => createTask(owner, "absent")));
  await expect(createTask(owner, "absent")).rejects.toThrow("limit of 100 tasks");
  await expect(sendRequest(owner, "tasks/result", failedTask)).rejects.toThrow("absent");
  await createTask(owner, "absent");
  await waitUntil(() => events("call").length === 1);
  await (owner.transport as any).terminateSession();
  await waitUntil(() => events("cancel").length === 1);
});
