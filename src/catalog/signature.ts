import { getEnumValues } from "../json-schema/enum-values.ts";
import { normalizeSchema } from "../json-schema/normalize-schema.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { describeError } from "../runtime/errors.ts";
import { getDefinitionName, type Schema, SUBSCHEMA_KEYWORDS } from "../runtime/schema/subschemas.ts";
import { getToolHint, type ToolDefinition } from "./catalog.ts";
import { readInputSchema } from "./input-schema.ts";

const TYPE_KEYWORDS = new Set(
  "$ref $defs type enum const anyOf oneOf allOf items prefixItems properties required additionalProperties".split(" "),
);
const NON_CONSTRAINT_KEYWORDS = new Set(["description", "title", "$comment"]);

/**
 * The current indentation, and the prefix that separates the type names of an output schema from those of the input.
 */
interface RenderContext {
  indent: string;
  prefix: string;
}

/** Renders a compact TypeScript-like signature with every description and constraint. References are not expanded. */
export function renderSignature(tool: ToolDefinition): string {
  const { outputSchema, description = tool.title ?? "" } = tool;
  const hint = getToolHint(tool);
  const input = renderRoot(tool.inputSchema, () => readInputSchema(tool), "");
  const output = outputSchema && renderRoot(outputSchema, () => normalizeSchema(outputSchema), "Result_");
  const call = `${renderKey(tool.name, /^[\w.-]+$/)}(${input.type === "object" || input.type === "{}" ? "" : input.type})`;
  return [
    ...[
      description,
      hint ? `[${hint}]` : "",
      input.annotations,
      output?.annotations && `Result: ${output.annotations}`,
    ].flatMap((text) => renderCommentLines(text ?? "", "")),
    output ? `${call}: ${output.type}` : call,
    ...input.definitions,
    ...(output?.definitions ?? []),
  ].join("\n");
}

function renderRoot(
  source: JsonObject,
  readSchema: () => JsonObject,
  prefix: string,
): { type: string; annotations: string; definitions: string[] } {
  let schema: JsonObject;
  try {
    schema = readSchema();
  } catch (error) {
    const annotations = `The schema is shown as raw JSON, because ${describeError(error)}.`;
    return { type: JSON.stringify(source), annotations, definitions: [] };
  }
  const rootContext = { indent: "", prefix };
  const definitions = Object.entries((schema["$defs"] ?? {}) as Record<string, Schema>);
  return {
    type: renderType(schema, rootContext),
    annotations: renderAnnotations(schema, rootContext),
    definitions: definitions.map(([name, definition]) =>
      renderMember(`type ${prefix}${name} =`, definition, rootContext),
    ),
  };
}

function renderMember(label: string, schema: Schema, context: RenderContext): string {
  const line = `${context.indent}${label} ${renderType(schema, context)}`;
  const comments = renderCommentLines(renderAnnotations(schema, context), context.indent);
  return comments.length === 1 && !line.includes("\n")
    ? `${line} ${comments[0]?.trimStart()}`
    : [...comments, line].join("\n");
}

function renderType(schema: Schema, context: RenderContext): string {
  if (typeof schema === "boolean") return schema ? "any" : "never";
  const { $ref, anyOf, oneOf, allOf = [] } = schema as Record<string, Schema[] | undefined>;
  const renderBranch = (child: Schema): string => renderAnnotatedType(child, context);
  const unions = [
    ...($ref === undefined ? [] : [[context.prefix + getDefinitionName($ref)]]),
    ...[renderLocalTypes(schema, context), anyOf?.map(renderBranch), oneOf?.map(renderBranch)].filter(
      (union) => union !== undefined,
    ),
    ...allOf.map((child) => [renderOperand(child, context)]),
  ];
  const parts = unions
    .map((union) => [...new Set(union)])
    .map((union) => (unions.length > 1 && union.length > 1 ? `(${union.join(" | ")})` : union.join(" | ") || "never"));
  return parts.join(" & ") || "any";
}

