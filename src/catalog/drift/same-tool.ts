import type { ToolDefinition } from "../catalog.ts";
import { compareTools } from "./compare-tools.ts";

/** Whether `compareCatalogs` would report no change between two definitions. */
export function isSameTool(a: ToolDefinition, b: ToolDefinition): boolean {
  return compareTools(a, b).length === 0;
}
