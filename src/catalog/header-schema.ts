import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";

/** The subset of an input schema that has `x-mcp-header` annotations, or `undefined` if there are none. */
export function extractHeaderSchema(schema: unknown): JsonObject | undefined {
  if (!isJsonObject(schema)) return undefined;
  if ("x-mcp-header" in schema) return { type: schema["type"], "x-mcp-header": schema["x-mcp-header"] };
  const headerProperties = Object.entries(isJsonObject(schema["properties"]) ? schema["properties"] : {})
    .map(([name, property]) => [name, extractHeaderSchema(property)])
    .filter(([, property]) => property);
  return headerProperties.length > 0 ? { type: "object", properties: Object.fromEntries(headerProperties) } : undefined;
}
