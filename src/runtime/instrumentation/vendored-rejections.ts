import type { JsonObject } from "../core/json.ts";
import { McpinError } from "../errors.ts";

// A vendored tool rejects some calls before `callTool`: in its input schema, and in the wrappers of its `execute`.

interface VendoredTool {
  inputSchema?: unknown;
  metadata?: JsonObject;
}

const toolsBySchema = new WeakMap<object, VendoredTool>();

/** Attributes the validation failures of a tool's input schema to that tool. Returns `tool`. */
export function registerInputSchema<Tool extends object>(tool: Tool): Tool {
  const { inputSchema } = tool as VendoredTool;
  if (typeof inputSchema === "object" && inputSchema !== null) toolsBySchema.set(inputSchema, tool);
  return tool;
}

/** Records that `inputSchema` rejected a model's input, if it is a tool's schema. */
export async function recordInvalidInput(inputSchema: object): Promise<void> {
  const tool = toolsBySchema.get(inputSchema);
  if (tool) await recordRejection(tool, new McpinError("invalid_arguments", "The arguments are not valid."));
}

/** Returns the result of a step that precedes `callTool`, and records its failure. */
export function recordIfRejected<Result>(tool: object, step: Promise<Result>): Promise<Result> {
  return step.catch(async (error: unknown) => {
    await recordRejection(tool, error);
    throw error;
  });
}

async function recordRejection({ metadata = {} }: VendoredTool, error: unknown): Promise<void> {
  const { clientName, toolName } = metadata;
  // Imported lazily, so that the first prompt does not wait for it.
  const { recordRejectedCall } = await import("./instrument-call.ts");
  const server = typeof clientName === "string" ? clientName : undefined;
  recordRejectedCall({ entryPoint: "vendored", server, tool: String(toolName ?? "") }, error);
}
