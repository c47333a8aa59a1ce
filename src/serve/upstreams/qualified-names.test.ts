import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getServerPrefix, qualifyName } from "./qualified-names.ts";

const qualify = (server, tool) => qualifyName(getServerPrefix(server), tool);

test("a short and safe name is unchanged", () => {
  expect(qualify("my_server-2", "read__file")).toBe("my_server-2__read__file");
});

test("qualified names are safe, short and unique, and their first separator ends the prefix", async () => {
  const name = fc
    .array(fc.constantFrom("a", "_", "__", ".", "-", "7", "é", "x".repeat(30)), { minLength: 1, maxLength: 5 })
    .map((parts) => parts.join(""));
  const pairsByName = new Map<string, string>();
  const property = fc.property(name, name, (server, tool) => {
    const qualified = qualify(server, tool);
    expect(`mcp__mcpin__${qualified}`).toMatch(/^mcp__mcpin__[A-Za-z][\w-]{0,51}$/);
    expect(qualified.split("__")[0]).toBe(getServerPrefix(server));
    expect(pairsByName.getOrInsert(qualified, `${server} ${tool}`)).toBe(`${server} ${tool}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});
