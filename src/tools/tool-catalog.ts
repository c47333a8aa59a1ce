import type { Catalog, ToolDefinition } from "../catalog/catalog.ts";
import type { ServerConnection } from "../connections/server-connection.ts";
import type { ToolPolicy } from "../policy/effective-policy.ts";
import { getVisibleDefinition } from "../policy/visible-definition.ts";
import { getPolicyView, type PolicyView } from "./policy-view.ts";
import { getPinnedCatalog, type ServerPolicy } from "./server-policy.ts";
import { createUnknownToolError } from "./unknown-tool.ts";

/** The tools of one tool set: those of its lock or, without one, of its server. */
export interface ToolCatalog {
  /** The current view. Its definitions stay callable after the server's list has changed. */
  listTools(abortSignal?: AbortSignal): Promise<PolicyView>;
  /** Finds a callable tool by its name, or by a definition that was listed. Rejects with `unknown_tool`. */
  findTool(target: string | ToolDefinition, abortSignal?: AbortSignal): Promise<ToolPolicy>;
  /** The tool of a definition that `listTools` or `findTool` returned. */
  getListedTool(definition: ToolDefinition): ToolPolicy | undefined;
}

/** Throws `invalid_policy` if there is a lock and an override matches nothing in it. */
export function createToolCatalog(policy: ServerPolicy, getConnection: () => ServerConnection): ToolCatalog {
  const pinnedView = policy.lock && getPolicyView(getPinnedCatalog(policy.lock), policy);
  const listedViews = new WeakSet<PolicyView>();
  const listedTools = new WeakMap<ToolDefinition, ToolPolicy>();

  async function fetchView(abortSignal: AbortSignal | undefined, refresh = false): Promise<PolicyView> {
    const catalog: Catalog = await getConnection().getCatalog({ abortSignal, refresh });
    try {
      return getPolicyView(catalog, policy);
    } catch (error) {
      // An override may name a tool that the server added without a change notification.
      if (refresh) throw error;
      return fetchView(abortSignal, true);
    }
  }

  function getListedTool(definition: ToolDefinition): ToolPolicy | undefined {
    return pinnedView ? pinnedView.tools.get(definition.name) : listedTools.get(definition);
  }

  return {
    getListedTool,
    async listTools(abortSignal) {
      if (pinnedView) return pinnedView;
      const view = await fetchView(abortSignal);
      if (!listedViews.has(view))
        for (const tool of view.tools.values()) listedTools.set(getVisibleDefinition(tool), tool);
      listedViews.add(view);
      return view;
    },
    async findTool(target, abortSignal) {
      const listedTool = typeof target === "string" ? undefined : getListedTool(target);
      if (listedTool) return listedTool;
      const name = typeof target === "string" ? target : target.name;
      let view = pinnedView ?? (await fetchView(abortSignal));
      // A server may add a tool without a change notification.
      if (!pinnedView && !view.tools.has(name)) view = await fetchView(abortSignal, true);
      const tool = view.tools.get(name);
      if (!tool) throw createUnknownToolError(name, view, policy);
      if (!pinnedView) listedTools.set(getVisibleDefinition(tool), tool);
      return tool;
    },
  };
}
