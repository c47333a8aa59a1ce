import type { Catalog } from "../catalog/catalog.ts";
import { isJsonObject } from "../runtime/core/json.ts";

const HEADER_KEYWORD = "x-mcp-header";
const HEADER_NAME = /^[!#$%&'*+.^`|~\w-]+$/;
const DATA_KEYWORDS = ["const", "default", "enum", "examples"];
const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/** Moves the tools with invalid `x-mcp-header` annotations to `malformed`, as protocol 2026-07-28 requires over HTTP. */
export function partitionInvalidHeaderTools(catalog: Catalog): Catalog {
  const malformed = [...(catalog.malformed ?? [])];
  const tools = catalog.tools.filter(({ name, inputSchema }) => {
    const issue = findAnnotationIssue(inputSchema, "root", new Set());
    if (issue) malformed.push({ name, problem: `its ${HEADER_KEYWORD} ${issue}` });
    return !issue;
  });
  return { ...catalog, tools, malformed };
}

// An annotation is valid only on a property that is reached through `properties` alone.
function findAnnotationIssue(
  schema: unknown,
  location: "root" | "property" | "other",
  headerNames: Set<string>,
): string | undefined {
  if (!isJsonObject(schema)) return undefined;
  if (HEADER_KEYWORD in schema) {
    const header = schema[HEADER_KEYWORD];
    if (location !== "property") return "is not on a property reached through `properties` alone";
    if (typeof header !== "string" || !HEADER_NAME.test(header)) return "is not a valid header name";
    if (!["string", "integer", "boolean"].includes(schema["type"] as string))
      return "is not on a string, an integer or a boolean";
    if (headerNames.has(header.toLowerCase())) return `names "${header}" twice`;
    headerNames.add(header.toLowerCase());
  }
  for (const [keyword, value] of Object.entries(schema)) {
    if (typeof value !== "object" || value === null || DATA_KEYWORDS.includes(keyword)) continue;
    const childLocation = keyword === "properties" && location !== "other" ? "property" : "other";
    for (const child of Array.isArray(value) || SCHEMA_MAPS.includes(keyword) ? Object.values(value) : [value]) {
      const issue = findAnnotationIssue(child, childLocation, headerNames);
      if (issue) return issue;
    }
  }
  return undefined;
}
