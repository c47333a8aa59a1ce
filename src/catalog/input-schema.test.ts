import { expect, test } from "vitest";
import { readInputSchema } from "./input-schema.ts";

const createProperties = (count, value) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, value(index)]));

test("the definition that a root refers to is retained only if it has another reference", () => {
  const readSchema = (properties) =>
    readInputSchema({ inputSchema: { $ref: "#/definitions/Args", definitions: { Args: { properties }, Id: {} } } });
  expect(readSchema({ a: {} })).toEqual({ type: "object", properties: { a: {} } });
  expect(readSchema({ a: { $ref: "#/definitions/Id" } }).$defs).toEqual({ Id: {} });
  expect(Object.keys(readSchema({ a: { $ref: "#/definitions/Args" } }).$defs as object)).toEqual(["Args"]);
});

test("many dependencies are read in linear time", () => {
  const dependencies = createProperties(20_000, (index) => (index % 4 ? ["a"] : {}));
  const { dependentRequired, dependentSchemas } = readInputSchema({ inputSchema: { dependencies } });
  expect(
    [dependentRequired, dependentSchemas].map((dependencyMap) => Object.keys(dependencyMap as object).length),
  ).toEqual([15_000, 5000]);
});

test("too many dynamic anchors are rejected with a message that names the limit", () => {
  const readSchema = (count) =>
    readInputSchema({
      inputSchema: {
        properties: createProperties(count, (index) => ({ $dynamicAnchor: `a${index}` })),
        items: { $ref: "#" },
      },
    });
  expect(readSchema(64).items).toEqual({ $ref: "#/$defs/Root" });
  expect(() => readSchema(65)).toThrow("limit of 64");
});
