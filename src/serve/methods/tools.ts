import type { ToolDefinition } from "../../catalog/catalog.ts";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { isMcpinError, McpinError } from "../../runtime/errors.ts";
import { createParamsError, readStringParam, toToolError } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { relayRequest } from "../relay/relay-request.ts";
import type { RequestContext } from "../request-context.ts";
import { NAME_SEPARATOR } from "../upstreams/qualified-names.ts";
import { listServedTools } from "../upstreams/served-catalog.ts";
import type { Upstream } from "../upstreams/upstream.ts";
import { assertParamHeaders } from "./param-headers.ts";
import { collectLists, findUpstream } from "./routing.ts";

export function listTools(gateway: Gateway): Promise<ToolDefinition[]> {
  return collectLists(
    gateway,
    async (upstream, isQualified) => (await listServedTools(upstream, isQualified)).definitions,
  );
}

/** Calls a tool through its tool set. An unknown name is a protocol error, and mcpin's other errors are tool errors. */
export async function callTool(gateway: Gateway, params: JsonObject, context: RequestContext): Promise<JsonObject> {
  const servedName = readStringParam(params, "name");
  const args = params["arguments"] ?? {};
  const upstreams = gateway.getUpstreams();
  const upstream = findUpstream(upstreams, servedName);
  if (!isJsonObject(args)) {
    const message = 'Expected "arguments" to be an object.';
    upstream.recordRejection(servedName, new McpinError("invalid_arguments", message));
    throw createParamsError(message);
  }
  // A request with a state may resume a call that is already in the pipeline.
  let isRecorded = params["requestState"] !== undefined;
  try {
    const name = upstreams.length === 1 ? servedName : await findOriginalName(upstream, servedName);
    let outputSchema: JsonObject | undefined;
    const result = await relayRequest(gateway.requestStates, upstream, params, context, (toolSet, options) => {
      const getArguments = (tool: ToolDefinition): JsonObject => {
        if (toolSet.maxResultCharacters === undefined) outputSchema = tool.outputSchema;
        if (context.headers) assertParamHeaders(tool.inputSchema, args, context.headers);
        return args;
      };
      isRecorded = true;
      return toolSet.call(name, getArguments, options) as Promise<object> as Promise<JsonObject>;
    });
    return context.projectResult?.(result, outputSchema) ?? result;
  } catch (error) {
    if (!isRecorded) upstream.recordRejection(servedName, error);
    if (!isMcpinError(error) || error.reason === "unknown_tool") throw error;
    return toToolError(error);
  }
}

/** The tool set's name for a qualified name. For an unlisted one, the tool set then explains and records the rejection. */
async function findOriginalName(upstream: Upstream, servedName: string): Promise<string> {
  const { originalNames } = await listServedTools(upstream, true);
  return originalNames.get(servedName) ?? servedName.slice(upstream.prefix.length + NAME_SEPARATOR.length);
}
