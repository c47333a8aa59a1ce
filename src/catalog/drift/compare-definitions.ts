import type { JsonObject } from "../../runtime/core/json.ts";
import { DEFINITION_KEYS, type PromptsAndTemplates } from "../catalog.ts";
import { type Change, createFieldChange } from "./change.ts";
import { isSameJson, listChangedFields } from "./compare-json.ts";

/** The changes to the pinned prompts and resource templates. Each path starts with the list and the item's key. */
export function compareDefinitions(pinned: PromptsAndTemplates, upstream: PromptsAndTemplates): Change[] {
  return DEFINITION_KEYS.flatMap(([list, key]) => {
    const upstreamItems = indexDefinitions(upstream[list], key);
    return [...indexDefinitions(pinned[list], key)].flatMap(([id, item]) => {
      const upstreamItem = upstreamItems.get(id);
      if (!upstreamItem) return [createFieldChange([list, id], "breaking", item, undefined)];
      return listChangedFields(item, upstreamItem).map(([field, before, after]) => {
        const isBreaking = field === "arguments" && !isSameJson(listRequiredNames(before), listRequiredNames(after));
        return createFieldChange([list, id, field], isBreaking ? "breaking" : "prompt", before, after);
      });
    });
  });
}

/** The upstream prompts and resource templates that are not pinned. They are not served, so they are not drift. */
export function listNewDefinitions(pinned: PromptsAndTemplates, upstream: PromptsAndTemplates): Change[] {
  return DEFINITION_KEYS.flatMap(([list, key]) => {
    const pinnedItems = indexDefinitions(pinned[list], key);
    return [...indexDefinitions(upstream[list], key)]
      .filter(([id]) => !pinnedItems.has(id))
      .map(([id, item]) => createFieldChange([list, id], "additive", undefined, item));
  });
}

/** The upstream prompts and resource templates for a new lock. A list in which only keys moved keeps its pinned form. */
export function pinDefinitions(
  pinned: PromptsAndTemplates | undefined,
  upstream: PromptsAndTemplates,
): PromptsAndTemplates {
  const lists = DEFINITION_KEYS.filter(([list]) => upstream[list]).map(([list]) => [
    list,
    isSameJson(pinned?.[list], upstream[list]) ? pinned?.[list] : upstream[list],
  ]);
  return Object.fromEntries(lists);
}

function indexDefinitions(items: readonly JsonObject[] | undefined, key: string): Map<string, JsonObject> {
  return new Map(items?.map((item) => [item[key] as string, item]));
}

function listRequiredNames(promptArguments: unknown): unknown[] {
  const items: (JsonObject | null)[] = Array.isArray(promptArguments) ? promptArguments : [];
  return items.flatMap((item) => (item?.["required"] === true ? [item["name"]] : [])).sort();
}
