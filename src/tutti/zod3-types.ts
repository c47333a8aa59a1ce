import type { JsonObject } from "../runtime/core/json.ts";
import type { Schema } from "../runtime/schema/subschemas.ts";

/** The part of a Zod 3 schema that zod-to-json-schema reads. Building it requires no Zod, and compiles nothing. */
export interface Shape {
  _def: JsonObject;
}

export type ConvertSchema = (schema: Schema) => Shape;
/** Returns a keyword's value, and records that the shape expresses it. */
type ConsumeKeyword = (keyword: string) => unknown;

const FORMAT_CHECKS = new Map<unknown, JsonObject>([
  ...["email", "uuid", "date", "time", "duration"].map((kind) => [kind, { kind }] as const),
  ["uri", { kind: "url" }],
  ["date-time", { kind: "datetime" }],
  ["ipv4", { kind: "ip", version: "v4" }],
  ["ipv6", { kind: "ip", version: "v6" }],
]);

/** The shape for a schema's `type`, `enum` or `const`, if it has one. Deletes the keywords it expresses from `keywords`. */
export function createTypedShape(keywords: JsonObject, convert: ConvertSchema): Shape | undefined {
  const source = { ...keywords };
  const consumeKeyword: ConsumeKeyword = (keyword) => {
    delete keywords[keyword];
    return source[keyword];
  };
  const types = [
    consumeKeyword("type") ?? ("properties" in source ? "object" : "items" in source ? "array" : []),
  ].flat();
  const values = "const" in source ? [source["const"]] : (source["enum"] as unknown[] | undefined);
  if (values?.length && values.every((value) => value === null || typeof value !== "object")) {
    consumeKeyword("const" in source ? "const" : "enum");
    return createEnumShape(values);
  }
  const shapes = types
    .filter((type) => type !== "null")
    .map((type) => {
      if (type === "string") return createStringShape(source, consumeKeyword);
      if (type === "array") return createArrayShape(source, consumeKeyword, convert);
      if (type === "object") return createObjectShape(source, consumeKeyword, convert);
      return type === "boolean"
        ? createShape("ZodBoolean")
        : createNumberShape(type === "integer", source, consumeKeyword);
    });
  return types.length > 0 ? createNullableUnion(shapes, types.includes("null")) : undefined;
}

export function createShape(typeName: string, fields: JsonObject = {}): Shape {
  return { _def: { typeName, ...fields } };
}

export function createUnion(options: Shape[]): Shape {
  return createShape("ZodUnion", { options });
}

// The serializer would open a closed object that is a direct member, and move members that references point into.
export function createIntersection(left: Shape, right: Shape): Shape {
  return createShape("ZodIntersection", { left: createUnion([left]), right: createUnion([right]) });
}

// The serializer emits ZodNull as the string "null".
function createNullableUnion(shapes: Shape[], isNullable: boolean): Shape {
  const [first = createShape("ZodEnum", { values: [null] }), ...others] = shapes;
  const firstShape = isNullable ? createShape("ZodNullable", { innerType: first }) : first;
  return others.length > 0 ? createUnion([firstShape, ...others]) : firstShape;
}

function createEnumShape(values: unknown[]): Shape {
  const strings = values.filter((value) => typeof value === "string" || value === null);
  const numbers = values.filter((value) => typeof value === "number");
  const shapes = [
    ...(strings.length > 0 ? [createShape("ZodEnum", { values: strings })] : []),
    ...(numbers.length > 0
      ? [createShape("ZodNativeEnum", { values: Object.fromEntries(numbers.map((value) => [`n${value}`, value])) })]
      : []),
    ...values.filter((value) => typeof value === "boolean").map((value) => createShape("ZodLiteral", { value })),
  ];
  return createNullableUnion(shapes, values.includes(null));
}

function createStringShape({ format }: JsonObject, consumeKeyword: ConsumeKeyword): Shape {
  const pattern = consumeKeyword("pattern");
  const checks = [
    ...createBoundChecks("min", consumeKeyword("minLength")),
    ...createBoundChecks("max", consumeKeyword("maxLength")),
    ...(pattern === undefined ? [] : [{ kind: "regex", regex: { source: pattern } }]),
    ...(FORMAT_CHECKS.has(format) ? [FORMAT_CHECKS.get(consumeKeyword("format"))] : []),
  ];
  return createShape("ZodString", { checks });
}

// An exclusive bound would be emitted as `exclusiveMinimum: true`, for which Anthropic rejects the whole request.
function createNumberShape(isInteger: boolean, source: JsonObject, consumeKeyword: ConsumeKeyword): Shape {
  const { exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = source as Record<string, number>;
  // Formats such as `int32` carry no information for a model.
  consumeKeyword("format");
  if (isInteger) ["exclusiveMinimum", "exclusiveMaximum"].forEach(consumeKeyword);
  const minimum = Math.max(
    Number(consumeKeyword("minimum") ?? -Infinity),
    isInteger ? Math.floor(exclusiveMinimum) + 1 : exclusiveMinimum,
  );
  const maximum = Math.min(
    Number(consumeKeyword("maximum") ?? Infinity),
    isInteger ? Math.ceil(exclusiveMaximum) - 1 : exclusiveMaximum,
  );
  const checks = [
    ...createBoundChecks("min", minimum),
    ...createBoundChecks("max", maximum),
    ...createBoundChecks("multipleOf", consumeKeyword("multipleOf")),
  ];
  return createShape("ZodNumber", { checks: isInteger ? [{ kind: "int" }, ...checks] : checks });
}

// A tuple would be emitted in draft 7 syntax, which providers also reject.
function createArrayShape(source: JsonObject, consumeKeyword: ConsumeKeyword, convert: ConvertSchema): Shape {
  const [minLength] = createBoundChecks("min", consumeKeyword("minItems"));
  const [maxLength] = createBoundChecks("max", consumeKeyword("maxItems"));
  const items = "prefixItems" in source ? true : ((consumeKeyword("items") ?? true) as Schema);
  return createShape("ZodArray", { type: convert(items), minLength, maxLength });
}

function createObjectShape(source: JsonObject, consumeKeyword: ConsumeKeyword, convert: ConvertSchema): Shape {
  const required = new Set(consumeKeyword("required") as string[] | undefined);
  const properties = new Map(Object.entries((consumeKeyword("properties") ?? {}) as Record<string, Schema>));
  for (const name of required) if (!properties.has(name)) properties.set(name, true);
  const propertyShapes = Object.fromEntries(
    Array.from(properties, ([name, schema]) => [name, { ...convert(schema), isOptional: () => !required.has(name) }]),
  );
  const additionalProperties =
    "patternProperties" in source ? undefined : (consumeKeyword("additionalProperties") as Schema | undefined);
  return createShape("ZodObject", {
    shape: () => propertyShapes,
    catchall: typeof additionalProperties === "object" ? convert(additionalProperties) : createShape("ZodNever"),
    unknownKeys: additionalProperties === undefined ? undefined : additionalProperties ? "passthrough" : "strict",
  });
}

function createBoundChecks(kind: string, value: unknown): JsonObject[] {
  return Number.isFinite(value) ? [{ kind, value, inclusive: true }] : [];
}
