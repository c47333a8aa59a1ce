import { getToolHint, type ToolDefinition } from "../../catalog/catalog.ts";
import { getFirstSentence } from "../../catalog/first-sentence.ts";
import { searchTools } from "../../catalog/search/search-tools.ts";
import { renderSignature } from "../../catalog/signature.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { isMcpinError, McpinError } from "../../runtime/errors.ts";
import { createArgumentsError } from "../../runtime/policy/argument-rules.ts";
import { formatSuggestions } from "../../text/suggestions.ts";
import { validateArguments } from "../../tools/validators.ts";
import { createParamsError, readStringParam, toToolError } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import type { RequestContext } from "../request-context.ts";
import { listServedTools } from "../upstreams/served-catalog.ts";
import { collectLists } from "./routing.ts";
import { callTool, listTools } from "./tools.ts";

const DEFAULT_LIMIT = 10;
const TOOL_PROPERTY = { type: "string", description: "A tool name from the search results." };

/** The tools that `--search` offers in place of the catalog. */
export const SEARCH_MODE_TOOLS: readonly ToolDefinition[] = [
  {
    name: "search",
    description: "Find tools by what they do. Returns the name and summary of each match, best first.",
    inputSchema: {
      type: "object",
      properties: { query: { type: "string" }, limit: { type: "integer", minimum: 1, default: DEFAULT_LIMIT } },
      required: ["query"],
    },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  {
    name: "describe",
    description: "Show a tool's description and arguments. Use it before the first call to that tool.",
    inputSchema: { type: "object", properties: { tool: TOOL_PROPERTY }, required: ["tool"] },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  {
    name: "call",
    description: "Call a tool with the arguments that `describe` shows.",
    inputSchema: {
      type: "object",
      properties: { tool: TOOL_PROPERTY, arguments: { type: "object", additionalProperties: true } },
      required: ["tool"],
    },
  },
];

export async function callSearchModeTool(
  gateway: Gateway,
  params: JsonObject,
  context: RequestContext,
): Promise<JsonObject> {
  const name = readStringParam(params, "name");
  const definition = SEARCH_MODE_TOOLS.find((tool) => tool.name === name);
  if (!definition)
    throw createParamsError(`Unknown tool ${JSON.stringify(name)}. Expected "search", "describe" or "call".`);
  const args = (params["arguments"] ?? {}) as JsonObject;
  try {
    const issue = validateArguments(definition, args, "closed");
    if (issue) throw createArgumentsError(name, issue);
    // The client knows no schema of the inner tool, so it cannot send its headers.
    const innerContext = { ...context, headers: undefined };
    if (name === "call")
      return await callTool(gateway, { ...params, name: args["tool"], arguments: args["arguments"] }, innerContext);
    const text = await (name === "search"
      ? formatMatches(gateway, args)
      : describeTool(gateway, args["tool"] as string));
    return { content: [{ type: "text", text }] };
  } catch (error) {
    if (!isMcpinError(error)) throw error;
    return toToolError(error);
  }
}

async function formatMatches(gateway: Gateway, { query, limit = DEFAULT_LIMIT }: JsonObject): Promise<string> {
  const servers = await collectLists(gateway, async (upstream, isQualified) => [
    { server: upstream.name, tools: (await listServedTools(upstream, isQualified)).definitions },
  ]);
  const rows = searchTools(query as string, servers, limit as number).map(({ tool }) =>
    JSON.stringify({
      tool: tool.name,
      summary: getFirstSentence(tool.description ?? tool.title ?? ""),
      hint: getToolHint(tool),
    }),
  );
  return rows.join("\n") || "No tool matches. Try other search terms.";
}

async function describeTool(gateway: Gateway, name: string): Promise<string> {
  const tools = await listTools(gateway);
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return renderSignature(tool);
  const suggestions = formatSuggestions(
    name,
    tools.map((candidate) => candidate.name),
  );
  throw new McpinError("unknown_tool", `There is no tool ${JSON.stringify(name)}.${suggestions}`);
}
