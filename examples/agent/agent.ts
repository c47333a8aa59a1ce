// An agent loop on vendored tools. The model is a mock, so no API key is needed: replace it with a real one.
import { generateText, isStepCount } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { mcpFsTools } from "./mcps/fs/index.js";

type Turn = Pick<Awaited<ReturnType<MockLanguageModelV4["doGenerate"]>>, "content" | "finishReason">;

const createToolCallTurn = (toolName: keyof typeof mcpFsTools, input: object): Turn => ({
  content: [{ type: "tool-call", toolCallId: toolName, toolName, input: JSON.stringify(input) }],
  finishReason: { unified: "tool-calls", raw: undefined },
});

const turns: Turn[] = [
  createToolCallTurn("list_directory", { path: "." }),
  createToolCallTurn("read_text_file", { path: "shopping.txt" }),
  { content: [{ type: "text", text: "You need oats and lemons." }], finishReason: { unified: "stop", raw: undefined } },
];

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

const { steps, text } = await generateText({
  model: new MockLanguageModelV4({ doGenerate: turns.map((turn) => ({ ...turn, usage, warnings: [] })) }),
  tools: mcpFsTools,
  stopWhen: isStepCount(5),
  prompt: "What do I need to buy?",
});

// The loop passes a tool error to the model and continues, and the mock model would ignore it.
for (const part of steps.flatMap((step) => step.content)) if (part.type === "tool-error") throw part.error;

for (const { toolName, input, output } of steps.flatMap((step) => step.staticToolResults)) {
  console.log(`\n> ${toolName} ${JSON.stringify(input)}\n${output.structuredContent.content.trim()}`);
}
console.log(`\nModel: ${text}`);
