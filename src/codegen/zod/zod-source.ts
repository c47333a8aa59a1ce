import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { compilePattern } from "../../runtime/schema/match-pattern.ts";
import { KEYWORDS_OF_TYPE } from "../../runtime/schema/model-schema.ts";
import { getDefinitionName, isValidationKeyword, mapSubschemas, type Schema } from "../../runtime/schema/subschemas.ts";
import {
  COMBINATORS,
  getAllowedValues,
  getTypes,
  getValidationKeywords,
  isPrimitive,
  omitKeywords,
  pickKeywords,
} from "../keywords.ts";
import { renderString, renderValue } from "../literals.ts";
import { type Translation, translateType } from "./zod-types.ts";

/** The module-level declarations and imports that translating a schema requires. */
export interface SchemaScope {
  /** Declares the constant for a definition's Zod schema, and returns its name. */
  declareDefinition(definition: string): string;
  getDefinition(name: string): Schema;
  /** A JSON Schema literal, with the definitions that it refers to. */
  renderLiteral(schema: JsonObject): string;
  renderTypeOf(schema: Schema): string;
  /** Imports a runtime helper, and returns its name. */
  importHelper(name: string): string;
}

/** Renders a normalized schema as Zod where Zod is exactly equivalent, and as a JSON Schema literal elsewhere. */
export function renderZodSchema(schema: Schema, scope: SchemaScope): string {
  if (typeof schema === "boolean") return schema ? "z.unknown()" : "z.never()";
  const unwrappedSchema = unwrapSingleAllOf(schema);
  if (unwrappedSchema !== undefined) return renderZodSchema(unwrappedSchema, scope);

  const keywords = getValidationKeywords(schema);
  const {
    code,
    annotationKeywords = {},
    unenforcedKeywords = {},
  } = translateKeywords(keywords, scope) ?? { code: renderSchemaLiteral(keywords, scope) };
  const { description, ...annotations } = {
    ...annotationKeywords,
    ...pickKeywords(schema, (keyword) => !isValidationKeyword(keyword)),
  } as JsonObject;
  return [
    Object.keys(unenforcedKeywords).length > 0
      ? `${scope.importHelper("constrain")}(${code}, ${scope.renderLiteral(unenforcedKeywords)})`
      : code,
    typeof description === "string" ? `.describe(${renderString(description)})` : "",
    Object.keys(annotations).length > 0 ? `.meta(${renderValue(annotations)})` : "",
  ].join("");
}

function translateKeywords(keywords: JsonObject, scope: SchemaScope): Translation | undefined {
  const keywordNames = Object.keys(keywords);
  if (keywordNames.length === 0) return { code: "z.unknown()" };
  if ("enum" in keywords || "const" in keywords) return translateEnum(keywords);
  const combinators = keywordNames.filter((keyword) => COMBINATORS.includes(keyword));
  const [combinator] = combinators;
  if (
    combinator &&
    combinators.length === 1 &&
    keywordNames.every((keyword) => keyword === combinator || keyword === "type")
  ) {
    const combinatorCode = translateCombinator(combinator, keywords, scope);
    if (combinatorCode) return { code: combinatorCode };
    // A literal's TypeScript type is derived from the combinator, so it is more precise than `type` alone.
    if (combinator !== "not") return undefined;
  }
  // `unevaluatedItems` and `unevaluatedProperties` depend on all sibling keywords.
  if (
    !("type" in keywords) ||
    keywordNames.some(
      (keyword) =>
        keyword.startsWith("unevaluated") &&
        combinators.length + Number("dependentSchemas" in keywords || "contains" in keywords) > 0,
    )
  ) {
    return undefined;
  }
  const typeTranslation = translateTypes(omitKeywords(keywords, combinators), scope);
  return (
    typeTranslation && {
      ...typeTranslation,
      unenforcedKeywords: {
        ...typeTranslation.unenforcedKeywords,
        ...pickKeywords(keywords, (keyword) => combinators.includes(keyword)),
      },
    }
  );
}

function translateEnum(keywords: JsonObject): Translation | undefined {
  const values = getAllowedValues(keywords) as unknown[];
  if (!values.every(isPrimitive) || Object.keys(keywords).some((keyword) => keyword.startsWith("unevaluated")))
    return undefined;
  const unenforcedKeywords = omitKeywords(keywords, ["type", "const" in keywords ? "const" : "enum"]);
  if (values.length === 0) return { code: "z.never()" };
  const isStringEnum = values.every((value) => typeof value === "string");
  const code =
    isStringEnum && !("const" in keywords)
      ? `z.enum(${renderValue(values)})`
      : `z.literal(${renderValue(values.length === 1 ? values[0] : values)})`;
  // Zod infers `type` from the values, and never emits `integer` or an array of types.
  const needsTypeAnnotation = keywords["type"] === "integer" || Array.isArray(keywords["type"]);
  return { code, unenforcedKeywords, annotationKeywords: needsTypeAnnotation ? { type: keywords["type"] } : {} };
}

