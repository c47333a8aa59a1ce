import type { Client } from "@modelcontextprotocol/client";
import { type PromptDefinition, type PromptsAndTemplates, readDefinitions } from "../catalog/catalog.ts";
import { isMcpinError } from "../runtime/errors.ts";
import { listAllPages } from "./fetch-catalog.ts";

/** Fetches a server's prompts and resource templates. It sends no request for a capability that the server lacks. */
export async function fetchDefinitions(getClient: () => Promise<Client>): Promise<PromptsAndTemplates> {
  const capabilities = (await getClient()).getServerCapabilities();
  const [promptItems = [], templateItems] = await Promise.all([
    capabilities?.prompts && listAllPages(getClient, "prompts/list", "prompts").catch(ignoreRejection),
    capabilities?.resources &&
      listAllPages(getClient, "resources/templates/list", "resourceTemplates").catch(ignoreRejection),
  ]);
  const prompts = readDefinitions<PromptDefinition>(promptItems, "name");
  return {
    ...(prompts.length > 0 && { prompts }),
    ...(templateItems && { resourceTemplates: readDefinitions(templateItems, "uriTemplate") }),
  };
}

// Many servers declare a capability without implementing its list method, and their tools must remain usable.
function ignoreRejection(error: unknown): unknown[] {
  if (isMcpinError(error) && error.code === "tool_error" && error.httpStatus !== 429) return [];
  throw error;
}
