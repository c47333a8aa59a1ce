import { requiresTask, type ToolDefinition } from "../catalog/catalog.ts";
import { extractHeaderSchema } from "../catalog/header-schema.ts";
import { closeRootSchema, readInputSchema } from "../catalog/input-schema.ts";
import { normalizeSchema } from "../json-schema/normalize-schema.ts";
import type { LockedTool } from "../lock/lock.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { renderObject, renderQuotedString, renderString, renderValue } from "./literals.ts";
import { createModuleWriter, type GeneratedFile, type Layout } from "./module-writer.ts";
import { type FilePolicy, renderPolicyMembers } from "./policy-source.ts";
import { createZodModule, PURE } from "./zod/zod-module.ts";

const RESERVED_NAMES = ["toolSchema", "outputSchema", "GetClient"];

/** One tool's file. Throws as `normalizeSchema` does for an input schema that cannot be used. */
export function generateToolFile(
  serverName: string,
  tool: LockedTool,
  layout: Layout,
  policy: FilePolicy = {},
): GeneratedFile {
  const { definition, export: stem } = tool;
  const inputName = `${stem}InputSchema`;
  const zod = createZodModule([...RESERVED_NAMES, inputName]);
  const input = zod.translate(closeRootSchema(readInputSchema(definition)));
  const output = readOutputSchema(definition);
  const outputStatement = output && `const outputSchema = ${PURE} z.lazy(() => ${zod.translate(output)});`;
  const description = (policy.description ?? definition.description) || definition.title;
  const writer = createModuleWriter(layout);
  // Only a root that stays a literal does not use Zod.
  if (output || !input.startsWith("schemaLiteral")) writer.importPackage(["z"], "zod");
  writer.importRuntime(["callTool", "type GetClient", "toModelOutput", "tool", "toolSchema"], `ai${layout.aiMajor}`);
  writer.importRuntime([...zod.helpers].sort(), "schema-literal");
  writer.importRuntime(requiresTask(definition) ? ["sendAsTask"] : [], "tasks");
  const members = [
    ...(description ? [`description: ${renderString(description)}`] : []),
    `metadata: ${renderMetadata(serverName, definition)}`,
    `inputSchema: toolSchema(${inputName})`,
    ...renderPolicyMembers(policy, writer, layout),
    `execute: (input, options) => ${renderCall(definition, output !== undefined)}`,
    "toModelOutput",
  ];
  return writer.finishFile([
    ...zod.statements,
    ...(outputStatement ? [outputStatement] : []),
    // A bundler keeps the arguments of a pure call, so the whole expression is inside one function.
    `export const ${inputName} = ${PURE} (() => ${input})();`,
    `export const ${stem}ToolWithClient = (getClient: GetClient) => tool(${renderObject(members)});`,
  ]);
}

// The fields are those of @ai-sdk/mcp, which approval policies read as `toolMetadata`.
function renderMetadata(clientName: string, { name, title, annotations }: ToolDefinition): string {
  const presentAnnotations =
    annotations && Object.fromEntries(Object.entries(annotations).filter(([, value]) => value !== null));
  const fields = { clientName, toolName: name, title: title ?? annotations?.title, annotations: presentAnnotations };
  return renderObject(
    Object.entries(fields).flatMap(([key, value]) => ((value ?? null) === null ? [] : `${key}: ${renderValue(value)}`)),
  );
}

function renderCall(definition: ToolDefinition, hasOutputSchema: boolean): string {
  const headerSchema = extractHeaderSchema(definition.inputSchema);
  const config = [
    hasOutputSchema && "output: outputSchema",
    headerSchema && `headerSchema: ${renderValue(headerSchema)}`,
    requiresTask(definition) && "send: sendAsTask",
  ].filter(Boolean);
  const configArgument = config.length > 0 ? `, { ${config.join(", ")} }` : "";
  return `callTool(getClient, ${renderQuotedString(definition.name)}, input, options${configArgument})`;
}

// A tool stays usable when only its output schema is invalid. Its result is then untyped.
function readOutputSchema({ outputSchema }: ToolDefinition): JsonObject | undefined {
  try {
    return outputSchema && normalizeSchema(outputSchema);
  } catch {
    return undefined;
  }
}
