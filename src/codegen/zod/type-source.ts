import type { JsonObject } from "../../runtime/core/json.ts";
import { getDefinitionName, type Schema } from "../../runtime/schema/subschemas.ts";
import type { Applicators } from "../../runtime/schema/validate.ts";
import { getAllowedValues, getTypes, isPrimitive } from "../keywords.ts";
import { renderQuotedString, renderTypeKey } from "../literals.ts";
import { intersectTypes, isPrimitiveType, renderUnion, type TypeUnion, uniteTypes } from "./type-union.ts";

/** The definitions of the root schema. */
export interface TypeScope {
  getDefinition(name: string): Schema;
  /** Declares the type alias of a definition, and returns its name. */
  getTypeName(definition: string): string;
}

interface TypeRenderer {
  getReferenceType(definition: string): TypeUnion;
  getMemberType(schema: Schema): TypeUnion;
}

/** The TypeScript type of a normalized schema's values, for schemas whose type Zod cannot infer. */
export function renderType(schema: Schema, scope: TypeScope): string {
  return renderUnion(getTopLevelType(schema, scope));
}

function getTopLevelType(schema: Schema, scope: TypeScope): TypeUnion {
  const { $ref, allOf, anyOf, oneOf, type, enum: values } = schema as Applicators & JsonObject;
  const isPlainReference = $ref !== undefined && !(allOf ?? anyOf ?? oneOf ?? type ?? values);
  return getSchemaType(schema, {
    getMemberType: (member) => getTopLevelType(member, scope),
    getReferenceType(definition) {
      const members = getShallowType(scope.getDefinition(definition), scope);
      if (!members?.length) return members;
      const primitives = members.filter(isPrimitiveType);
      if (isPlainReference || primitives.length === 0) return [scope.getTypeName(definition)];
      // An alias would hide its primitive members from the simplification of the enclosing union or intersection.
      return primitives.length === members.length
        ? primitives
        : [...primitives, `Extract<${scope.getTypeName(definition)}, object>`];
    },
  });
}

const shallowTypes = new WeakMap<JsonObject, TypeUnion>();

// The type of a definition without those of its properties and items, which may refer back to it.
function getShallowType(schema: Schema, scope: TypeScope): TypeUnion {
  const computeType = (): TypeUnion => {
    const members = getSchemaType(schema, {
      getMemberType: () => undefined,
      getReferenceType: (definition) => getShallowType(scope.getDefinition(definition), scope),
    });
    return members && [...new Set(members.map((member) => (isPrimitiveType(member) ? member : "object")))];
  };
  return typeof schema === "boolean" ? computeType() : shallowTypes.getOrInsertComputed(schema, computeType);
}

function getSchemaType(schema: Schema, renderer: TypeRenderer): TypeUnion {
  if (typeof schema === "boolean") return schema ? undefined : [];
  const getBranchType = (branch: Schema): TypeUnion => getSchemaType(branch, renderer);
  const { $ref, allOf = [], anyOf, oneOf } = schema as Applicators;
  return [
    getLocalType(schema, renderer),
    $ref === undefined ? undefined : renderer.getReferenceType(getDefinitionName($ref)),
    ...allOf.map(getBranchType),
    ...[anyOf, oneOf].map((branches) => branches && uniteTypes(branches.map(getBranchType))),
  ].reduce(intersectTypes);
}

function getLocalType(schema: JsonObject, renderer: TypeRenderer): TypeUnion {
  const values = getAllowedValues(schema);
  if (values?.every(isPrimitive))
    return values.map((value) => (typeof value === "string" ? renderQuotedString(value) : String(value)));
  // Schemas often omit `type` where `properties` or `items` implies it.
  const impliedTypes = [...("properties" in schema ? ["object"] : []), ...("items" in schema ? ["array"] : [])];
  const types = "type" in schema ? getTypes(schema) : impliedTypes;
  if (types.length === 0) return undefined;
  return uniteTypes(
    types.map((type) => {
      if (type === "object") return [renderObjectType(schema, renderer)];
      return [type === "array" ? renderArrayType(schema, renderer) : type === "integer" ? "number" : type];
    }),
  );
}

function renderArrayType(schema: JsonObject, { getMemberType }: TypeRenderer): string {
  const { items = true, prefixItems = [], minItems = 0 } = schema as Applicators & { minItems?: number };
  const renderItem = (item: Schema): string => `(${renderUnion(getMemberType(item))})`;
  const restType = `${renderItem(items)}[]`;
  const prefixTypes = prefixItems.map((item, index) => `${renderItem(item)}${index < minItems ? "" : "?"}`);
  return prefixTypes.length === 0 ? restType : `[${[...prefixTypes, `...${restType}`].join(", ")}]`;
}

function renderObjectType(schema: JsonObject, { getMemberType }: TypeRenderer): string {
  const { properties = {}, additionalProperties = true, patternProperties } = schema as Applicators;
  const required = new Set(schema["required"] as string[] | undefined);
  const members = Object.entries(properties).map(([name, property]) =>
    required.has(name)
      ? `${renderTypeKey(name)}: ${renderUnion(getMemberType(property))}`
      : `${renderTypeKey(name)}?: ${renderUnion(uniteTypes([getMemberType(property), ["undefined"]]))}`,
  );
  const additionalSchema = patternProperties ? true : additionalProperties;
  // An index signature must also accept the types of the named properties.
  if (members.length === 0) members.push(`[key: string]: ${renderUnion(getMemberType(additionalSchema))}`);
  else if (additionalSchema !== false) members.push("[key: string]: unknown");
  return `{ ${members.join("; ")} }`;
}
