import type { Catalog, PromptDefinition, ResourceTemplate, ToolDefinition } from "../../catalog/catalog.ts";
import { fetchDefinitions } from "../../connections/fetch-definitions.ts";
import { omitKeys } from "../../runtime/core/json.ts";
import { qualifyName } from "./qualified-names.ts";
import type { Upstream } from "./upstream.ts";

/** Definitions as clients see them. */
export interface ServedList<Definition> {
  definitions: Definition[];
  /** For each served name, the name by which the tool set or the server knows it. */
  originalNames: Map<string, string>;
}

const toolLists = new WeakMap<Catalog, Map<string, ServedList<ToolDefinition>>>();

/** The tools that the policy leaves. With `isQualified`, their names start with the server's prefix. */
export function listServedTools(upstream: Upstream, isQualified: boolean): Promise<ServedList<ToolDefinition>> {
  return upstream.run(async ({ toolSet }) => {
    const catalog = await toolSet.list();
    const prefix = isQualified ? upstream.prefix : undefined;
    // A truncated result has no structured content, which an output schema would require.
    const omittedKeys = toolSet.maxResultCharacters === undefined ? ["execution"] : ["execution", "outputSchema"];
    return toolLists
      .getOrInsertComputed(catalog, () => new Map())
      .getOrInsertComputed(`${prefix}:${omittedKeys}`, () => {
        // Clients reject the whole list for one input schema without this `type`.
        const tools = catalog.tools.map((tool) => ({
          ...(omitKeys(tool, omittedKeys) as ToolDefinition),
          // `serve` waits for a server's task itself, so a client never has to ask for one.
          ...(supportsTasks(tool) && { execution: { taskSupport: "optional" } }),
          inputSchema: { ...tool.inputSchema, type: "object" },
        }));
        return assignNames(tools, prefix);
      });
  });
}

export async function listServedPrompts(
  upstream: Upstream,
  isQualified: boolean,
): Promise<ServedList<PromptDefinition>> {
  const { prompts = [] } = await getDefinitions(upstream);
  return assignNames(prompts, isQualified ? upstream.prefix : undefined);
}

/** The server's resource templates, or `undefined` if it has no resources. */
export async function listServedTemplates(upstream: Upstream): Promise<ResourceTemplate[] | undefined> {
  return (await getDefinitions(upstream)).resourceTemplates;
}

function supportsTasks({ execution }: ToolDefinition): boolean {
  return execution?.taskSupport === "required" || execution?.taskSupport === "optional";
}

function getDefinitions(upstream: Upstream): ReturnType<typeof fetchDefinitions> {
  return upstream.run(async ({ toolSet }) => toolSet.lock ?? fetchDefinitions(toolSet.getConnection().getClient));
}

function assignNames<Definition extends { name: string }>(
  items: Definition[],
  prefix: string | undefined,
): ServedList<Definition> {
  const list: ServedList<Definition> = { definitions: [], originalNames: new Map() };
  for (const item of items) {
    let name = prefix === undefined ? item.name : qualifyName(prefix, item.name);
    // A server can name a tool like the hashed name of another.
    for (let seed = item.name; list.originalNames.has(name);) {
      seed += " ";
      name = qualifyName(prefix ?? "", seed);
    }
    list.originalNames.set(name, item.name);
    list.definitions.push({ ...item, name });
  }
  return list;
}
