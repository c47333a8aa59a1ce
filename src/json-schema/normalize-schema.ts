import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { getDefinitionName, mapSubschemas, type Schema } from "../runtime/schema/subschemas.ts";
import { MAX_SCHEMA_LEVELS } from "./limits.ts";
import { indexReferences, type ReferenceIndex, type Resource } from "./schema-references.ts";
import { upgradeKeywords } from "./upgrade-keywords.ts";

const REFERENCE_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"];
const IN_PLACE_KEYWORDS = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"];
const MAX_SCOPES_PER_TARGET = 16;
// Converting a subschema takes time proportional to the number of dynamic anchors in scope.
const MAX_DYNAMIC_ANCHORS = 64;
// The code generator and Zod resolve references recursively, and overflow the stack at about 900 levels.
const MAX_LEVELS_THROUGH_REFERENCES = 512;

/** Maps each dynamic anchor to the outermost schema that declares it on the evaluation path. */
type DynamicScope = ReadonlyMap<string, JsonObject>;

interface Definition {
  name: string;
  target: unknown;
  resource: Resource;
  scope: DynamicScope;
}

/**
 * Converts a schema of any draft to a self-contained draft 2020-12 schema, in which every reference has the form
 * `#/$defs/<name>` and every definition is referenced. References are renamed, never expanded. For an invalid schema,
 * throws an `Error` whose message is a clause that starts with "it" or "its".
 */
export function normalizeSchema(root: JsonObject): JsonObject {
  const references = containsReference(root) ? indexReferences(root) : undefined;
  const definitions: Definition[] = [];
  const definitionsByTarget = new Map<unknown, Definition[]>();
  const names = new Set<string>();

  function convertSchema(
    source: unknown,
    depth: number,
    parentResource: Resource | undefined,
    parentScope: DynamicScope,
  ): Schema {
    if (typeof source === "boolean") return source;
    if (!isJsonObject(source))
      throw new Error(
        `it has an invalid subschema: expected an object or a boolean, got ${JSON.stringify(source).slice(0, 80)}`,
      );
    if (depth > MAX_SCHEMA_LEVELS) throw new Error(`it is nested deeper than the limit of ${MAX_SCHEMA_LEVELS} levels`);
    const resource = references?.getResource(source) ?? parentResource;
    const scope = resource?.dynamicAnchors.size ? new Map([...resource.dynamicAnchors, ...parentScope]) : parentScope;
    if (scope.size > MAX_DYNAMIC_ANCHORS)
      throw new Error(`it has more dynamic anchors than the limit of ${MAX_DYNAMIC_ANCHORS}`);
    const schema = mapSubschemas(upgradeKeywords(source), (child) => convertSchema(child, depth + 1, resource, scope));
    if (references && resource) rewriteReferences(schema, references, resource, scope);
    return schema;
  }

  function rewriteReferences(
    schema: JsonObject,
    index: ReferenceIndex,
    baseResource: Resource,
    scope: DynamicScope,
  ): void {
    const rewritten = REFERENCE_KEYWORDS.filter((keyword) => keyword in schema).map((keyword) => {
      const { target, resource, fragment } = index.resolve(schema[keyword] as string, baseResource);
      delete schema[keyword];
      const isDynamic = keyword !== "$ref" && resource.dynamicAnchors.get(fragment) === target;
      return {
        $ref: `#/$defs/${registerDefinition((isDynamic && scope.get(fragment)) || target, fragment, resource, scope)}`,
      };
    });
    const [firstReference, ...otherReferences] = rewritten;
    Object.assign(
      schema,
      firstReference,
      otherReferences.length > 0 && { allOf: [...((schema["allOf"] ?? []) as Schema[]), ...otherReferences] },
    );
  }

  function registerDefinition(target: unknown, fragment: string, resource: Resource, scope: DynamicScope): string {
    const targetDefinitions = definitionsByTarget.getOrInsert(target, []);
    const existingDefinition = targetDefinitions.find(
      (other) =>
        other.scope.size === scope.size && [...scope].every(([anchor, node]) => other.scope.get(anchor) === node),
    );
    if (existingDefinition) return existingDefinition.name;
    if (targetDefinitions.length === MAX_SCOPES_PER_TARGET)
      throw new Error(
        `its dynamic references reach one subschema in more than ${MAX_SCOPES_PER_TARGET} dynamic scopes`,
      );
    const stem = (fragment.split("/").at(-1) ?? "").replace(/\W+/g, "_").replace(/^_+/, "") || "Root";
    let name = stem;
    for (let suffix = names.size; names.has(name); suffix++) name = `${stem}${suffix}`;
    const definition = { name, target, resource, scope };
    names.add(name);
    targetDefinitions.push(definition);
    definitions.push(definition);
    return name;
  }

  const schema = convertSchema(root, 1, undefined, new Map()) as JsonObject;
  const $defs: Record<string, Schema> = {};
  // Converting a definition may append more.
  for (const { name, target, resource, scope } of definitions) $defs[name] = convertSchema(target, 1, resource, scope);
  if (definitions.length === 0) return schema;
  assertNoInPlaceCycle($defs);
  assertReferenceDepth(schema, $defs);
  return { ...schema, $defs };
}

