import { sendIdempotentRequest } from "../../connections/fetch-catalog.ts";
import { type Part, resultToParts, type ToolResult } from "../../runtime/core/content.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { isMcpinError, METHOD_NOT_FOUND } from "../../runtime/errors.ts";
import { toSingleLine } from "../../text/visible-text.ts";
import { type Context, printNotice } from "../context.ts";
import { openToolSet } from "../open-tool-set.ts";
import { filterObjects, listItems } from "./list-items.ts";
import { type OutputFlags, printJson, printParts } from "./print-result.ts";
import { reportLostState } from "./send-call.ts";

export interface ResourcesRequest extends OutputFlags {
  server: string;
  uri: string | undefined;
  timeout?: number | undefined;
}

export async function runResourcesCommand(request: ResourcesRequest, context: Context): Promise<number> {
  const { server, uri, timeout } = request;
  const options = { abortSignal: context.signal, timeoutMs: timeout && timeout * 1000 };
  await using toolSet = openToolSet(server, request, context);
  await using _notice = { [Symbol.asyncDispose]: async () => reportLostState(toolSet, context) };
  const connection = toolSet.getConnection();
  if (uri !== undefined) {
    const response = await sendIdempotentRequest(connection.getClient, "resources/read", { uri }, options);
    (request.json ? printJson : printContents)(response, request, context);
    return 0;
  }
  const [staticResources, resourceTemplates] = await Promise.all([
    listItems(connection, "resources", options),
    listItems(connection, "resourceTemplates", options).catch(ignoreMethodNotFound),
  ]);
  const allResources = [...staticResources, ...resourceTemplates];
  if (request.json) printJson({ resources: staticResources, resourceTemplates }, request, context);
  else if (allResources.length === 0) printNotice(context, "The server has no resources.");
  else printParts([{ type: "text", text: allResources.map(formatResource).join("\n") }], request, context, false);
  return 0;
}

function printContents(response: JsonObject, flags: OutputFlags, context: Context): void {
  const contents = filterObjects(response["contents"]);
  const text = contents.length === 1 ? contents[0]?.["text"] : undefined;
  const blocks = contents.map((resource) => ({ type: "resource", resource }));
  const parts: Part[] =
    typeof text === "string" ? [{ type: "text", text }] : resultToParts({ content: blocks } as ToolResult);
  printParts(parts, flags, context, typeof text === "string");
}

function formatResource({ uri, uriTemplate, title, name, mimeType, description }: JsonObject): string {
  const details = [title ?? name, mimeType, description].filter(Boolean).join(", ");
  return `${toSingleLine(String(uri ?? uriTemplate))}  ${toSingleLine(details)}`;
}

// Many servers that have resources do not implement resources/templates/list.
function ignoreMethodNotFound(error: unknown): JsonObject[] {
  if (isMcpinError(error) && error.rpcCode === METHOD_NOT_FOUND) return [];
  throw error;
}
