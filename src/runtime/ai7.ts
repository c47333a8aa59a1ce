// The runtime uses these built-ins, whatever the project's `target` says.
/// <reference lib="es2022" />
import type { Tool, ToolExecutionOptions } from "ai";
import { type Bindings, bindTool, type Unbound } from "./ai-sdk/bind-arguments.ts";
import { buildModelOutput, type ModelOutput } from "./ai-sdk/model-output.ts";

export { callTool } from "./ai-sdk/call-tool.ts";
export { toolSchema } from "./ai-sdk/tool-schema.ts";
export type { GetClient } from "./session/request.ts";

type AnyContext = Record<string, unknown>;

/** An AI SDK function tool whose `execute` gives one result. */
export type McpTool<Input, Output, Context extends AnyContext = AnyContext> = Omit<
  Extract<Tool<Input, Output, Context>, { type?: "function" | undefined }>,
  "execute" | "type"
> & {
  execute: (input: Input, options: ToolExecutionOptions<Context>) => Output | PromiseLike<Output>;
};

/** The AI SDK's `tool`, with a return type that a project which emits declarations can name. */
export function tool<Input, Output, Context extends AnyContext = AnyContext>(
  definition: Tool<Input, Output, Context> & Pick<McpTool<Input, Output, Context>, "execute">,
): McpTool<Input, Output, Context> {
  return definition as never;
}

/**
 * A tool with some arguments set by the application: each a constant, or a function such as `({ context }) => ...`.
 * The model neither sees nor can supply them, and the tool's own schema validates the whole.
 */
export function bindArguments<Input, Output, Context extends AnyContext, Names extends string>(
  definition: McpTool<Input, Output, Context>,
  bindings: Bindings<NoInfer<Input>, Names, ToolExecutionOptions<NoInfer<Context>>>,
): McpTool<Unbound<Input, Names>, Output, Context> {
  return bindTool(definition, bindings) as never;
}

type FilePart = { type: "file"; mediaType: string; data: { type: "data"; data: string } };

/** Gives the model text as text, and images and files as the parts of AI SDK 7. */
export function toModelOutput({ output }: { output: unknown }): ModelOutput<FilePart> {
  return buildModelOutput<FilePart>(output, ({ mediaType, data }) => ({
    type: "file",
    mediaType,
    data: { type: "data", data },
  }));
}