/** A normalized schema, and every subschema of it that applies to the same value. */
export function listInPlaceSchemas(root: JsonObject): JsonObject[] {
  // Iteration over a set includes the members that are added during it.
  const schemas = new Set<Schema>([root]);
  for (const schema of schemas)
    for (const child of listInPlaceSubschemas(schema, (root["$defs"] ?? {}) as JsonObject)) schemas.add(child);
  return [...schemas].filter(isJsonObject);
}

function listInPlaceSubschemas(schema: Schema, definitions: JsonObject): Schema[] {
  if (typeof schema === "boolean") return [];
  const schemas = "$ref" in schema ? [definitions[getDefinitionName(schema["$ref"])] as Schema] : [];
  mapSubschemas(schema, (child, keyword) => IN_PLACE_KEYWORDS.includes(keyword) && schemas.push(child));
  return schemas;
}

function containsReference(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  for (const key in value)
    if ((key[0] === "$" && REFERENCE_KEYWORDS.includes(key)) || containsReference((value as JsonObject)[key]))
      return true;
  return false;
}

function assertNoInPlaceCycle(definitions: Record<string, Schema>): void {
  const heights = new Map<Schema, number>();
  const measureHeight = (schema: Schema, depth: number): number => {
    if (depth + (heights.get(schema) ?? 0) > MAX_SCHEMA_LEVELS) {
      throw new Error(
        `its references form a cycle, or are nested deeper than the limit of ${MAX_SCHEMA_LEVELS} levels`,
      );
    }
    if (!heights.has(schema)) {
      heights.set(
        schema,
        listInPlaceSubschemas(schema, definitions).reduce(
          (maxHeight, child) => Math.max(maxHeight, 1 + measureHeight(child, depth + 1)),
          0,
        ),
      );
    }
    return heights.get(schema) as number;
  };
  for (const definition of Object.values(definitions)) measureHeight(definition, 1);
}

function assertReferenceDepth(root: JsonObject, definitions: Record<string, Schema>): void {
  const visitedSchemas = new Set<Schema>();
  const visitSchema = (schema: Schema, depth: number): void => {
    if (typeof schema === "boolean" || visitedSchemas.has(schema)) return;
    if (depth > MAX_LEVELS_THROUGH_REFERENCES)
      throw new Error(`its references are nested deeper than the limit of ${MAX_LEVELS_THROUGH_REFERENCES} levels`);
    visitedSchemas.add(schema);
    mapSubschemas(schema, (child) => visitSchema(child, depth + 1));
    if ("$ref" in schema) visitSchema(definitions[getDefinitionName(schema["$ref"])] as Schema, depth + 1);
  };
  visitSchema(root, 1);
}
