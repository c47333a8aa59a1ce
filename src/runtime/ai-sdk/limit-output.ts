import { resultToText, type ToolResult } from "../core/content.ts";
import { limitError, limitResult } from "../policy/limit-result.ts";

type Part = { type: string; text?: string };
type ModelOutput = { type: string; value?: unknown };

interface LimitableTool {
  execute(input: unknown, options: unknown): unknown;
  toModelOutput?(options: unknown): ModelOutput | PromiseLike<ModelOutput>;
}

/** Returns a copy of a tool that applies `maxResultCharacters` to what a model receives. `execute` returns the whole result. */
export function limitToolOutput(definition: object, maxCharacters: number): object {
  const tool = definition as LimitableTool;
  // The limit follows the tool's own conversion, which the user may have replaced.
  const limit = (output: ModelOutput): ModelOutput => limitModelOutput(output, maxCharacters);
  return {
    ...tool,
    async execute(input: unknown, options: unknown) {
      try {
        return await tool.execute(input, options);
      } catch (error) {
        throw limitError(error, maxCharacters);
      }
    },
    toModelOutput(options: { output: unknown }) {
      const output = tool.toModelOutput?.(options) ?? { type: "json", value: options.output };
      return "then" in output ? output.then(limit) : limit(output);
    },
  };
}

function limitModelOutput(output: ModelOutput, maxCharacters: number): ModelOutput {
  const { type, value } = output;
  const parts: Part[] =
    type === "content"
      ? (value as Part[])
      : [{ type: "text", text: typeof value === "string" ? value : (JSON.stringify(value) ?? "") }];
  const result = { content: parts.filter((part) => part.type === "text" && part.text) } as ToolResult;
  const limited = limitResult(result, maxCharacters);
  if (limited === result) return output;
  if (type !== "content")
    return { type: type.startsWith("error-") ? "error-text" : "text", value: resultToText(limited) };

  const texts = limited.content.slice(0, -1) as Part[];
  const keptParts = parts.flatMap((part) => (part.type !== "text" ? part : part.text ? (texts.shift() ?? []) : []));
  // Anthropic and Bedrock reject a text block that has only whitespace.
  return { type, value: [...keptParts.filter((part) => part.text?.trim() !== ""), limited.content.at(-1)] };
}
