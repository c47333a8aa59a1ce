import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Starts a loopback server for one test. It records each JSON request body, and responds with `createResponse`'s. */
export async function startModelServer(createResponse) {
  const requestBodies = [];
  const server = createServer(async (request, response) => {
    requestBodies.push(await json(request));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(createResponse(requestBodies.length - 1)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server[Symbol.asyncDispose]());
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, requestBodies };
}

/** An OpenAI Chat Completions response that makes the `[name, input]` calls, or says "done" if there are none. */
export function createChatCompletion(toolCalls = [], stepIndex = 0) {
  const calls = toolCalls.map(([name, input], index) => ({
    id: `call_${stepIndex}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const choice =
    calls.length > 0
      ? { message: { role: "assistant", content: null, tool_calls: calls }, finish_reason: "tool_calls" }
      : { message: { role: "assistant", content: "done" }, finish_reason: "stop" };
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  const choices = [{ index: 0, ...choice }];
  return { id: `response_${stepIndex}`, object: "chat.completion", created: 0, model: "gpt-5", choices, usage };
}
