import type { JsonObject } from "../../runtime/core/json.ts";
import type { Schema } from "../../runtime/schema/subschemas.ts";
import { omitKeywords, pickKeywords } from "../keywords.ts";
import { renderObject, renderPropertyKey, renderValue } from "../literals.ts";
import { renderRegexLiteral } from "../regex-literal.ts";

export interface Translation {
  code: string;
  /** Keywords that Zod omits from the model's schema, which are added with `.meta()`. */
  annotationKeywords?: JsonObject;
  /** Keywords that `code` does not enforce, which are added with `constrain`. */
  unenforcedKeywords?: JsonObject;
}

type TranslateSubschema = (subschema: Schema) => string;

/** Translates one type and its keywords. Returns `undefined` if the schema must remain a JSON Schema literal. */
export function translateType(
  type: string,
  keywords: JsonObject,
  translateSubschema: TranslateSubschema,
): Translation | undefined {
  if (type === "string") return translateString(keywords);
  if (type === "number" || type === "integer") return translateNumber(type, keywords);
  if (type === "array") return translateArray(keywords, translateSubschema);
  if (type === "object") return translateObject(keywords, translateSubschema);
  return { code: `z.${type}()` };
}

function translateString(keywords: JsonObject): Translation {
  const code = `z.string()${renderMethodChain(keywords, { minLength: "min", maxLength: "max" })}`;
  const { pattern } = keywords;
  if (typeof pattern !== "string") return { code };
  const regex = renderRegexLiteral(pattern);
  // `constrain` matches in linear time, or leaves the pattern to the server.
  if (regex === undefined) return { code, unenforcedKeywords: { pattern } };
  return { code: `${code}.regex(${regex})`, annotationKeywords: regex === `/${pattern}/u` ? {} : { pattern } };
}

function translateNumber(type: string, keywords: JsonObject): Translation {
  // Servers that use Zod declare the bounds that `z.int()` already implies.
  const impliedBounds: JsonObject =
    type === "integer" ? { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER } : {};
  const explicitKeywords = pickKeywords(keywords, (keyword) => keywords[keyword] !== impliedBounds[keyword]);
  const checks = renderMethodChain(explicitKeywords, {
    minimum: "min",
    exclusiveMinimum: "gt",
    maximum: "max",
    exclusiveMaximum: "lt",
    multipleOf: "multipleOf",
  });
  // Zod emits only the tighter of two bounds, including its own bound at 2^53.
  const isOmittedByZod = (keyword: string): boolean => {
    const sameSide = Object.keys(explicitKeywords).filter((other) =>
      other.toLowerCase().endsWith(keyword.toLowerCase().slice(-"minimum".length)),
    );
    return (
      keyword !== "multipleOf" &&
      (sameSide.length > 1 ||
        (type === "integer" && !Number.isSafeInteger(Math.trunc(explicitKeywords[keyword] as number))))
    );
  };
  return {
    code: `z.${type === "integer" ? "int" : "number"}()${checks}`,
    annotationKeywords: pickKeywords(explicitKeywords, isOmittedByZod),
  };
}

function translateArray(source: JsonObject, translateSubschema: TranslateSubschema): Translation | undefined {
  const keywords = replaceUnevaluated(source, "unevaluatedItems", "items");
  const {
    items = true,
    prefixItems,
    minItems = 0,
    maxItems,
  } = keywords as { items?: Schema; prefixItems?: Schema[]; minItems?: number; maxItems?: number };
  const unenforcedKeywords = omitKeywords(keywords, [
    "items",
    "prefixItems",
    "minItems",
    "maxItems",
    ...(keywords["uniqueItems"] ? [] : ["uniqueItems"]),
  ]);
  if (!prefixItems)
    return {
      code: `z.array(${translateSubschema(items)})${renderMethodChain(keywords, { minItems: "min", maxItems: "max" })}`,
      unenforcedKeywords,
    };
  // A Zod tuple requires all of its items.
  const isFixedLength =
    minItems === prefixItems.length && (maxItems === minItems || (items === false && maxItems === undefined));
  return isFixedLength
    ? { code: `z.tuple([${prefixItems.map(translateSubschema).join(", ")}])`, unenforcedKeywords }
    : undefined;
}

function translateObject(source: JsonObject, translateSubschema: TranslateSubschema): Translation | undefined {
  const keywords = replaceUnevaluated(source, "unevaluatedProperties", "additionalProperties");
  const { additionalProperties: additionalSchema = true, propertyNames } = keywords as {
    additionalProperties?: Schema;
    propertyNames?: Schema;
  };
  const properties = new Map(Object.entries((keywords["properties"] ?? {}) as Record<string, Schema>));
  const required = new Set(keywords["required"] as string[] | undefined);
  const isOpen = typeof additionalSchema === "boolean" ? additionalSchema : Object.keys(additionalSchema).length === 0;
  // Zod finds inherited names such as `constructor` in every object.
  if ([...properties.keys(), ...required].some((name) => name in Object.prototype)) return undefined;
  if (!isOpen && ("patternProperties" in keywords || [...required].some((name) => !properties.has(name))))
    return undefined;
  for (const name of required) if (!properties.has(name)) properties.set(name, true);

  const isPropertyNamesRedundant = JSON.stringify(propertyNames) === '{"type":"string"}';
  const unenforcedKeywords = omitKeywords(keywords, [
    "properties",
    "required",
    "additionalProperties",
    ...(isPropertyNamesRedundant ? ["propertyNames"] : []),
  ]);
  if (properties.size === 0 && additionalSchema !== false && (!isOpen || !("properties" in keywords))) {
    return { code: `z.record(z.string(), ${translateSubschema(additionalSchema)})`, unenforcedKeywords };
  }
  const shape = renderObject(
    [...properties].map(
      ([name, schema]) =>
        `${renderPropertyKey(name)}: ${translateSubschema(schema)}${required.has(name) ? "" : ".optional()"}`,
    ),
  );
  if (additionalSchema === false) return { code: `z.strictObject(${shape})`, unenforcedKeywords };
  if (!isOpen)
    return { code: `z.object(${shape}).catchall(${translateSubschema(additionalSchema)})`, unenforcedKeywords };
  const isExplicitlyOpen = "additionalProperties" in keywords && properties.size > 0;
  return {
    code: `z.looseObject(${shape})`,
    unenforcedKeywords,
    annotationKeywords: isExplicitlyOpen ? { additionalProperties: true } : {},
  };
}

// If no other applicator evaluates members, `unevaluatedKeyword` is equivalent to `replacementKeyword`.
function replaceUnevaluated(keywords: JsonObject, unevaluatedKeyword: string, replacementKeyword: string): JsonObject {
  return unevaluatedKeyword in keywords
    ? { [replacementKeyword]: keywords[unevaluatedKeyword], ...omitKeywords(keywords, [unevaluatedKeyword]) }
    : keywords;
}

function renderMethodChain(keywords: JsonObject, methods: Record<string, string>): string {
  return Object.entries(methods)
    .map(([keyword, method]) => (keyword in keywords ? `.${method}(${renderValue(keywords[keyword])})` : ""))
    .join("");
}
