import { resultToText } from "../runtime/core/content.ts";
import { isJsonObject, type JsonObject, omitKeys } from "../runtime/core/json.ts";
import { describeError } from "../runtime/errors.ts";
import type { ModelTool } from "../tools/model-tools.ts";
import type { ToolSet } from "../tools/tool-set.ts";
import type { VoiceTool } from "./contract.ts";
import type { McpVoiceOptions } from "./options.ts";
import { toZod3Shape } from "./zod3-shape.ts";

/** The source of each tool that a voice has created, for `exactSchemas`. */
export const modelTools: WeakMap<VoiceTool, ModelTool> = new WeakMap();

/** Adapts a tool to Tutti's contract. Its schema is not read until Tutti reads `parameters`. */
export function createVoiceTool(
  modelTool: ModelTool,
  toolSet: ToolSet,
  { markDestructive }: McpVoiceOptions,
): VoiceTool {
  const { name, definition, policy } = modelTool;
  let parameters: object | undefined;
  const tool: VoiceTool = {
    name,
    // Providers reject a request that contains a lone surrogate.
    description: (definition.description || definition.title || "").toWellFormed(),
    ...((markDestructive || policy.requireApproval) && { destructive: policy.requireApproval }),
    get parameters() {
      parameters ??= createParameters(modelTool, toolSet);
      return parameters;
    },
    // Tutti's PromptGuard inspects results but not thrown errors, and an error may quote the server.
    async execute(input, bindingContext) {
      try {
        const args = removePlaceholders(input, modelTool);
        // Tutti runs a `destructive` tool only after its approval.
        const result = await toolSet.call(definition, () => args, { bindingContext, isApproved: true });
        return { content: resultToText(result) || "(no output)", is_error: result.isError === true };
      } catch (error) {
        return { content: describeError(error).toWellFormed(), is_error: true };
      }
    },
  };
  modelTools.set(tool, modelTool);
  return tool;
}

function createParameters(tool: ModelTool, toolSet: ToolSet): object {
  const constantId = crypto.randomUUID();

  // Tutti keys its tool cache on the result of `parse`, which does not receive the call's context. So each bound
  // argument gets a placeholder: the same one in every call for a constant, and a unique one for a function.
  function addPlaceholders(input: unknown): unknown {
    const placeholders = Object.entries(tool.policy.bind).map(([argument, { value, declaration }]) => {
      const placeholder = `(bound ${typeof value === "function" ? crypto.randomUUID() : constantId})`;
      // Tutti shows this input in an approval request. A value from a config file has its variables unexpanded.
      return [
        argument,
        declaration ? `${typeof value === "string" ? value : JSON.stringify(value)} ${placeholder}` : placeholder,
      ];
    });
    return placeholders.length > 0 ? { ...(input as JsonObject), ...Object.fromEntries(placeholders) } : input;
  }

  function safeParse(input: unknown): { success: true; data: unknown } | { success: false; error: Error } {
    const error = tool.findInputError(input);
    return error ? { success: false, error } : { success: true, data: addPlaceholders(input) };
  }

  function parse(input: unknown): unknown {
    const parsed = safeParse(input);
    if (parsed.success) return parsed.data;
    // Tutti does not run `execute` after this.
    toolSet.recordRejection({ tool: tool.definition.name, input }, parsed.error);
    throw parsed.error;
  }

  return { ...toZod3Shape(tool.getInputSchema()), parse, safeParse };
}

function removePlaceholders(input: unknown, tool: ModelTool): JsonObject {
  const boundNames = Object.keys(tool.policy.bind);
  return boundNames.length > 0 && isJsonObject(input) ? omitKeys(input, boundNames) : (input as JsonObject);
}
