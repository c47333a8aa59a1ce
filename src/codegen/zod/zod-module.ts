import { toCamelCase, toPascalCase } from "../../lock/tool-names.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import type { Schema } from "../../runtime/schema/subschemas.ts";
import { omitKeywords } from "../keywords.ts";
import { renderQuotedString, renderValue } from "../literals.ts";
import { planSharing, summarizeSchema } from "./definitions.ts";
import { renderType, type TypeScope } from "./type-source.ts";
import { renderZodSchema, type SchemaScope } from "./zod-source.ts";

/** Lets a bundler remove the statement if it is unused. */
export const PURE = "/* @__PURE__ */";

/** The top-level statements and runtime helpers that the schemas of one file need. */
export interface ZodModule {
  /** Translates a normalized schema to a Zod expression. */
  translate(schema: JsonObject): string;
  readonly statements: string[];
  /** The names to import from the runtime's `schema-literal`. */
  readonly helpers: Set<string>;
}

export function createZodModule(reservedNames: readonly string[]): ZodModule {
  const usedNames = new Set(reservedNames);
  const statements: string[] = [];
  const helpers = new Set<string>();

  function importHelper(name: string): string {
    helpers.add(name);
    return name;
  }

  function reserveName(preferredName: string): string {
    const stem = preferredName.replace(/^(?![A-Za-z])/, "Item");
    let name = stem;
    for (let suffix = 2; usedNames.has(name); suffix++) name = `${stem}${suffix}`;
    usedNames.add(name);
    return name;
  }

  function translate(root: JsonObject): string {
    const definitions = (root["$defs"] ?? {}) as Record<string, Schema>;
    const sharing = planSharing(root);
    const declaredNames = new Map<string, string>();
    const literalReferences = new Set<string>();

    // The name is reserved before the statement is rendered, because the statement may refer to itself.
    function declareOnce(id: string, preferredName: string, renderStatement: (name: string) => string): string {
      if (!declaredNames.has(id)) {
        declaredNames.set(id, reserveName(preferredName));
        statements.push(renderStatement(declaredNames.get(id) as string));
      }
      return declaredNames.get(id) as string;
    }

    const getTypeName = (definition: string): string =>
      declareOnce(
        `type ${definition}`,
        toPascalCase(definition),
        (name) => `export type ${name} = ${renderType(definitions[definition] as Schema, typeScope)};`,
      );

    const getDefinition = (name: string): Schema => definitions[name] as Schema;
    const typeScope: TypeScope = { getDefinition, getTypeName };

    const scope: SchemaScope = {
      importHelper,
      getDefinition,
      renderTypeOf: (schema) => renderType(schema, typeScope),
      declareDefinition: (definition) =>
        declareOnce(`const ${definition}`, `${toCamelCase(definition)}Schema`, (name) => {
          const factory = `() => ${renderZodSchema(definitions[definition] as Schema, scope)}`;
          const kind = sharing.get(definition);
          if (kind === "inline") return `const ${name} = ${PURE} z.lazy(${factory});`;
          const type = kind === "recursive" && renderType({ $ref: `#/$defs/${definition}` }, typeScope);
          const annotation = type ? `: z.ZodType${type === "unknown" ? "" : `<${type}>`}` : "";
          return `const ${name}${annotation} = ${PURE} ${importHelper(kind as string)}(${renderQuotedString(definition)}, ${factory});`;
        }),
      renderLiteral(schema) {
        const { references } = summarizeSchema(schema);
        if (references.length === 0) return renderValue(schema);
        for (const name of references) literalReferences.add(name);
        if (!declaredNames.has("$defs")) declaredNames.set("$defs", reserveName("definitions"));
        return `${renderValue(schema).slice(0, -" }".length)}, $defs: ${declaredNames.get("$defs")} }`;
      },
    };

    const expression = renderZodSchema(omitKeywords(root, ["$defs"]), scope);
    // Iteration over a set includes the members that are added during it.
    for (const name of literalReferences)
      for (const reference of summarizeSchema(definitions[name] as Schema).references) literalReferences.add(reference);
    const referencedDefinitions = Object.entries(definitions).filter(([name]) => literalReferences.has(name));
    if (referencedDefinitions.length > 0)
      statements.push(
        `const ${declaredNames.get("$defs")} = ${renderValue(Object.fromEntries(referencedDefinitions))};`,
      );
    return expression;
  }

  return { translate, statements, helpers };
}
