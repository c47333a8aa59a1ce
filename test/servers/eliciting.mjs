// A stdio server that sends elicitations: `node eliciting.mjs [modern]`. Its one tool, `ask`, returns the client's response.
// Arguments: `question` (the request's params), `held` (waits for the next call), `delayMs`, `silent` (never elicits), `repeat` (elicits until
// accepted), and in the modern era `task` (returns a task, which ends with that status; `unresponsive` ignores polls).
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";

const isModern = process.argv[2] === "modern";
const sendMessage = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const createTextResult = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const pendingElicitations = new Map();
const tasks = [];
let releaseHeld = () => {};

createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (method === undefined) return pendingElicitations.get(id)(result);
    if (id === undefined) return;
    if (isModern && method === "initialize")
      return sendMessage({ id, error: { code: -32022, message: "Unsupported", data: { supported: ["2026-07-28"] } } });
    const fields = isModern && { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    sendMessage({ id, result: { ...fields, ...(await getResult(method, params)) } });
  });

async function getResult(method, params) {
  const capabilities = { tools: {} };
  if (method === "initialize")
    return { capabilities, protocolVersion: params.protocolVersion, serverInfo: { name: "eliciting", version: "1" } };
  if (method === "server/discover") return { capabilities, supportedVersions: ["2026-07-28"] };
  if (method === "tools/list") return { tools: [{ name: "ask", inputSchema: { type: "object" } }] };
  if (method.startsWith("tasks/")) return getTaskResult(method, params);

  const { question: elicitation, held, delayMs = 0, silent, repeat, task } = params.arguments;
  releaseHeld();
  if (held) {
    await new Promise((resolve) => {
      releaseHeld = resolve;
    });
  }
  await delay(delayMs);
  if (silent) return createTextResult(tasks.map(({ status }) => status));
  const request = { method: "elicitation/create", params: elicitation };
  if (task)
    return {
      resultType: "task",
      taskId: String(tasks.push({ request, finalStatus: task, status: "working" }) - 1),
      status: "working",
    };
  if (!isModern) {
    const id = `elicitation-${pendingElicitations.size}`;
    sendMessage({ id, ...request });
    return createTextResult(await new Promise((resolve) => pendingElicitations.set(id, resolve)));
  }
  const response = params.requestState === "asked" && params.inputResponses.only;
  if (response && (!repeat || response.action === "accept")) return createTextResult(response);
  return { resultType: "input_required", requestState: "asked", inputRequests: { only: request } };
}

function getTaskResult(method, { taskId, inputResponses }) {
  const task = tasks[taskId];
  if (method === "tasks/cancel") task.status = "cancelled";
  if (method === "tasks/update") Object.assign(task, { status: task.finalStatus, response: inputResponses.only });
  if (method !== "tasks/get") return {};
  if (task.status === "unresponsive") return new Promise(() => {});
  const state = { taskId, pollIntervalMs: 20, status: task.status };
  if (!task.response) return { ...state, status: "input_required", inputRequests: { only: task.request } };
  return { ...state, result: createTextResult(task.response), error: { code: -32603, message: "out of paper" } };
}
