// The runtime uses these built-ins, regardless of the project's `target`.
/// <reference lib="esnext" />
import type { FlexibleSchema, Tool } from "ai";
import { type Bindings, bindTool, type Unbound, type VisibleInput } from "./ai-sdk/bind-arguments.ts";
import { defineTool, type PolicyMembers } from "./ai-sdk/define-tool.ts";
import { buildModelOutput, type ModelOutput } from "./ai-sdk/model-output.ts";

export { callTool } from "./ai-sdk/call-tool.ts";
export { toolSchema } from "./ai-sdk/tool-schema.ts";
export { resultToText } from "./core/content.ts";
export { addCallListener, type CallEvent } from "./instrumentation/call-listeners.ts";
export type { GetClient } from "./session/request.ts";

type ExecutionOptions = Parameters<NonNullable<Tool["execute"]>>[1];

type SdkTool<Input> = Extract<Tool<Input, unknown>, { type?: "function" | undefined }>;
type SdkMembers<Input> = Required<SdkTool<NoInfer<Input>>>;
type GenericMember =
  | "type"
  | "inputSchema"
  | "outputSchema"
  | "inputExamples"
  | "needsApproval"
  | "onInputAvailable"
  | "execute"
  | "toModelOutput";

/**
 * An AI SDK function tool whose `execute` returns a single result, not a stream. It is an interface because TypeScript
 * would otherwise expand the AI SDK's union of intersections for each tool, which triples the time to check them.
 */
export interface McpTool<Input, Output> extends Omit<SdkTool<unknown>, GenericMember> {
  inputSchema: FlexibleSchema<Input>;
  outputSchema?: FlexibleSchema<Output>;
  inputExamples?: { input: NoInfer<Input> }[];
  needsApproval?: SdkMembers<Input>["needsApproval"];
  onInputAvailable?: SdkMembers<Input>["onInputAvailable"];
  execute: (input: Input, options: ExecutionOptions) => Output | PromiseLike<Output>;
  toModelOutput?: (options: {
    toolCallId: string;
    input: Input;
    output: NoInfer<Output>;
  }) => ReturnType<SdkMembers<unknown>["toModelOutput"]>;
}

interface ToolDefinition<Input, Output, Removed extends string> extends McpTool<Input, Output>, PolicyMembers<Removed> {
  type?: "function" | undefined;
}

/**
 * Defines a tool like the AI SDK's `tool`, with a return type that declaration files can reference.
 * @param definition The AI SDK tool definition, which must have `execute`. `privilege` and `policy` apply to the
 * `callTool` to which `execute` passes its options.
 */
export function tool<Input, Output, Removed extends string = never>(
  definition: ToolDefinition<Input, Output, Removed>,
): McpTool<VisibleInput<Input, NoInfer<Removed>>, Output> {
  return defineTool(definition) as never;
}

/**
 * Returns a copy of a tool in which the application sets some arguments. The model can neither see nor supply them.
 * The original schema validates the combined arguments.
 * @param definition The tool to copy.
 * @param bindings A constant for each bound argument, or a function such as `({ experimental_context }) => ...`.
 */
export function bindArguments<Input, Output, Names extends string>(
  definition: McpTool<Input, Output>,
  bindings: Bindings<NoInfer<Input>, Names, ExecutionOptions>,
): McpTool<Unbound<Input, Names>, Output> {
  return bindTool(definition, bindings) as never;
}

/**
 * Returns a copy of a tool for OpenAI's strict mode. The model sends `null` for an optional argument that it omits,
 * and that `null` is removed before validation. A tool whose schema has no strict form is returned unchanged.
 * @param definition The tool to convert.
 */
export async function toStrictTool<Definition extends object>(definition: Definition): Promise<Definition> {
  return (await import("./ai-sdk/strict-tool.ts")).convertTool(definition);
}

/**
 * Applies `toStrictTool` to each tool of a tool set.
 * @param tools The tools by name.
 */
export async function toStrictTools<Tools extends Record<string, object>>(tools: Tools): Promise<Tools> {
  return (await import("./ai-sdk/strict-tool.ts")).convertToolSet(tools);
}

type FilePart = { type: "image-data" | "file-data"; mediaType: string; data: string };

/**
 * Converts a tool's output to the content parts of AI SDK 6. Media that providers reject is converted to text.
 * @param options The AI SDK's `{ output }`. The output itself, which Mastra passes, is also accepted.
 */
export function toModelOutput(options: { output: unknown }): ModelOutput<FilePart> {
  return buildModelOutput<FilePart>(options, ({ mediaType, data }) => ({
    type: mediaType.startsWith("image/") ? "image-data" : "file-data",
    mediaType,
    data,
  }));
}
