import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import type { ServerEntry } from "../declaration.ts";
import type { FieldReader } from "./field-reader.ts";

const INCLUDE_KEYS = ["includeTools", "allowedTools", "allowed_tools", "enabledTools", "enabled_tools"];
const EXCLUDE_KEYS = ["excludeTools", "disabledTools", "disabled_tools", "blockedTools", "deniedTools"];

/** Reads an entry's tool filters under each client's name for them. `tools` is Copilot's list, or a map of booleans. */
export function readToolFilters(
  raw: JsonObject,
  fields: FieldReader,
): Pick<ServerEntry, "includeTools" | "excludeTools"> {
  const { tools } = raw;
  const includeLists = INCLUDE_KEYS.map((key) => [key, fields.readStringArray(key)] as const).filter(
    ([, list]) => list,
  );
  // An array of objects documents the tools, and restricts nothing.
  const isToolList = typeof tools === "string" || (Array.isArray(tools) && !tools.some(isJsonObject));
  const toolList = isToolList
    ? [tools].flat().flatMap((names) =>
        String(names)
          .trim()
          .split(/\s*,\s*/),
      )
    : ["*"];
  if (!toolList.includes("*")) includeLists.push(["tools", toolList]);
  const [first, second] = includeLists;
  if (first && second) fields.throwError(`"${first[0]}" and "${second[0]}" both select tools; remove one`);
  const excludeLists = EXCLUDE_KEYS.map((key) => fields.readStringArray(key)).filter((list) => list !== undefined);
  const isDisabledTool = (value: unknown): boolean =>
    /^false$/i.test(String(isJsonObject(value) ? value["enabled"] : value));
  const disabledTools = isJsonObject(tools) ? Object.keys(tools).filter((name) => isDisabledTool(tools[name])) : [];
  if (disabledTools.length > 0) excludeLists.push(disabledTools);
  return { includeTools: first?.[1], excludeTools: excludeLists.length > 0 ? excludeLists.flat() : undefined };
}
