import { MAX_SCHEMA_LEVELS } from "../json-schema/limits.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";

// One schema level spans up to two JSON levels, and values such as `default` add more.
const MAX_JSON_LEVELS = MAX_SCHEMA_LEVELS * 3;

/** A server's hints about a tool's behavior. They are unverified. */
export interface ToolAnnotations extends JsonObject {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** A tool definition from `tools/list`, including keys that the specification does not define. */
export interface ToolDefinition extends JsonObject {
  name: string;
  title?: string;
  description?: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  annotations?: ToolAnnotations;
  execution?: { taskSupport?: string };
}

/** A listed tool whose definition is invalid. `problem` gives the reason. */
export interface MalformedTool {
  name: string;
  problem: string;
}

/** A prompt definition from `prompts/list`. */
export interface PromptDefinition extends JsonObject {
  name: string;
}

/** A resource template from `resources/templates/list`. */
export interface ResourceTemplate extends JsonObject {
  uriTemplate: string;
}

/** The definitions other than tools, each list sorted by its key in `DEFINITION_KEYS`. */
export interface PromptsAndTemplates {
  /** Absent if there are none. */
  prompts?: PromptDefinition[] | undefined;
  /** Present, even if empty, when the server has resources. */
  resourceTemplates?: ResourceTemplate[] | undefined;
}

/** Each list of `PromptsAndTemplates`, with the field that identifies its items. */
export const DEFINITION_KEYS = [
  ["prompts", "name"],
  ["resourceTemplates", "uriTemplate"],
] as const;

/** The tools, prompts, resource templates and instructions that a server lists. */
export interface Catalog extends PromptsAndTemplates {
  tools: ToolDefinition[];
  instructions?: string | undefined;
  malformed?: MalformedTool[] | undefined;
}

/**
 * The hint that listings display. By the specification, `destructiveHint` defaults to true unless a tool is read-only.
 */
export function getToolHint({ annotations }: ToolDefinition): "read-only" | "destructive" | undefined {
  if (annotations?.readOnlyHint === true) return "read-only";
  return (annotations?.destructiveHint ?? annotations?.readOnlyHint === false) ? "destructive" : undefined;
}

/** Whether a model may be shown the tool. MCP Apps reserves a tool for its UI by omitting "model" from `_meta.ui.visibility`. */
export function isVisibleToModel(tool: ToolDefinition): boolean {
  return getVisibility(tool)?.includes("model") ?? true;
}

/** The list in `_meta.ui.visibility`, or `undefined` if the tool declares none. */
export function getVisibility({ _meta: metadata }: ToolDefinition): unknown[] | undefined {
  const ui = isJsonObject(metadata) ? metadata["ui"] : undefined;
  return isJsonObject(ui) && Array.isArray(ui["visibility"]) ? ui["visibility"] : undefined;
}

export function requiresTask({ execution }: ToolDefinition): boolean {
  return execution?.taskSupport === "required";
}

/** Partitions `items` into valid and malformed tools. If two tools have the same name, the first is used. */
export function readTools(
  items: readonly unknown[],
): Required<Pick<Catalog, "tools">> & { malformed: MalformedTool[] } {
  const tools = new Map<string, ToolDefinition>();
  const malformed: MalformedTool[] = [];
  items.forEach((item, index) => {
    // Some servers serialize an absent field as null.
    const tool = Object.fromEntries(
      Object.entries(isJsonObject(item) ? item : {}).filter(([, value]) => value !== null),
    );
    const name = typeof tool["name"] === "string" && tool["name"] ? tool["name"] : undefined;
    const problem = name === undefined ? "it has no name" : findDefinitionIssue(tool, tools.get(name));
    if (problem) malformed.push({ name: name ?? `tool ${index + 1}`, problem });
    else tools.set(name as string, tool as ToolDefinition);
  });
  return { tools: [...tools.values()], malformed };
}

/** The valid prompts or resource templates among `items`, sorted by `key`. Of two with the same key, the first is used. */
export function readDefinitions<Definition extends JsonObject>(items: readonly unknown[], key: string): Definition[] {
  const definitions = new Map<string, Definition>();
  for (const item of items.filter(isJsonObject)) {
    const id = item[key];
    if (typeof id === "string" && !isDeeperThan(item, MAX_JSON_LEVELS)) definitions.getOrInsert(id, item as Definition);
  }
  return [...definitions.keys()].sort().map((id) => definitions.get(id) as Definition);
}

function findDefinitionIssue(tool: JsonObject, previousTool: ToolDefinition | undefined): string | undefined {
  const { inputSchema } = tool;
  if (!isJsonObject(inputSchema)) return "it has no input schema";
  if (isDeeperThan(tool, MAX_JSON_LEVELS)) return `it is nested deeper than the limit of ${MAX_SCHEMA_LEVELS} levels`;
  if (![inputSchema["type"] ?? "object"].flat().includes("object"))
    return "its input schema does not describe an object";
  const nonStringKey = ["title", "description"].find((key) => key in tool && typeof tool[key] !== "string");
  if (nonStringKey) return `its ${nonStringKey} is not a string`;
  const nonObjectKey = ["outputSchema", "annotations", "execution"].find(
    (key) => key in tool && !isJsonObject(tool[key]),
  );
  if (nonObjectKey) return `its ${nonObjectKey} is not an object`;
  const isConflictingDuplicate = previousTool && JSON.stringify(previousTool) !== JSON.stringify(tool);
  return isConflictingDuplicate ? "its name duplicates that of a previous tool, which takes precedence" : undefined;
}

function isDeeperThan(value: unknown, maxDepth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (maxDepth === 0) return true;
  for (const key in value) if (isDeeperThan((value as JsonObject)[key], maxDepth - 1)) return true;
  return false;
}
