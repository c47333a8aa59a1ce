import * as ai7 from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as ai6 from "ai6";
import { MockLanguageModelV3 } from "ai6/test";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** Runs an agent loop whose model makes the `[key, input]` calls. Reresponses the tools and the outputs that it received. */
export async function runAgent(tools, calls = [], { ai = 7, ...options }: Record<string, any> = {}) {
  const content = calls.map(([toolName, input], index) => ({
    type: "tool-call",
    toolCallId: `call-${index}`,
    toolName,
    input: JSON.stringify(input),
  }));
  const responses = [
    ...(calls.length > 0 ? [{ content, finishReason: { unified: "tool-calls" } }] : []),
    { content: [{ type: "text", text: "done" }], finishReason: { unified: "stop" } },
  ];
  const [sdk, Model]: any[] = ai === 7 ? [ai7, MockLanguageModelV4] : [ai6, MockLanguageModelV3];
  const model = new Model({ doGenerate: async () => ({ ...responses.shift(), usage, warnings: [] }) });
  await sdk.generateText({ model, tools, prompt: "go", stopWhen: ({ steps }) => steps.length === 2, ...options });
  const toolResults = model.doGenerateCalls[1]?.prompt.at(-1).content ?? [];
  return {
    shown: Object.fromEntries(model.doGenerateCalls[0].tools.map((tool) => [tool.name, tool])),
    outputs: content.map(({ toolCallId }) => toolResults.find((result) => result.toolCallId === toolCallId)?.output),
  };
}
