/** Source of a module whose `model` requests `toolCalls` (inputs by tool name), then replies with their outputs as JSON. */
export const createModelSource = (toolCalls) => `import { MockLanguageModelV4 } from "ai/test";

const toolCalls = ${JSON.stringify(toolCalls)};
const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

export const model = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const results = prompt.flatMap((message) => (message.role === "tool" ? message.content : []));
    const outputs = results.flatMap((part) => (part.type === "tool-result" ? [[part.toolName, part.output]] : []));
    const isFinalStep = outputs.length > 0;
    return {
      content: isFinalStep
        ? [{ type: "text" as const, text: JSON.stringify(Object.fromEntries(outputs)) }]
        : Object.entries(toolCalls).map(([toolName, input]) => ({
            type: "tool-call" as const,
            toolCallId: toolName,
            toolName,
            input: JSON.stringify(input),
          })),
      finishReason: { unified: isFinalStep ? ("stop" as const) : ("tool-calls" as const), raw: undefined },
      usage,
      warnings: [],
    };
  },
});
`;

/** The text of each tool's output in a reply of that model. A tool error stays an object, so that it fails a comparison. */
export function parseToolOutputs(reply) {
  const getText = (output) => {
    if (output.type === "content") return output.value[0].text;
    return output.type === "text" ? output.value : output;
  };
  return Object.fromEntries(Object.entries(JSON.parse(reply)).map(([name, output]) => [name, getText(output)]));
}

/** Source of a script that runs an agent loop on the tools of the vendored `servers`, and prints the model's reply. */
export function createAgentSource(servers, extension) {
  const exportNames = servers.map((name) => `mcp${name[0].toUpperCase()}${name.slice(1)}Tools`);
  const imports = servers.map(
    (name, index) => `import { ${exportNames[index]} } from "./mcps/${name}/index${extension}";`,
  );
  return `import { generateText, isStepCount } from "ai";
${imports.join("\n")}
import { model } from "./model${extension}";

const tools = { ${exportNames.map((name) => `...${name}`).join(", ")} };
const { text } = await generateText({ model, tools, stopWhen: isStepCount(2), prompt: "Call the tools." });
console.log(text);
`;
}
