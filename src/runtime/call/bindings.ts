import { isJsonObject, type JsonObject, omitKeys } from "../core/json.ts";
import { McpinError } from "../errors.ts";
import { RULE_KEY } from "../schema/model-schema.ts";
import { getDefinitionName, mapSubschemas, type Schema } from "../schema/subschemas.ts";

const BRANCH_KEYWORDS = ["allOf", "anyOf", "oneOf", "then", "else"];
// If one of these mentions a hidden argument, its effect on the others depends on a value that the model does not have.
const VALUE_DEPENDENT_KEYWORDS = "if not dependentRequired dependentSchemas enum const default examples".split(" ");

/** A bound argument's value, or a function that computes it from the context of each call. */
export type Binding<Value, Context> = Value | ((context: Context) => Value | PromiseLike<Value>);

/**
 * Returns `input` with the bound arguments, which take precedence.
 * @throws {McpinError} `invalid_arguments` if a binding resolves to `undefined`.
 */
export async function applyBindings(input: unknown, bindings: JsonObject, context: unknown): Promise<JsonObject> {
  const boundEntries = Object.entries(bindings).map(async ([name, binding]) => {
    const value: unknown = await (typeof binding === "function" ? binding(context) : binding);
    // If the argument were omitted, a call for one tenant could apply to all tenants.
    if (value === undefined) {
      const message = `The bound argument "${name}" is undefined, so nothing was sent. Bind it to a defined value.`;
      throw new McpinError("invalid_arguments", message);
    }
    return [name, value] as const;
  });
  return { ...(input as JsonObject), ...Object.fromEntries(await Promise.all(boundEntries)) };
}

/** Returns an error message if `input` contains one of `boundNames`. */
export function findSuppliedBoundArgument(input: unknown, boundNames: readonly string[]): string | undefined {
  const suppliedName = isJsonObject(input) ? boundNames.find((name) => Object.hasOwn(input, name)) : undefined;
  return suppliedName === undefined ? undefined : `Unrecognized key: ${JSON.stringify(suppliedName)}`;
}

/** Removes `hiddenNames` from an input schema, for display only: the result may accept more than `root` does. */
export function hideArguments(root: JsonObject, hiddenNames: readonly string[]): JsonObject {
  const { $defs, ...rootKeywords } = root;
  const definitions: JsonObject = { ...($defs as JsonObject | undefined) };
  const mentionsHiddenName = (value: unknown): boolean =>
    hiddenNames.some((name) => JSON.stringify(value)?.includes(JSON.stringify(name)));

  function hideInSchema(schema: Schema): Schema {
    if (typeof schema === "boolean") return schema;
    const node = mapSubschemas(schema, (child, keyword) =>
      BRANCH_KEYWORDS.includes(keyword) ? hideInSchema(child) : child,
    );
    const { properties, required, oneOf, [RULE_KEY]: rule } = node;
    if (isJsonObject(properties)) node["properties"] = omitKeys(properties, hiddenNames);
    if (Array.isArray(required)) node["required"] = required.filter((name) => !hiddenNames.includes(name));
    if (isJsonObject(rule)) node[RULE_KEY] = hideArguments(rule, hiddenNames);
    if ("$ref" in node) node["$ref"] = hideInDefinitionCopy(getDefinitionName(node["$ref"]));
    const omittedKeywords = VALUE_DEPENDENT_KEYWORDS.filter((keyword) => mentionsHiddenName(node[keyword]));
    if (omittedKeywords.includes("if")) omittedKeywords.push("then", "else");
    if ((node["required"] as unknown[] | undefined)?.length === 0) omittedKeywords.push("required");
    // The branches may have differed only in the hidden argument.
    if (mentionsHiddenName(schema["oneOf"])) {
      node["anyOf"] ??= oneOf;
      omittedKeywords.push("oneOf");
    }
    return omitKeys(node, ["minProperties", ...omittedKeywords]);
  }

  // A nested value may reference the same definition, and must keep its property of that name.
  function hideInDefinitionCopy(name: string): string {
    const copyName = `${name}.arguments`;
    definitions[copyName] ??= hideInSchema((definitions[name] ?? true) as Schema);
    return `#/$defs/${copyName}`;
  }

  return addReferencedDefinitions(hideInSchema(rootKeywords) as JsonObject, definitions);
}

function addReferencedDefinitions(root: JsonObject, definitions: JsonObject): JsonObject {
  const $defs: JsonObject = {};
  // Iteration over a Set includes the members that are added during it.
  const reachableSchemas = new Set<unknown>([root]);
  for (const schema of reachableSchemas) {
    for (const [, name = ""] of JSON.stringify(schema).matchAll(/"\$ref":"#\/\$defs\/([^"]+)"/g)) {
      if (!Object.hasOwn(definitions, name)) continue;
      $defs[name] = definitions[name];
      reachableSchemas.add($defs[name]);
    }
  }
  return reachableSchemas.size > 1 ? { ...root, $defs } : root;
}
