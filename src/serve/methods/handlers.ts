import type { JsonObject } from "../../runtime/core/json.ts";
import type { Gateway } from "../gateway.ts";
import type { RequestContext } from "../request-context.ts";
import { completeArgument } from "./completion.ts";
import { getPrompt, listPrompts } from "./prompts.ts";
import { listResources, listResourceTemplates, readResource } from "./resources.ts";
import { callSearchModeTool, SEARCH_MODE_TOOLS } from "./search-mode.ts";
import { callTool, listTools } from "./tools.ts";

type Handler = (gateway: Gateway, params: JsonObject, context: RequestContext) => Promise<JsonObject>;

/** The methods that both protocol eras have, and that need no session. */
export const HANDLERS = {
  "tools/list": async (gateway) => ({
    tools: gateway.options.searchMode ? SEARCH_MODE_TOOLS : await listTools(gateway),
  }),
  "tools/call": (gateway, params, context) =>
    (gateway.options.searchMode ? callSearchModeTool : callTool)(gateway, params, context),
  "prompts/list": async (gateway) => ({ prompts: await listPrompts(gateway) }),
  "prompts/get": getPrompt,
  "resources/list": async (gateway, _params, { signal }) => ({ resources: await listResources(gateway, signal) }),
  "resources/templates/list": async (gateway) => ({ resourceTemplates: await listResourceTemplates(gateway) }),
  "resources/read": readResource,
  "completion/complete": completeArgument,
} satisfies Record<string, Handler>;