function renderLocalTypes(schema: JsonObject, context: RenderContext): string[] | undefined {
  const values = getEnumValues(schema);
  if (values) return values.map((value) => JSON.stringify(value));
  const hasKeyword = (...keywords: string[]): boolean => keywords.some((keyword) => keyword in schema);
  const impliedTypes = [
    ...(hasKeyword("properties", "required", "additionalProperties") ? ["object"] : []),
    ...(hasKeyword("items", "prefixItems") ? ["array"] : []),
  ];
  const types = [schema["type"] ?? impliedTypes].flat() as string[];
  if (types.length === 0) return undefined;
  return types.map((type) =>
    type === "object" ? renderObjectType(schema, context) : type === "array" ? renderArrayType(schema, context) : type,
  );
}

function renderObjectType(schema: JsonObject, context: RenderContext): string {
  const { properties = {}, additionalProperties: additionalSchema } = schema as {
    properties?: JsonObject;
    additionalProperties?: Schema;
  };
  const required = new Set(schema["required"] as string[] | undefined);
  const memberContext = { ...context, indent: `${context.indent}  ` };
  const members = [...new Set([...Object.keys(properties), ...required])].map((name) => {
    const property = Object.hasOwn(properties, name) ? (properties[name] as Schema) : true;
    return renderMember(`${renderKey(name, /^[\w$-]+$/)}${required.has(name) ? "" : "?"}:`, property, memberContext);
  });
  if (members.length === 0 && Object.keys(additionalSchema ?? {}).length === 0)
    return additionalSchema === false ? "{}" : "object";
  if (additionalSchema) members.push(renderMember("[key: string]:", additionalSchema, memberContext));
  return `{\n${members.join("\n")}\n${context.indent}}`;
}

function renderArrayType(schema: JsonObject, context: RenderContext): string {
  const { items = true, prefixItems } = schema as { items?: Schema; prefixItems?: Schema[] };
  const restType = `${renderOperand(items, context)}[]`;
  if (!prefixItems) return restType;
  return `[${[...prefixItems.map((item) => renderAnnotatedType(item, context)), ...(items ? [`...${restType}`] : [])].join(", ")}]`;
}

function renderOperand(schema: Schema, context: RenderContext): string {
  const text = renderAnnotatedType(schema, context);
  const isPlainObject =
    isJsonObject(schema) && schema["type"] === "object" && !(schema["anyOf"] || schema["oneOf"] || schema["allOf"]);
  return /^\w+(?:\[\])*$/.test(text) || (isPlainObject && text.endsWith("}")) ? text : `(${text})`;
}

// For a schema that is rendered inline, where a line comment is not possible.
function renderAnnotatedType(schema: Schema, context: RenderContext): string {
  const annotations = renderAnnotations(schema, context).replace(/\s+/g, " ").replaceAll("*/", "* /");
  return annotations ? `${renderType(schema, context)} /* ${annotations} */` : renderType(schema, context);
}

function renderAnnotations(schema: Schema, context: RenderContext): string {
  if (typeof schema === "boolean") return "";
  const renderKeywordValue = (keyword: string, value: unknown): string => {
    const layout = SUBSCHEMA_KEYWORDS.get(keyword);
    if (!layout) return keyword === "pattern" ? `/${value}/` : JSON.stringify(value);
    const renderSubschema = (child: unknown): string => renderAnnotatedType(child as Schema, context);
    if (layout === "single") return renderSubschema(value);
    const members = Object.entries(value as JsonObject).map(
      ([key, child]) => `${JSON.stringify(key)}: ${renderSubschema(child)}`,
    );
    return `{ ${members.join(", ")} }`;
  };
  const constraints = Object.entries(schema)
    .filter(([keyword]) => !TYPE_KEYWORDS.has(keyword) && !NON_CONSTRAINT_KEYWORDS.has(keyword))
    // Zod adds these bounds to every integer.
    .filter(([, value]) => typeof value !== "number" || Math.abs(value) !== Number.MAX_SAFE_INTEGER)
    .map(([keyword, value]) => `${keyword} ${renderKeywordValue(keyword, value)}`);
  // Pydantic gives each property its own name as a title, so only a title that reads as a sentence is kept.
  const { title = "", description = /(?: \S+){2}/.test(title) ? title : "" } = schema as Record<string, string>;
  return `${description.trim()}${constraints.length > 0 ? ` (${constraints.join(", ")})` : ""}`.trim();
}

function renderCommentLines(text: string, indent: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== "")
    .map((line) => `${indent}// ${line.trimEnd()}`);
}

function renderKey(name: string, unquotedKeyPattern: RegExp): string {
  return unquotedKeyPattern.test(name) ? name : JSON.stringify(name);
}
