import { expect, test } from "vitest";
import { readTools } from "../../src/catalog/catalog.ts";
import { compareCatalogs } from "../../src/catalog/drift/compare-catalogs.ts";
import { listCatalogNames, readCatalog } from "../support/shared.ts";

const UNORDERED_KEYS = ["tools", "required", "enum", "type", "anyOf", "oneOf", "allOf"];
const LITERAL_KEYS = ["default", "const", "example", "examples"];

/** Reverses every order that is not significant. */
function reverseOrder(value, key) {
  if (typeof value !== "object" || value === null || LITERAL_KEYS.includes(key)) return value;
  if (!Array.isArray(value))
    return Object.fromEntries(
      Object.keys(value)
        .reverse()
        .map((name) => [name, reverseOrder(value[name], name)]),
    );
  const items = value.map((item) => reverseOrder(item, ""));
  return UNORDERED_KEYS.includes(key) ? items.reverse() : items;
}

test.each(listCatalogNames())(
  "%s has no drift in reverse order, and has prompt drift for each changed description",
  (name) => {
    const { tools } = readCatalog(name);
    const pinned = readTools(tools);
    expect(compareCatalogs(pinned, readTools(reverseOrder(tools, "tools")))).toEqual([]);

    const changeDescription = (tool) => ({ ...tool, inputSchema: { ...tool.inputSchema, description: "Reworded" } });
    const changes = compareCatalogs(pinned, readTools(reverseOrder(tools.map(changeDescription), "tools")));
    expect(changes.map((change) => [change.tool, change.class])).toEqual(
      pinned.tools.map((tool) => [tool.name, "prompt"]),
    );
  },
);
