import { toCanonicalJson } from "../runtime/core/canonical-json.ts";
import type { JsonObject } from "../runtime/core/json.ts";

/** The values that `enum` and `const` allow, or `undefined` if the schema has neither. */
export function getEnumValues(schema: JsonObject): unknown[] | undefined {
  const enumValues = schema["enum"] as unknown[] | undefined;
  if (!("const" in schema)) return enumValues;
  return (
    enumValues?.filter((value) => toCanonicalJson(value) === toCanonicalJson(schema["const"])) ?? [schema["const"]]
  );
}