function translateTypes(keywords: JsonObject, scope: SchemaScope): Translation | undefined {
  const types = getTypes(keywords);
  const getTypeKeywords = (type: string): readonly string[] => KEYWORDS_OF_TYPE[type] ?? [];
  const translateSubschema = (subschema: Schema): string => renderZodSchema(subschema, scope);
  const [firstType = ""] = types;
  if (
    types.length === 1 &&
    Object.keys(keywords).every((keyword) => keyword === "type" || getTypeKeywords(firstType).includes(keyword))
  )
    return translateType(firstType, omitKeywords(keywords, ["type"]), translateSubschema);
  const members = types.map((type) =>
    translateType(
      type,
      pickKeywords(keywords, (keyword) => getTypeKeywords(type).includes(keyword)),
      translateSubschema,
    ),
  );
  if (!members.every((member) => member !== undefined)) return undefined;
  // A keyword for another type does not affect validation, so it becomes an annotation.
  const inapplicableKeywords = omitKeywords(keywords, ["type", ...types.flatMap(getTypeKeywords)]);
  const hasNoReference = (value: unknown): boolean => !/"\$ref"/.test(JSON.stringify(value));
  return {
    code: renderUnion(
      "union",
      members.map(({ code }) => code),
    ),
    annotationKeywords: Object.assign(
      pickKeywords(inapplicableKeywords, (keyword) => hasNoReference(inapplicableKeywords[keyword])),
      ...members.map(({ annotationKeywords }) => annotationKeywords),
    ),
    unenforcedKeywords: Object.assign({}, ...members.map(({ unenforcedKeywords }) => unenforcedKeywords)),
  };
}

function translateCombinator(keyword: string, keywords: JsonObject, scope: SchemaScope): string | undefined {
  const { type } = keywords;
  const hasType = (schema: Schema): boolean => {
    if (type === undefined || !isJsonObject(schema)) return type === undefined;
    return (
      schema["type"] === type || ("$ref" in schema && hasType(scope.getDefinition(getDefinitionName(schema["$ref"]))))
    );
  };
  if (keyword === "$ref")
    return hasType({ $ref: keywords["$ref"] })
      ? scope.declareDefinition(getDefinitionName(keywords["$ref"]))
      : undefined;
  if (keyword !== "anyOf" && keyword !== "oneOf") return undefined;
  // `z.xor` would count a branch as a match when its pattern is left to the server.
  if (keyword === "oneOf" && hasComplexPattern(keywords, scope)) return undefined;
  // A sibling `type` applies to every branch.
  const branches = (keywords[keyword] as Schema[]).map((branch) =>
    hasType(branch) || !isJsonObject(branch) || "$ref" in branch ? branch : { type, ...branch },
  );
  if (!branches.every(hasType)) return undefined;
  // Without `z.union`, the union's description would overwrite that of a single branch.
  if (branches.length === 1) return `z.union([${renderZodSchema(branches[0] as Schema, scope)}])`;
  return renderUnion(
    keyword === "anyOf" ? "union" : "xor",
    branches.map((branch) => renderZodSchema(branch, scope)),
  );
}

function hasComplexPattern(root: JsonObject, scope: SchemaScope): boolean {
  // Iteration over a set includes the members that are added during it.
  const schemas = new Set<Schema>([root]);
  for (const schema of schemas) {
    if (typeof schema === "boolean") continue;
    const patterns = [schema["pattern"] ?? [], Object.keys(schema["patternProperties"] ?? {})].flat() as string[];
    if (patterns.some((pattern) => !(compilePattern(pattern) instanceof RegExp))) return true;
    if ("$ref" in schema) schemas.add(scope.getDefinition(getDefinitionName(schema["$ref"])));
    mapSubschemas(schema, (subschema) => schemas.add(subschema));
  }
  return false;
}

function renderUnion(kind: "union" | "xor", members: readonly string[]): string {
  if (members.length <= 1) return members[0] ?? "z.never()";
  const nonNullMembers = members.filter((member) => member !== "z.null()");
  if (kind === "union" && members.length === 2 && nonNullMembers.length === 1) return `${nonNullMembers[0]}.nullable()`;
  return `z.${kind}([${members.join(", ")}])`;
}

function renderSchemaLiteral(keywords: JsonObject, scope: SchemaScope): string {
  const type = scope.renderTypeOf(keywords);
  return `${scope.importHelper("schemaLiteral")}${type === "unknown" ? "" : `<${type}>`}(${scope.renderLiteral(keywords)})`;
}

// Older drafts ignore the siblings of `$ref`, so schema generators wrap it in a single-member `allOf`.
function unwrapSingleAllOf(schema: JsonObject): Schema | undefined {
  const { allOf } = schema;
  if (!Array.isArray(allOf) || allOf.length !== 1 || !isJsonObject(allOf[0])) return undefined;
  const siblingKeywords = omitKeywords(schema, ["allOf"]);
  const member = allOf[0];
  return Object.keys(siblingKeywords).some(
    (keyword) =>
      (isValidationKeyword(keyword) && keyword !== "type") ||
      (keyword in member && member[keyword] !== siblingKeywords[keyword]),
  )
    ? undefined
    : { ...member, ...siblingKeywords };
}
