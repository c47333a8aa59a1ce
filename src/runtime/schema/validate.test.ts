import { expect, test } from "vitest";
import { compileValidator } from "./validate.ts";

test("a union whose branches refer to one definition does not multiply the work at each level", () => {
  const createBranch = (op) => ({ properties: { op: { const: op }, of: { $ref: "#/$defs/filter" } } });
  const validate = compileValidator({
    $ref: "#/$defs/filter",
    $defs: { filter: { anyOf: ["and", "or", "not"].map(createBranch) } },
  });
  let readCount = 0;
  const createNestedFilter = (levels, innermost) =>
    levels === 0 ? innermost : { op: "or", of: createNestedFilter(levels - 1, innermost) };
  const countingFilter = {
    get op() {
      readCount++;
      return "and";
    },
  };
  expect(validate(createNestedFilter(1, countingFilter))).toBeUndefined();
  const shallowReadCount = readCount;
  expect(validate(createNestedFilter(8, countingFilter))).toBeUndefined();
  expect(readCount - shallowReadCount).toBe(shallowReadCount);
  expect(validate(createNestedFilter(60, { op: "xor" }))).toContain("does not match any anyOf branch");
});

test("an invalid value at two paths is reported for both", () => {
  const validate = compileValidator({ items: { $ref: "#/$defs/text" }, $defs: { text: { type: "string" } } });
  expect(validate([1, 1])).toBe("[0] must be of type string; [1] must be of type string");
});

test("many items are validated against a long enum in linear time", () => {
  const names = Array.from({ length: 20_000 }, (_, index) => `name${index}`);
  const validate = compileValidator({ items: { anyOf: [{ enum: names }, { type: "null" }] } });
  expect(validate(names.map(() => null))).toBeUndefined();
  expect(validate(["name7", "other"])).toMatch(
    /^\[1\] does not match any anyOf branch \(\[1\] must be one of "name0", /,
  );
});
